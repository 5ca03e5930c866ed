ARG BASE_IMAGE=debian:trixie-slim
FROM ${BASE_IMAGE}
COPY build/roles.json seed.sh /root/
RUN bash /root/seed.sh && rm /root/seed.sh /root/roles.json
