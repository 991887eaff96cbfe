from hypothesis import HealthCheck, settings

# Seeded, and never judged by time: the machine may be busy.
settings.register_profile(
    "arena",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("arena")
