"""What each asset computes, with no Dagster. `pipeline.py` lists the steps."""
