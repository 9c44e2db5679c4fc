"""The ways to start work on a lake: `run`, `correct`, `forget` and the UI, with the history of runs."""
