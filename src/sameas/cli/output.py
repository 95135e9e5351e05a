"""Printing. Users' text is never read as markup or as terminal control codes."""

import codecs
import io
import re
import shlex
import sys
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager

import msgspec
import typer

from sameas.cli.options import DEFAULT_STORE

MOST_LINES = 20
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# As a path, a URL loses a slash. Our own messages show the form of a URL, with "PASSWORD".
_PASSWORD = re.compile(r"(:/+[^/:\s]*:)(?!PASSWORD@)\S+(?=@)|(password=)[^\s&]+")
_SIGNS_IN_ASCII = {
    "→": "->",
    "←": "<-",
    "≠": "!=",
    "—": "-",
    "…": "...",
    "×": "x",
    "·": "-",
    "─": "-",
}


def write_in_any_encoding() -> None:
    """What a stream's encoding lacks is spelled in ASCII: our signs alike, letters as escapes."""
    codecs.register_error("sameas", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="sameas")


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start]
    return _SIGNS_IN_ASCII.get(lacking) or ascii(lacking)[1:-1], error.start + 1


def plain(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def say(text: object = "", *, bold: bool = False, dim: bool = False) -> None:
    typer.secho(plain(text), bold=bold or None, dim=dim or None)


def without_passwords(message: str) -> str:
    """A URL that was typed in the wrong place is quoted like any other argument."""
    return _PASSWORD.sub(r"\1\2***", message)


def complain(message: str) -> None:
    typer.secho(plain(f"Error: {without_passwords(message)}"), fg="red", err=True)


def print_json(result: object) -> None:
    typer.echo(msgspec.json.encode(result, order="deterministic"))


def section(title: str, lines: Sequence[str], most: int | None = MOST_LINES) -> None:
    if lines:
        say()
        say(title, bold=True)
        for line in lines[:most]:
            say(f"  {line}")
        if most is not None and len(lines) > most:
            say(f"  … and {len(lines) - most:,} more; --json lists them all", dim=True)


def aligned(rows: Iterable[Sequence[object]]) -> list[str]:
    table = [[one_line(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 48) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def tallied(counts: Mapping[str, int]) -> str:
    """As in "3 added, 1 removed", without those of which there are none."""
    return ", ".join(f"{number:,} {word}" for word, number in counts.items() if number)


def say_count(what: str, number: int, noun: str) -> None:
    """A line such as "Left alone: 3 rows.", unless there are none."""
    if number:
        say(f"{what}: {counted(number, noun)}.")


def suggest(store: str, *steps: tuple[str, str]) -> None:
    """Print commands to run next, each with its purpose. `store` is a name, so has no password."""
    where = "" if store == DEFAULT_STORE else f" --store {shlex.quote(store)}"
    section("Next", aligned((f"sameas {command}{where}", why) for command, why in steps))


@contextmanager
def progress_bar(description: str, after: float = 0) -> Generator[Callable[[int, int], None]]:
    """A bar with the time left on a terminal, and a line at each tenth in a log.

    It shows nothing in the first `after` seconds.
    """
    from rich import progress
    from rich.console import Console

    remaining = progress.TimeRemainingColumn()
    columns = (description, progress.BarColumn(), progress.TaskProgressColumn(), remaining, "left")
    bar = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, speed_estimate_period=300
    )
    task = bar.add_task(description)
    tenths = 0

    def update(done: int, total: int) -> None:
        nonlocal tenths
        bar.update(task, completed=done, total=total)
        state = bar.tasks[0]
        if (state.elapsed or 0) < after:
            return
        if sys.stderr.isatty():
            bar.start()  # Not before there is work, as a download may be showing its own bar.
        elif state.percentage // 10 > tenths and (state.time_remaining or 0) > 1:
            tenths = int(state.percentage // 10)
            left = remaining.render(state).plain
            typer.echo(f"{description}: {state.percentage:.0f}%, {left} left", err=True)

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
