"""One task in one cell, once: the turn loop and its grading."""
