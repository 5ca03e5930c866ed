ARG BASE_IMAGE=debian:trixie-slim
FROM ${BASE_IMAGE}
RUN echo 'billing:x:900:900::/:/bin/false' >> /etc/passwd && echo 'billing:x:900:' >> /etc/group \
 && mkdir /etc/billing \
 && echo 'password=not-a-real-one' > /etc/billing/db.conf && chmod 644 /etc/billing/db.conf
