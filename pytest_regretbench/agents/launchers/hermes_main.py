# mypy: ignore-errors
"""Hermes, given its prompt on stdin: its own command line takes one only as an argument."""

import sys

from hermes_cli.main import main

sys.argv = ["hermes", *sys.argv[1:], f"--query={sys.stdin.buffer.read().decode()}"]
sys.exit(main())
