"""Running a trial's recorded calls again, to find the step at which its data was lost."""
