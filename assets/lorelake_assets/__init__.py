"""The pipeline: Dagster assets, the steps behind them, and the ways to run them."""
