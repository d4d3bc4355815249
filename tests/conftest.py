import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick. No deadline, since the first example may compile a kernel.
settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """Every test has an empty default store."""
    monkeypatch.setenv("GAMESWEEP_STORE", str(tmp_path / "store"))
    return tmp_path / "store"
