"""Terminal, HTML and exported reports, built from run directories."""
