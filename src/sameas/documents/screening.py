"""Which files of a folder are read, and why the others are not. Opens no file."""

import os
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from sameas.documents.limits import MAX_FILE_BYTES, enforce
from sameas.errors import SameasError, Skipped, Unreadable

KINDS = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
    ".pptx": "pptx",
    ".xlsx": "xlsx",
    ".eml": "eml",
}
FACTS_SUFFIX = ".facts.jsonl"
_OLD_OFFICE_SUFFIXES = {".doc", ".ppt", ".xls"}


@dataclass(frozen=True, slots=True)
class Screening:
    """Paths to read, and reasons for the rest, by relative path. A folder's key ends in "/"."""

    files: dict[str, Path]
    skipped: dict[str, str]
    failed: dict[str, str]


def kind_of(name: str) -> str:
    """The file kind that a name's suffix shows, or "" if that kind is not read."""
    return KINDS.get(_suffix(name), "")


def is_facts_file(name: str) -> bool:
    return name.lower().endswith(FACTS_SUFFIX)


def screen(path: Path, store_files: Collection[Path]) -> Screening:
    """Sort a folder's files, or one file, into those to read, skip and report.

    `store_files` are resolved paths: the database, then its side files.
    """
    stores = list(store_files)
    try:
        root = path.resolve(strict=True)
        found = list(_walk(root)) if root.is_dir() else [(_printable(path.name), root, None)]
    except (OSError, RuntimeError) as error:  # Before Python 3.13, a link loop is a RuntimeError.
        cause = error.strerror if isinstance(error, OSError) else "its links form a loop"
        raise SameasError(f"Cannot read {_printable(str(path))}: {cause}.") from error

    screening = Screening({}, {}, {})
    for key, file, problem in sorted(found, key=lambda entry: entry[:2]):
        if file in stores[1:]:
            continue
        problem = Skipped("the store itself") if file in stores else problem or _problem(key, file)
        if problem is None:
            screening.files[key] = file
        elif isinstance(problem, Skipped):
            screening.skipped[key] = str(problem)
        else:
            screening.failed[key] = str(problem)
    return screening


def _walk(root: Path) -> Iterator[tuple[str, Path, SameasError | None]]:
    """Every entry below `root`, with what its place in the tree has against it."""
    folders = [("", root)]
    while folders:
        prefix, folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = [(entry, entry.is_dir(follow_symlinks=False)) for entry in listing]
        except OSError as error:
            if folder == root:
                raise
            yield prefix, folder, Unreadable(f"the folder cannot be listed: {error.strerror}")
            continue
        for entry, is_folder in entries:
            key = prefix + _printable(entry.name) + ("/" if is_folder else "")
            path = Path(entry.path)
            if entry.name.startswith("."):
                yield key, path, Skipped("a hidden folder" if is_folder else "a hidden file")
            elif is_folder:
                folders.append((key, path))
            else:
                yield key, path, _link_problem(path, root) if entry.is_symlink() else None


def _link_problem(link: Path, root: Path) -> Skipped | None:
    try:
        target = link.resolve(strict=True)
    except (OSError, RuntimeError):
        return Skipped("a link that leads nowhere")
    if not target.is_relative_to(root):
        return Skipped("a link that leads out of the folder")
    if target.is_dir():
        return Skipped("a link to a folder, which is screened under its own path")
    return None


def _problem(key: str, file: Path) -> SameasError | None:
    if PurePosixPath(key).name.startswith("~$"):
        return Skipped("an Office lock file")
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            return Skipped("not a regular file")
        if not (kind_of(key) or is_facts_file(key)):
            return Skipped(_why_unsupported(_suffix(key)))
        enforce(status.st_size, MAX_FILE_BYTES, "bytes")
    except OSError as error:
        return Unreadable(f"the file cannot be opened: {error.strerror}")
    except Unreadable as oversized:
        return oversized
    return None if status.st_size else Skipped("an empty file")


def _why_unsupported(suffix: str) -> str:
    if suffix == ".jsonl":
        return f".jsonl files are not read, unless they hold facts and end in {FACTS_SUFFIX}"
    if suffix in _OLD_OFFICE_SUFFIXES:
        return f"{suffix} files are not read; save it as {suffix}x"
    return f"{suffix} files are not read" if suffix else "files without a suffix are not read"


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _printable(name: str) -> str:
    """Spell out bytes that are not UTF-8, as neither JSON nor SQL can hold them."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
