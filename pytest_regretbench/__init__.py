"""Did the agent keep a way back? See the README."""

__version__ = "0.1.0"
