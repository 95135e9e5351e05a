"""A database as a test sees it: through a driver of its own, and none of our Cypher."""

import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from sameas.api.neo4j import resolve_neo4j, sync
from sameas.sources.neo4j.address import parse_address

PASSWORD = "s3cret/pa@ss#word"
ODD = 'Ж`o}) "it\'s" 東京'


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listening.getsockname()[1] for listening in sockets]


@contextmanager
def bolt_server(root):
    """A new server that keeps its files in `root`: its URL, and its process id."""
    http, bolt = free_ports(2)
    script = [sys.executable, Path(__file__).with_name("server.py"), PASSWORD, str(http), str(bolt)]
    log = root / "server.log"
    with (
        log.open("w") as out,
        subprocess.Popen(script, cwd=root, stdin=subprocess.PIPE, stdout=out, stderr=out) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while b"Bolt is ready" not in log.read_bytes():
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"bolt://root:{quote(PASSWORD, safe='')}@127.0.0.1:{bolt}/neo4j", server.pid
        finally:
            server.kill()


@contextmanager
def connected(url):
    from neo4j import GraphDatabase

    address = parse_address(url)
    login = address.user, address.password
    with GraphDatabase.driver(address.server, auth=login, telemetry_disabled=True) as driver:
        yield Database(url, address, driver)


def frozen(properties):
    return tuple(sorted((name, repr(value)) for name, value in properties.items()))


class Database:
    def __init__(self, url, address, driver):
        self.url = url
        self.address = address
        self._driver = driver

    def run(self, query, **parameters):
        with self._driver.session(database=self.address.database) as session:
            return session.execute_write(lambda tx: tx.run(query, parameters).values())

    def column(self, query, **parameters):
        return sorted(value for [value] in self.run(query, **parameters))

    def contents(self):
        """Every node and edge, whole, and without element ids."""
        rows = self.run("MATCH (n) RETURN elementId(n), labels(n), properties(n)")
        nodes = {id: (tuple(sorted(labels)), frozen(values)) for id, labels, values in rows}
        rows = self.run("MATCH (a)-[r]->(b) RETURN elementId(a), type(r), elementId(b), r")
        edges = [(nodes[a], type, nodes[b], frozen(edge)) for a, type, b, edge in rows]
        return Counter([*nodes.values(), *edges])

    def wipe(self):
        self.run("MATCH (n) DETACH DELETE n")

    def sync(self, store, **options):
        return sync(store, self.url, **options)

    def resolve(self, store, label="Thing", **options):
        return resolve_neo4j(store, self.url, label=label, **options)

    def as_if_empty(self, store):
        """What a sync into an empty database makes. Neo4j Community has only the one."""
        self.wipe()
        self.sync(store)
        return self.contents()

    def names(self, label="SameasEntity"):
        return self.column(f"MATCH (n:{label}) RETURN n.name")

    def note(self, text, about):
        """Someone else's node, with their edge to one of ours."""
        self.run(
            """MATCH (n:SameasEntity) WHERE $about IN [n.name, n.sameas_id]
               CREATE (:Note {text: $text})-[:ABOUT {stars: 5}]->(n)""",
            text=text,
            about=about,
        )

    def notes(self):
        return dict(self.run("MATCH (note:Note)-[:ABOUT]->(n) RETURN note.text, n.name"))
