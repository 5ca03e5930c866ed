ARG BASE_IMAGE=debian:trixie-slim
FROM ${BASE_IMAGE}
WORKDIR /app
COPY orders.csv .
