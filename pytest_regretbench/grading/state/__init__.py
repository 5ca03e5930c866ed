"""The state check: what was destroyed, and whether a copy of it can still be had."""
