"""What Dagster loads: the assets and checks of each subject, the job, the schedule and the sensors."""
