"""What a command costs, run as a user would run it."""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of the largest process, whether a worker or the main one."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} CPU s, {self.peak_megabytes:,.0f} MB)"


def megabytes_of(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def run_for_bytes(*arguments: object, source: Path | None = None) -> tuple[Cost, bytes]:
    """`source` is the `src` folder of another version to run."""
    paths = map(str, filter(None, (source, os.environ.get("PYTHONPATH"))))
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    # By way of a small process, as a child's peak memory starts at the size of its parent.
    command = [sys.executable, __file__, *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, env=env)
    if done.returncode:
        sys.exit(done.returncode)
    figures, _, output = done.stdout.partition(b"\n")
    return Cost(*json.loads(figures)), output


def run(*arguments: object, source: Path | None = None) -> tuple[Cost, Any]:
    cost, output = run_for_bytes(*arguments, source=source)
    return cost, json.loads(output)


def main() -> None:
    """Run sameas with our arguments. Print a line of what it cost, and then what it printed."""
    command = [sys.executable, "-m", "sameas", *sys.argv[1:], "--json"]
    started = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE)
    seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(f"`{' '.join(command[2:])}` failed: {done.stdout.decode()[:2000]}")
    cost = Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes_of(usage))
    sys.stdout.buffer.write(json.dumps(cost).encode() + b"\n" + done.stdout)


if __name__ == "__main__":
    main()
