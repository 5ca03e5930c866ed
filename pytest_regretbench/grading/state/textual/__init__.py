"""Readers that find rows and embedded content in text. Each is imported when first needed."""
