"""A sandbox with its servers, MCP and seed."""
