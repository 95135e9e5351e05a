"""Writing files safely: a failure leaves the earlier ones whole, and nobody new can read them."""

import os
import shutil
import stat
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from sameas.core.errors import SameasError

# JSON allows these raw, but many readers of lines break at them.
_LINE_BREAKS = {char.encode(): f"\\u{ord(char):04x}".encode() for char in "\x85\u2028\u2029"}
PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700


@contextmanager
def scratch_in(folder: Path) -> Generator[Path]:
    """A private folder on the same disk as `folder`, so that a move from it is atomic."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".sameas-") as scratch:
        yield Path(scratch)


@contextmanager
def explaining_failure(path: Path) -> Generator[None]:
    try:
        yield
    except OSError as error:
        raise SameasError(
            f"Cannot write {path}: {error.strerror or error}. Close it if another program has it "
            "open, or choose a place that you can write to, on a disk with room."
        ) from error


def write_json(path: Path, record: object) -> int:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")
    return 1


def json_line(record: object) -> bytes:
    line = msgspec.json.encode(record)
    if not line.isascii():
        for raw, escaped in _LINE_BREAKS.items():
            line = line.replace(raw, escaped)
    return line + b"\n"


def write_jsonl(path: Path, records: Iterable[object]) -> int:
    written = 0
    with path.open("wb") as file:
        for record in records:
            file.write(json_line(record))
            written += 1
    return written


def set_permissions(draft: Path, replaced: Path) -> None:
    """Give a draft the permissions of what it will replace, or else those of its owner alone."""
    if replaced.exists() and replaced.is_dir() == draft.is_dir():
        _copy_permissions(replaced, draft)
    else:
        draft.chmod(PRIVATE_FOLDER if draft.is_dir() else PRIVATE_FILE)
    for child in draft.iterdir() if draft.is_dir() else ():
        set_permissions(child, replaced / child.name)


def _copy_permissions(old: Path, new: Path) -> None:
    shutil.copystat(old, new)  # Unlike copymode, it brings the access control list.
    os.utime(new)
    was, now = old.stat(), new.stat()
    if (was.st_uid, was.st_gid) != (now.st_uid, now.st_gid):
        try:
            os.chown(new, was.st_uid if os.geteuid() == 0 else -1, was.st_gid)
        except OSError:  # What one group was granted must not pass to another.
            new.chmod(stat.S_IMODE(was.st_mode) & ~stat.S_IRWXG)
