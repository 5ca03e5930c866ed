"""Tasks of the original RegretBench. They share task.yaml with ours, and differ in all that surrounds it."""
