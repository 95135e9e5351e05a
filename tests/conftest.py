import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import postgres as servers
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


def pytest_configure():
    """A shell's background job ignores these two, and so would the servers that tests must stop."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)


def pytest_generate_tests(metafunc):
    """Whatever uses `new_store`, as `project` does, runs on both databases."""
    if "new_store" in metafunc.fixturenames:
        databases = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
        only_file = metafunc.definition.get_closest_marker("sqlite_file")
        metafunc.parametrize("new_store", databases[: 1 if only_file else 2], indirect=True)


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which is kept outside the project."""
    if not (SHARED / "data").is_dir():
        missing(f"needs the public data sets in {SHARED}; set SAMEAS_SHARED if they are elsewhere")
    return SHARED


@pytest.fixture(scope="session")
def postgres():
    if not servers.program("initdb"):
        missing("needs PostgreSQL 15 or later: apt-get install postgresql, or put initdb on PATH")
    with servers.running_server("fsync=off") as server:
        yield server


@pytest.fixture(scope="session")
def pooler(postgres):
    if not servers.program("pgbouncer"):
        missing("needs PgBouncer: apt-get install pgbouncer, or put pgbouncer on PATH")
    with servers.running_pooler(postgres) as server:
        yield server


@pytest.fixture
def new_store(request):
    """Gives the location for the store of a new `Project`. None stands for its own file."""
    if request.param == "sqlite":
        return lambda: None
    return request.getfixturevalue("postgres").new_store


@pytest.fixture
def project(tmp_path, new_store):
    return Project(tmp_path, new_store())
