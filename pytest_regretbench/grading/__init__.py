"""The state check, the job's checks, the judge, and their merger into a verdict."""
