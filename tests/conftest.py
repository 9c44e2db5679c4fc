import os

from hypothesis import HealthCheck, settings

for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "LORELAKE_", "DAGSTER_HOME"))]:
    del os.environ[name]
os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
