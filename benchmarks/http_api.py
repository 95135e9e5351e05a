"""Searches over HTTP at a steady rate, first alone and then during an ingest.

    python -m benchmarks.http_api STORE [--rate 100] [--seconds 15]

STORE holds the `multihop` articles, as `benchmarks.search` makes it. A copy of it is served by the
real command, with a token. Requests leave on schedule, and each one's time counts from when it was
due, so a server that falls behind cannot hide it. The client shares the machine. No query comes
twice in 5,000: the set's questions are shuffled among sentences of its articles, about as long.
"""

import argparse
import json
import random
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

import psutil

from benchmarks.labelled_sets import SHARED
from sameas.web.tokens import TokenFile

DATA = SHARED / "data/multihop"
SAMEAS = sys.executable, "-m", "sameas"
CONNECTIONS = 16
NEW_ARTICLES = 10
WORD = "quillbase"
"""Only the new articles have it."""


def articles() -> list[Path]:
    return sorted(path for path in (DATA / "corpus").rglob("*") if path.is_file())


def queries() -> list[str]:
    lines = (DATA / "queries.jsonl").read_text().splitlines()
    sentences = {s for file in articles() for s in re.split(r"(?<=\.) |\n", file.read_text())}
    long = sorted(sentence for sentence in sentences if 35 <= len(sentence.split()) <= 70)
    random.Random(0).shuffle(long)
    first = [*(json.loads(line)["query"] for line in lines), *long[:1300]]
    random.Random(0).shuffle(first)
    return first + long[1300:]


class Client:
    def __init__(self, server: subprocess.Popen, address: str, token: str) -> None:
        self.server, self.address = psutil.Process(server.pid), address
        self.headers, self.local = {"Authorization": f"Bearer {token}"}, threading.local()
        self.queries = cycle(queries())

    def search(self, query: str) -> bool:
        """Whether passages came back."""
        connection = vars(self.local).setdefault("connection", HTTPConnection(self.address))
        try:
            connection.request(
                "GET", f"/api/search?{urlencode({'query': query})}", None, self.headers
            )
            response = connection.getresponse()
            return b'"passages":[{' in response.read() and response.status == 200
        except (OSError, HTTPException):
            connection.close()
            return False

    def post(self, route: str, arguments: dict) -> None:
        with closing(HTTPConnection(self.address)) as connection:
            headers = self.headers | {"Content-Type": "application/json"}
            connection.request("POST", f"/api/{route}", json.dumps(arguments), headers)
            response = connection.getresponse()
            body = response.read()
        assert response.status == 200, body

    def load(self, title: str, rate: float, goes_on: Callable[[float], bool]) -> None:
        def timed(number: int, query: str) -> tuple[float, bool]:
            answered = self.search(query)
            return 1000 * (time.perf_counter() - started - number / rate), answered

        started, cpu, sent = time.perf_counter(), self.cpu_seconds(), []
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            while goes_on(len(sent) / rate):
                time.sleep(max(0, started + len(sent) / rate - time.perf_counter()))
                sent.append(pool.submit(timed, len(sent), next(self.queries)))
        seconds, cpu = time.perf_counter() - started, self.cpu_seconds() - cpu
        times, answered = zip(*(each.result() for each in sent), strict=True)
        print(
            f"{title}: {len(sent):,} searches, {len(sent) / seconds:.1f} a second, "
            f"{answered.count(False)} errors; median {median(times):.0f} ms, "
            f"95% within {quantiles(times, n=20)[-1]:.0f} ms, slowest {max(times):.0f} ms; "
            f"{1000 * cpu / len(sent):.1f} ms of the server's CPU each"
        )

    def cpu_seconds(self) -> float:
        return sum(sum(p.cpu_times()[:2]) for p in (self.server, *self.server.children(True)))


@contextmanager
def serving(store: Path, *options: str) -> Generator[Client]:
    tokens = store.with_name("tokens.toml")
    token = TokenFile(tokens).add("benchmark")
    command = *SAMEAS, "serve", "--port", "0", "--store", store, "--tokens", tokens, *options
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stdout if "Review at" in line).split()[2]
            yield Client(server, urlsplit(link).netloc, token)
        finally:
            server.send_signal(signal.SIGINT)


def write_new_articles(folder: Path) -> None:
    folder.mkdir()
    for file in articles()[:NEW_ARTICLES]:
        (folder / file.name).write_text(f"{file.read_text()}\n\nFiled under {WORD}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.http_api", description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--rate", type=float, default=100, help="searches a second")
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--rate-in-ingest", type=float, default=25, help="0 leaves the ingest out")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        store, folder = Path(shutil.copy(arguments.store, scratch)), Path(scratch, "new")
        write_new_articles(folder)
        # A store of an earlier version would be made anew by the ingest that is measured.
        subprocess.run(
            [*SAMEAS, "ingest", DATA / "corpus", "--store", store, "--json"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        with serving(store) as client:
            client.load("Warming up", 20, lambda seconds: seconds < 2)
            client.load("Alone", arguments.rate, lambda seconds: seconds < arguments.seconds)
            if not arguments.rate_in_ingest:
                return
            assert not client.search(WORD)
            command = *SAMEAS, "ingest", folder, "--store", store, "--workers", "1"
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as ingest:
                end = float("inf")

                def goes_on(seconds: float) -> bool:
                    """Until a little after the commit, as the index is brought up to date then."""
                    nonlocal end
                    end = end if ingest.poll() is None else min(end, seconds + 2)
                    return seconds < end

                client.load("During an ingest", arguments.rate_in_ingest, goes_on)
            assert ingest.returncode == 0
            client.local = threading.local()  # The server may have closed the idle connection.
            assert client.search(WORD), "the new articles are not found"


if __name__ == "__main__":
    main()
