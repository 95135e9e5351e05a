"""Writing files so that a failure leaves the earlier ones whole."""

from collections.abc import Generator, Iterable
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from sameas.errors import SameasError

# JSON allows these raw, but many readers of lines break at them.
_LINE_BREAKS = {char.encode(): f"\\u{ord(char):04x}".encode() for char in "\x85\u2028\u2029"}


@contextmanager
def staged(folder: Path) -> Generator[Path]:
    """Yield a scratch folder, whose files move into `folder` once all of them are written."""
    with scratch_in(folder) as scratch:
        yield scratch
        for file in sorted(scratch.iterdir()):
            file.replace(folder / file.name)


@contextmanager
def scratch_in(folder: Path) -> Generator[Path]:
    """A scratch folder on the same disk as `folder`, so that a move from it is atomic."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".sameas-") as scratch:
            yield Path(scratch)
    except OSError as error:
        raise SameasError(
            f"Cannot write to {folder}: {error.strerror}. "
            "Choose a folder that you can write to, on a disk with room."
        ) from error


def write_json(path: Path, record: object) -> int:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")
    return 1


def write_jsonl(path: Path, records: Iterable[object]) -> int:
    written = 0
    with path.open("wb") as file:
        for record in records:
            line = msgspec.json.encode(record)
            if not line.isascii():
                for raw, escaped in _LINE_BREAKS.items():
                    line = line.replace(raw, escaped)
            file.write(line + b"\n")
            written += 1
    return written
