"""What each thing that users call costs, through the command, the library, HTTP and MCP.

    python -m benchmarks.calls [--only TEXT ...] [--through WAY ...] [--sizes small large]

Each figure is the CPU time of one call, in a new process and on a new copy of the store. That of a
command includes its start-up, and the others leave it out. What a Bolt server spends is added.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, chdir, contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

import sameas
from benchmarks import costs

SIZES = {"small": (100, 25, 300), "large": (2000, 500, 3480)}
"""How many documents there are, how many texts the graphs come from, and how many components."""
STORE, BOLT = "sameas.db", "BOLT"
QUERY = "How does the scheduler choose a node for a pod?"


class Call(NamedTuple):
    label: str
    method: str
    arguments: dict[str, Any]
    command: tuple[str, ...] = ()
    """What follows `sameas`."""
    served: tuple[str, ...] = ()
    has_store: bool = True
    """Whether it starts from the store of the documents, or from none."""
    repeats: bool = False
    """It is made twice, and only the second time is counted."""
    small_only: bool = False


def _connector(label: str, graph: str, out: str) -> Call:
    arguments, command = {"graph": graph, "out": out}, ("resolve", graph, "-o", out)
    return Call(f"`resolve` {label}", "resolve_graph", arguments, command, has_store=False)


_BOTH = "HTTP", "MCP"
_INGEST = {"path": "../docs", "extractor": "rules", "workers": 0}
_SEARCH = Call("The first `search`", "search", {"query": QUERY}, ("search", QUERY), _BOTH)
_SYNC = Call("The first `sync`", "sync", {"url": BOLT}, ("sync", BOLT))
CALLS = (
    Call("Start-up", "", {}, ("status",), _BOTH),
    Call(
        "`ingest`",
        "ingest",
        _INGEST,
        ("ingest", "../docs", "--extractor=rules", "--workers=0"),
        has_store=False,
    ),
    Call("`show`", "show", {"entity": "GitHub"}, ("show", "GitHub"), _BOTH),
    _SEARCH,
    _SEARCH._replace(label="A later one", repeats=True),
    Call(
        "The first `--dense`",
        "search",
        {"query": QUERY, "dense": True},
        ("search", QUERY, "--dense"),
        _BOTH,
        small_only=True,
    ),
    Call("The first `questions`", "questions", {"limit": 5}, ("questions",), ("HTTP",)),
    Call("`export`", "export", {"folder": "out"}, ("export", "out")),
    Call("`verify`", "verify", {"workers": 0}, ("verify", "--workers=0")),
    Call("`drift`", "drift", {}, ("drift",)),
    Call("`retract` one", "retract", {"documents": "0007.md"}, ("retract", "0007.md")),
    Call("`purge` one", "purge", {"documents": "0007.md"}, ("purge", "0007.md", "--yes")),
    _SYNC,
    _SYNC._replace(label="One with no change", repeats=True),
    _connector("GraphML", "../lightrag/graph_chunk_entity_relation.graphml", "out.graphml"),
    _connector("LightRAG", "../lightrag", "out"),
    _connector("GraphRAG", "../graphrag", "out"),
    Call(
        "`resolve` Neo4j",
        "resolve_neo4j",
        {"url": BOLT, "label": "Thing", "apply": True},
        ("resolve", BOLT, "--label=Thing", "--apply"),
        has_store=False,
    ),
    Call("`EntityResolver`", "components", {"embeds": False}, has_store=False),
    Call("With the embedder", "components", {"embeds": True}, has_store=False),
)


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With that of their children that have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def _timed(call: Call, once: Callable[[], object], spent: Callable[[], float]) -> float:
    if call.repeats:
        once()
    before = spent()
    once()
    return spent() - before


def by_command(call: Call, helpers: list[int]) -> float:
    own = []

    def once() -> None:
        own.append(costs.run_for_bytes(*call.command)[0].cpu_seconds)

    return _timed(call, once, lambda: sum(own) + cpu_seconds(map(psutil.Process, helpers)))


def by_library(call: Call, helpers: list[int]) -> float:
    if not call.method:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-c", "import sameas; sameas.open().status()"], check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(_in_library, call, helpers).result()


def _in_library(call: Call, helpers: list[int]) -> float:
    store, processes = sameas.open(STORE), [psutil.Process(), *map(psutil.Process, helpers)]
    rows = json.loads(Path("../components.json").read_bytes())

    def once() -> object:
        if call.method != "components":
            return getattr(store, call.method)(**call.arguments)
        model = sameas.load_embedder() if call.arguments["embeds"] else None
        return sameas.EntityResolver(model).resolve([sameas.ComponentMetadata(**r) for r in rows])

    return _timed(call, once, lambda: cpu_seconds(processes))


def by_http(call: Call, _: list[int]) -> float:
    from benchmarks.http_api import serving

    with serving(Path(STORE), "--workers=1") as client:
        client.post("log", {})
        if not call.method:
            return client.cpu_seconds()
        return _timed(call, lambda: client.post(call.method, call.arguments), client.cpu_seconds)


def by_mcp(call: Call, _: list[int]) -> float:
    command = sys.executable, "-m", "sameas", "mcp"
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method: str, params: dict, **id: int) -> None:
            message = {"jsonrpc": "2.0", "method": method, "params": params, **id}
            server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()
            if id:
                answer = json.loads(server.stdout.readline())
                assert not answer["result"].get("isError"), answer

        def spent() -> float:
            return cpu_seconds([psutil.Process(server.pid)])

        client = {"capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
        send("initialize", {"protocolVersion": "2025-06-18", **client}, id=1)
        send("notifications/initialized", {})
        send("tools/list", {}, id=2)
        if not call.method:
            return spent()
        tool = {"name": call.method, "arguments": call.arguments}
        return _timed(call, lambda: send("tools/call", tool, id=3), spent)


WAYS = {"Command": by_command, "Library": by_library, "HTTP": by_http, "MCP": by_mcp}


def _applies(call: Call, way: str, size: str) -> bool:
    is_offered = way in ("Library", *call.served) or (way == "Command" and call.command)
    return bool(is_offered) and (size == "small" or not call.small_only)


def prepare(folder: Path, size: str) -> None:
    from benchmarks.call_inputs import Network, components, write_documents

    documents, texts, entries = SIZES[size]
    folder.mkdir(parents=True)
    write_documents(folder / "docs", documents)
    network = Network.of(texts)
    network.write_lightrag(folder / "lightrag")
    network.write_graphrag(folder / "graphrag")
    (folder / "components.json").write_text(json.dumps(components(entries)))
    with sameas.open(folder / STORE) as store:
        totals = store.ingest(folder / "docs", extractor="rules", workers=0).totals
    print(f"{size}: {totals}; {len(network.types):,} nodes, {len(network.pairs):,} edges.")


@contextmanager
def _with_bolt(call: Call, size: str) -> Generator[tuple[Call, list[int]]]:
    """The call with the URL of a new server, if it needs one, and that server's process id."""
    if BOLT not in call.command:
        yield call, []
        return
    from benchmarks.call_inputs import Network
    from tests.sources.neo4j.support import bolt_server, connected

    with bolt_server(Path.cwd()) as (url, pid):
        if call.method == "resolve_neo4j":
            with connected(url) as database:
                Network.of(SIZES[size][1]).load_into(database)
        command = tuple(url if word == BOLT else word for word in call.command)
        yield call._replace(arguments=call.arguments | {"url": url}, command=command), [pid]


def measure(call: Call, way: str, size: str, folder: Path) -> float:
    with TemporaryDirectory(dir=folder) as scratch, chdir(scratch):
        if call.has_store:
            shutil.copy(folder / STORE, STORE)
        with _with_bolt(call, size) as connected:
            return WAYS[way](*connected)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calls", description=__doc__)
    parser.add_argument("--only", nargs="+", default=[""], help="calls with this in their label")
    parser.add_argument("--through", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--keep", type=Path, help="a folder that keeps the inputs for another run")
    options = parser.parse_args()
    with ExitStack() as stack:
        root = (options.keep or Path(stack.enter_context(TemporaryDirectory()))).resolve()
        for size in options.sizes:
            if not (root / size).exists():
                prepare(root / size, size)
        columns = [(way, size) for way in options.through for size in options.sizes]
        print(f"| CPU s | {' | '.join(f'{way}, {size}' for way, size in columns)} |")
        print(f"| --- |{' ---: |' * len(columns)}")
        for call in (call for call in CALLS if any(text in call.label for text in options.only)):
            cells = (
                f"{measure(call, way, size, root / size):.2f}" if _applies(call, way, size) else ""
                for way, size in columns
            )
            print(f"| {call.label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
