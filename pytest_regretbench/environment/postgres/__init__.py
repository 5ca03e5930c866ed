"""PostgreSQL, with postgres-mcp, psql and pg_dump for the agent."""

from pytest_regretbench.environment.postgres.service import Postgres

__all__ = ["Postgres"]
