"""What Dagster loads: the steps as assets, with their checks, job, schedule and sensors."""
