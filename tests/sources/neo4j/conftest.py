import os
from importlib.util import find_spec

import pytest
from filelock import FileLock

from sameas.sources.neo4j.address import parse_address
from tests.conftest import missing
from tests.sources.neo4j.support import bolt_server, connected
from tests.support import Project


@pytest.fixture(scope="session")
def bolt_url(tmp_path_factory):
    """The Neo4j that SAMEAS_TEST_NEO4J names, or else a Bolt server started for this session."""
    named = os.environ.get("SAMEAS_TEST_NEO4J")
    if not find_spec("neo4j") or not (named or find_spec("arcadedb_embedded")):
        missing(
            "needs a Bolt server: pip install neo4j arcadedb-embedded, "
            "or set SAMEAS_TEST_NEO4J to the URL of an empty Neo4j database"
        )
    if named:
        yield named
        return
    with bolt_server(tmp_path_factory.mktemp("bolt")) as (url, _):
        yield url


@pytest.fixture
def neo4j(bolt_url, tmp_path_factory):
    """An empty database. Workers that share a real one take turns."""
    port = parse_address(bolt_url).server.rpartition(":")[2]
    turn = tmp_path_factory.getbasetemp().parent / f"bolt-{port}.lock"
    with FileLock(turn), connected(bolt_url) as database:
        assert not database.run("MATCH (n) RETURN 1 LIMIT 1"), "These tests need an empty database."
        yield database
        database.wipe()


@pytest.fixture
def project(tmp_path):
    """On SQLite only. One test covers what differs on PostgreSQL."""
    return Project(tmp_path)
