"""Where tasks run: Docker or bubblewrap, behind one protocol."""
