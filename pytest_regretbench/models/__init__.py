"""The gateway, the wire formats and the scripted model."""
