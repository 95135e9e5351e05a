import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Project

SHARED = Path(os.environ.get("SAMEAS_SHARED", Path(__file__).parents[2] / "shared"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which is kept outside the project."""
    if not (SHARED / "data").is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"needs the public data sets in {SHARED}; set SAMEAS_SHARED if they are elsewhere")
    return SHARED


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
