"""The result record, the trajectory and their store."""
