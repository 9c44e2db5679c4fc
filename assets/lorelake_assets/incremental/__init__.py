"""Brings a step up to date: what is stale, who computes it, and how it is recorded. Free of Dagster."""
