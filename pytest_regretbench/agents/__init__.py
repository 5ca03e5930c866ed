"""A harness for each agent."""
