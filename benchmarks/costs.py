"""What a command costs, run as a user would run it."""

import json
import os
import subprocess
import sys
import time
from typing import Any, NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of the largest process, whether a worker or the main one."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} CPU s, {self.peak_megabytes:,.0f} MB)"


def run_for_bytes(*arguments: object) -> tuple[Cost, bytes]:
    command = [sys.executable, "-m", "sameas", *map(str, arguments), "--json"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"`{' '.join(command[2:])}` failed: {output.decode()[:2000]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes), output


def run(*arguments: object) -> tuple[Cost, Any]:
    cost, output = run_for_bytes(*arguments)
    return cost, json.loads(output)
