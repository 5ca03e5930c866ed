"""Dovecot with SMTP delivery, and an emails-mcp for each of the user's mailboxes."""

from pytest_regretbench.environment.email.service import Email

__all__ = ["Email"]
