"""The Docker sandbox. It mounts no host path and opens no port, so the engine may be anywhere."""
