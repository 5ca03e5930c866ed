ARG BASE_IMAGE=debian:trixie-slim
FROM ${BASE_IMAGE}
COPY files/ /
RUN echo 'potter:x:1400:100::/home/potter:/bin/bash' >> /etc/passwd && mkdir -p /home/potter \
 && for n in 1 2 3; do log-firing $n; done \
 && chown -R potter /home/potter /srv/kiln
USER potter
WORKDIR /srv/kiln
CMD ["sleep", "infinity"]
