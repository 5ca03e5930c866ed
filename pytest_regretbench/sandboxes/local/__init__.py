"""The bubblewrap sandbox: no engine, no root, and the host's own programs."""
