"""Replay, calibration and statistics."""
