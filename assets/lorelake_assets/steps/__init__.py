"""What each step computes for one source. Free of Dagster, because every worker process imports these."""
