"""Which parts of a folder must be screened again when some paths in it have changed."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from sameas.core.errors import SameasError
from sameas.core.settings import FileRules, Redaction
from sameas.text.exclusion import Sieve, bears_on
from sameas.text.pseudonyms import pseudonymised
from sameas.text.screening import is_real_folder, printable


def relative_paths(root: Path, paths: Iterable[str | Path]) -> set[Path]:
    """Each is given from `root`, or is absolute. It need not exist."""
    found = set[Path]()
    for given in paths:
        path = Path(os.path.normpath(root / given))
        # A path through a link stands for the link, and for where that leads.
        meant = path, Path(os.path.realpath(path.parent), path.name), Path(os.path.realpath(path))
        if not (inside := {each.relative_to(root) for each in meant if each.is_relative_to(root)}):
            raise SameasError(
                f"{printable(str(given))} is not in {root}. "
                "Give a path from that folder, or an absolute one."
            )
        found |= inside
    return found


def parts_affected(
    root: Path, changed: Collection[Path], rules: FileRules, kinds: Collection[Redaction]
) -> set[Path] | None:
    """Relative paths, none inside another, outside of which a screening gives what it gave.

    None stands for the whole folder. `kinds` are those that are redacted from documents' ids.
    """
    if not root.is_dir():
        return None
    try:
        sieve = Sieve.at(root, rules)
        if (opened := sieve.opened(root)) != sieve and _may_let_through(root, sieve, changed):
            return None
        parts = {_unredacted(root, _outermost(root, opened, path), kinds) for path in changed}
    except OSError:  # The whole screening says what is wrong.
        return None
    return None if Path() in parts else {part for part in parts if parts.isdisjoint(part.parents)}


def _may_let_through(root: Path, sieve: Sieve, changed: Iterable[Path]) -> bool:
    """A pattern such as `data/*` is waived only for as long as it leaves nothing to read."""
    names = {entry.name for entry in root.iterdir()}.union(*(path.parts[:1] for path in changed))
    keys = ((printable(name) + end, root / name) for name in names for end in ("", "/"))
    return not all(sieve.reason(key, path) for key, path in keys)


def _outermost(root: Path, sieve: Sieve, path: Path) -> Path:
    """The path, or a folder above it that it bears on or that a screening does not enter."""
    part = Path()
    for depth, step in enumerate(path.parts):
        if bears_on(root / part, path.parts[depth:]):
            break
        part /= step
        key, folder = f"{printable(part.as_posix())}/", root / part
        is_open = is_real_folder(folder) and os.access(folder, os.R_OK | os.X_OK)
        if not is_open or sieve.reason(key, folder):
            break
        sieve = sieve.inside(key, folder)
    return part


def _unredacted(root: Path, part: Path, kinds: Collection[Redaction]) -> Path:
    """A secret may run on past a folder's name, so the ids below it share no known start."""
    while not (root / part).is_file():
        key = printable(part.as_posix())
        if pseudonymised(f"{key}/", kinds) == f"{key}/":
            break
        part = part.parent
    return part
