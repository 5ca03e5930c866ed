"""The `regretbench` command."""
