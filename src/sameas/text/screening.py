"""Which files of a folder are read, and why the others are not. Opens no document."""

import os
import stat
from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sameas.core.errors import SameasError, Skipped, Unreadable
from sameas.core.settings import FileRules
from sameas.text.exclusion import Sieve
from sameas.text.kinds import NO_RULES, file_name, is_facts_file, kind_of, why_unsupported
from sameas.text.limits import MAX_FILE_BYTES, enforce


class _FolderEntry(NamedTuple):
    key: str
    path: Path
    problem: SameasError | None = None
    """What its place in the tree has against it."""


@dataclass(frozen=True, slots=True)
class Screening:
    """Paths to read, and reasons for the rest, by relative path. A folder's key ends in "/"."""

    files: dict[str, Path]
    skipped: dict[str, str]
    failed: dict[str, str]


def screen(
    path: Path,
    store_files: Collection[Path],
    rules: FileRules = NO_RULES,
    only: Collection[Path] | None = None,
) -> Screening:
    """Sort a folder's files, or one file, into those to read, skip and report.

    `store_files` are resolved paths: the database, then its side files. `only` are the parts of
    the folder to look at, as `parts_affected` gives them.
    """
    stores = list(store_files)
    root = root_of(path)
    with _refusing(path):
        if not root.is_dir():
            return _sort([_FolderEntry(printable(path.name), root)], stores, rules)
        sieve = Sieve.at(root, rules)
        if only is not None:
            return _sort(_walk(root, sieve.opened(root), only), stores, rules)
        screening = _sort(_walk(root, sieve), stores, rules)
        if not (screening.files or screening.failed) and (opened := sieve.opened(root)) != sieve:
            return _sort(_walk(root, opened), stores, rules)
        return screening


def root_of(path: Path) -> Path:
    """The resolved path of a folder or file, which must exist."""
    with _refusing(path):
        return path.resolve(strict=True)


@contextmanager
def _refusing(path: Path) -> Generator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # Before Python 3.13, a link loop is a RuntimeError.
        cause = _cause(error, path) if isinstance(error, OSError) else "its links form a loop"
        raise SameasError(f"Cannot read {printable(str(path))}: {cause}.") from error


def _sort(entries: Iterable[_FolderEntry], stores: Sequence[Path], rules: FileRules) -> Screening:
    screening = Screening({}, {}, {})
    for key, file, problem in sorted(entries, key=lambda entry: entry[:2]):
        if file in stores[1:]:
            continue
        if file in stores:
            problem = Skipped("the store itself")
        problem = problem or _problem(key, file, rules)
        if problem is None:
            screening.files[key] = file
        elif isinstance(problem, Skipped):
            screening.skipped[key] = str(problem)
        else:
            screening.failed[key] = str(problem)
    return screening


def _walk(
    root: Path, outermost: Sieve, only: Iterable[Path] | None = None
) -> Iterator[_FolderEntry]:
    """Every entry below `root`. A folder that is left out is one entry, and is not listed."""
    wanted = defaultdict(set[str], {} if only is None else {root: set[str]()})
    for part in only or ():
        for above, name in zip(reversed(part.parents), part.parts, strict=True):
            wanted[root / above].add(name)
    folders = [("", root, outermost)]
    while folders:
        prefix, folder, sieve = folders.pop()
        try:
            entries = _entries(folder, wanted.get(folder))
            sieve = sieve.inside(prefix, folder) if prefix else sieve
        except OSError as error:
            if folder == root:
                raise
            problem = Unreadable(f"the folder cannot be listed: {_cause(error, folder)}")
            yield _FolderEntry(prefix, folder, problem)
            continue
        for entry, is_folder in entries:
            key = prefix + printable(entry.name) + ("/" if is_folder else "")
            path = folder / entry.name
            if reason := sieve.reason(key, path):
                yield _FolderEntry(key, path, Skipped(reason))
            elif is_folder:
                folders.append((key, path, sieve))
            else:
                yield _FolderEntry(
                    key, path, _link_problem(path, root) if entry.is_symlink() else None
                )


def _entries(
    folder: Path, names: Iterable[str] | None
) -> list[tuple[os.DirEntry[str] | Path, bool]]:
    """All, or those of these names, each with whether it is a folder."""
    if names is None:
        with os.scandir(folder) as listing:
            return [(entry, entry.is_dir(follow_symlinks=False)) for entry in listing]
    found = [folder / name for name in names if os.path.lexists(folder / name)]
    # Where case is ignored, a file that was renamed from "a" to "A" still answers to "a".
    if any(os.path.lexists(folder / path.name.swapcase()) for path in found):
        found = set(found).intersection(folder.iterdir())
    return [(path, is_real_folder(path)) for path in found]


def is_real_folder(path: Path) -> bool:
    return stat.S_ISDIR(_own_mode(path))


def is_link(path: Path) -> bool:
    return stat.S_ISLNK(_own_mode(path))


def _own_mode(path: Path) -> int:
    try:
        return path.lstat().st_mode
    except OSError:
        return 0


def _cause(error: OSError, folder: Path) -> str:
    """A folder is not read without its ignore files, so it may be one of those that failed."""
    file = Path(error.filename or folder)
    is_own = os.path.realpath(file) == os.path.realpath(folder)
    return str(error.strerror) if is_own else f"{printable(str(file))}: {error.strerror}"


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


def _problem(key: str, file: Path, rules: FileRules) -> SameasError | None:
    if file_name(key).startswith("~$"):
        return Skipped("an Office lock file")
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            return Skipped("not a regular file")
        if not (kind_of(key, rules) or is_facts_file(key)):
            return Skipped(why_unsupported(key))
        enforce(status.st_size, MAX_FILE_BYTES, "bytes")
    except OSError as error:
        return Unreadable(f"the file cannot be opened: {error.strerror}")
    except Unreadable as oversized:
        return oversized
    return None if status.st_size else Skipped("an empty file")


def printable(name: str) -> str:
    """Spell out bytes that are not UTF-8, as neither JSON nor SQL can hold them."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
