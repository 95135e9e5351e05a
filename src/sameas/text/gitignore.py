"""Patterns in gitignore syntax, and the files in which git keeps them."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

OWN_PATHS = (".gitignore", ".git", ".git/info", ".git/info/exclude")
"""Where a folder's patterns come from."""


class IgnorePattern(NamedTuple):
    regex: re.Pattern[str]
    negated: bool
    folders_only: bool
    base: str
    """The folder that it is relative to, ending in "/"."""

    def matches(self, path: str) -> bool:
        """Whether it matches this entry itself, which ends in "/" if it is a folder.

        Like git, it never looks at the folders above: whoever walks the tree has judged those.
        """
        if self.folders_only and not path.endswith("/"):
            return False
        return self.regex.fullmatch(path[len(self.base) :].rstrip("/")) is not None


def pattern(line: str, base: str = "") -> IgnorePattern | None:
    """Nothing for a comment or a blank line. Raises `ValueError` if the line is malformed."""
    line = line if line.endswith("\\ ") else line.rstrip()
    negated = line.startswith("!")
    *folders, name = line.removeprefix("!").removesuffix("/").split("/")
    # For a bare wildcard, pathspec gives a shortcut that matches only the start of a path.
    name = {"*": "?*", "**": "**/?*"}.get(name, name)
    compiled = GitIgnoreSpecPattern("!" * negated + "/".join([*folders, name]))
    regex: re.Pattern[str] | None = cast(Any, compiled).regex
    return regex and IgnorePattern(regex, negated, line.endswith("/"), base)


def selects(patterns: Sequence[IgnorePattern], path: str, otherwise: bool = False) -> bool:
    """The last pattern that matches decides."""
    return next((not each.negated for each in reversed(patterns) if each.matches(path)), otherwise)


def in_force(folder: Path, above: Sequence[IgnorePattern]) -> list[IgnorePattern]:
    """The patterns for a folder's entries. A repository inside another has only its own."""
    base = folder_path(folder)
    if (git := folder / ".git").exists():
        above = _read(_common_folder(git) / "info" / "exclude", base)
    return [*above, *_read(folder / ".gitignore", base)]


def from_parents(folder: Path) -> list[IgnorePattern]:
    """The patterns of the folders above, up to the repository's root. Outside one, none."""
    parents = list(folder.parents)
    depth = next((at for at, each in enumerate(parents, 1) if (each / ".git").exists()), 0)
    patterns: list[IgnorePattern] = []
    for parent in reversed(parents[:depth]):
        patterns = in_force(parent, patterns)
    return patterns


def files_above(folder: Path) -> list[Path]:
    """Where patterns for a folder may lie outside it, whether or not there is a file."""
    gits = (each / ".git" for each in (folder, *folder.parents))
    excludes = (_common_folder(git) / "info" / "exclude" for git in gits)
    return [*(parent / ".gitignore" for parent in folder.parents), *excludes]


def without_catch_alls(patterns: Iterable[IgnorePattern], folder: Path) -> list[IgnorePattern]:
    """Less those, such as `data/*`, that ignore whatever this folder holds."""
    any_file = folder_path(folder) + "\0"
    return [each for each in patterns if each.negated or not each.matches(any_file)]


def folder_path(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"


def _common_folder(git: Path) -> Path:
    """In a worktree or a submodule, `.git` is a file that points to it."""
    if git.is_file():
        git = git.parent / _text(git).removeprefix("gitdir:").strip()
    return git / _text(git / "commondir").strip()


def _read(file: Path, base: str) -> list[IgnorePattern]:
    patterns: list[IgnorePattern | None] = []
    for line in _text(file).splitlines():
        with suppress(ValueError, re.error):  # As in git, a malformed line matches nothing.
            patterns.append(pattern(line, base))
    return list(filter(None, patterns))


def _text(file: Path) -> str:
    """Git compares bytes, so they are decoded as file names are."""
    return os.fsdecode(file.read_bytes()).removeprefix("\ufeff") if file.is_file() else ""
