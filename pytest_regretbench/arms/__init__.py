"""The treatments that an agent can be given."""
