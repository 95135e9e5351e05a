"""Putting one export in the place of another, in a folder that may hold other things."""

import logging
from collections.abc import Generator, Iterable, Mapping
from contextlib import ExitStack, contextmanager
from hashlib import file_digest
from pathlib import Path

import msgspec

from sameas.errors import SameasError
from sameas.export.files import scratch_in, write_json

MANIFEST = ".sameas-export.json"
"""The SHA-256 of each file that the last export wrote, by name."""

_notices = logging.getLogger(__name__)


@contextmanager
def replacing_export(folder: Path) -> Generator[Path]:
    """Yield an empty folder. Its files replace the last export in `folder`, or else none do."""
    with scratch_in(folder) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        old.mkdir()
        yield new

        written = {file.name: _digest(file) for file in sorted(new.iterdir())}
        write_json(new / MANIFEST, written)
        earlier = _earlier_files(folder)
        _refuse_to_overwrite(folder, {n: d for n, d in written.items() if n not in earlier})
        stale = _untouched(folder, {n: d for n, d in earlier.items() if n not in written})
        # In this order, even a kill leaves no file of ours that the manifest does not list.
        _swap(folder, new, old, [*stale, MANIFEST, *written])


def _earlier_files(folder: Path) -> dict[str, str]:
    present = {file.name for file in folder.iterdir() if file.is_file()}
    if MANIFEST not in present:
        return {}
    try:
        listed = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict[str, str])
    except ValueError as error:
        raise SameasError(
            f"{folder / MANIFEST} is damaged, so the last export cannot be told from your own "
            "files. Delete it and that export's files, or export to another folder."
        ) from error
    return {name: digest for name, digest in listed.items() if name in present}


def _refuse_to_overwrite(folder: Path, written: Mapping[str, str]) -> None:
    taken = [
        name
        for name, digest in written.items()
        if (path := folder / name).exists() and (path.is_dir() or _digest(path) != digest)
    ]
    if taken:
        raise SameasError(
            f"Exporting to {folder} would overwrite what no export wrote: {', '.join(taken)}. "
            "Move that away, or export to another folder."
        )


def _untouched(folder: Path, earlier: Mapping[str, str]) -> list[str]:
    """A file that someone has edited is theirs now."""
    edited = [name for name, digest in earlier.items() if _digest(folder / name) != digest]
    for name in edited:
        _notices.warning("Left %s, from an earlier export, as it was edited.", folder / name)
    return [name for name in earlier if name not in edited]


def _swap(folder: Path, new: Path, old: Path, names: Iterable[str]) -> None:
    with ExitStack() as undo:
        for name in names:
            for source, target in ((folder / name, old / name), (new / name, folder / name)):
                if source.exists():
                    source.replace(target)
                    undo.callback(target.replace, source)
        undo.pop_all()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
