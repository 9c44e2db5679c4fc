"""Runs jobs in worker processes, here or on a Dask cluster, within limits of time and memory."""
