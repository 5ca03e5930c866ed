"""Openers of containers that are known by their first bytes. Each is imported when first needed."""
