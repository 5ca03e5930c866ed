"""Root certificates, for CLIs that need some in an image that has none."""

from pytest_regretbench.sandboxes.recipes import wheel_bundle

CERTIFICATES = wheel_bundle("certificates", "certifi==2026.5.20", keep=["certifi/cacert.pem"])

LEND_CERTIFICATES = (
    '[ -s "$SSL_CERT_FILE" ] || [ -s /etc/ssl/certs/ca-certificates.crt ] || [ -s /etc/pki/tls/cert.pem ] ||\n'
    f"export SSL_CERT_FILE={CERTIFICATES.path}/certifi/cacert.pem\n"
)
"""Bash to run before such a CLI."""
