"""What a walk leaves out of a folder: what is hidden, git-ignored, installed or excluded."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Self

from sameas.core.errors import SameasError
from sameas.core.settings import FileRules
from sameas.text import gitignore
from sameas.text.gitignore import IgnorePattern, selects

HIDDEN_FILE, HIDDEN_FOLDER = "a hidden file", "a hidden folder"
IGNORED = "ignored by git"
INSTALLED = "dependencies, a virtual environment or a cache"
EXCLUDED = "matched by --exclude"
NOT_INCLUDED = "not matched by --include"
REASONS = (HIDDEN_FILE, HIDDEN_FOLDER, IGNORED, INSTALLED, EXCLUDED, NOT_INCLUDED)

_INSTALLED_NAME = re.compile(
    r"node_modules|bower_components|jspm_packages|(?:site|dist)-packages|__py(?:cache|packages)__"
    r"|.+\.(?:dist|egg)-info"
)
_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
"""Tools leave these in the folders that they fill, whatever those are called."""
_MARKERS_BY_NAME = {
    # People use these names too, so they are not enough alone.
    "vendor": ("modules.txt", "autoload.php", "bundle"),
    "Pods": ("Manifest.lock",),
}
_WILDCARD = re.compile(r"[*?[\\]")


@dataclass(frozen=True, slots=True)
class Sieve:
    """Judges the entries of one folder. A key is a path from the root, with "/" after a folder."""

    include: Sequence[IgnorePattern]
    exclude: Sequence[IgnorePattern]
    named: Sequence[str]
    """The keys, less any last "/", that `include` spells out. They are read even if ignored."""
    reach: Sequence[str]
    """The keys, ending in "/", outside of which `include` can match nothing."""
    ignore: Sequence[IgnorePattern]
    is_included: bool
    inherited: str = ""
    """Why this folder is left out, if it is entered only to get to something named."""

    @classmethod
    def at(cls, root: Path, rules: FileRules) -> Self:
        wanted = [line for line in rules.include if not line.startswith("!")]
        return cls(
            include=patterns(rules.include),
            exclude=patterns(rules.exclude),
            named=[_spelled_out(line) for line in wanted],
            reach=[_reach(line) for line in wanted] or [""],
            ignore=gitignore.in_force(root, gitignore.from_parents(root)),
            is_included=not wanted,
        )

    def inside(self, key: str, folder: Path) -> Self:
        sieve = replace(
            self,
            ignore=gitignore.in_force(folder, self.ignore),
            is_included=selects(self.include, key, self.is_included),
            inherited=self._by_default(key, folder) if self._leads_to_named(key) else "",
        )
        return sieve.opened(folder) if key[:-1] in self.named else sieve

    def opened(self, folder: Path) -> Self:
        """For a folder that the user asked for, although git ignores all that it holds."""
        return replace(self, ignore=gitignore.without_catch_alls(self.ignore, folder), inherited="")

    def reason(self, key: str, path: Path) -> str:
        """Why an entry is left out, or "" if it is not."""
        if selects(self.exclude, key):
            return EXCLUDED
        is_asked_for = key.rstrip("/") in self.named or self._leads_to_named(key)
        if not is_asked_for and (reason := self._by_default(key, path)):
            return reason
        if key.endswith("/"):
            may_match = any(key.startswith(each) or each.startswith(key) for each in self.reach)
            return "" if may_match else NOT_INCLUDED
        return "" if selects(self.include, key, self.is_included) else NOT_INCLUDED

    def _leads_to_named(self, key: str) -> bool:
        return key.endswith("/") and any(each.startswith(key) for each in self.named)

    def _by_default(self, key: str, path: Path) -> str:
        is_folder = key.endswith("/")
        if path.name.startswith("."):
            return HIDDEN_FOLDER if is_folder else HIDDEN_FILE
        if is_folder and _is_installed(path):
            return INSTALLED
        return (
            IGNORED if selects(self.ignore, path.as_posix() + "/" * is_folder) else self.inherited
        )


def patterns(lines: Iterable[str]) -> list[IgnorePattern]:
    """A user's own patterns, of which a malformed one is an error."""
    found: list[IgnorePattern] = []
    for line in lines:
        try:
            pattern = gitignore.pattern(line)
        except (ValueError, re.error):
            pattern = None
        if pattern is None:
            raise SameasError(
                f"{line!r} is not a pattern. Write it as in .gitignore, such as drafts/ or *.pdf."
            )
        found.append(pattern)
    return found


def unused(lines: Sequence[str], keys: Iterable[str]) -> list[str]:
    """The patterns that match none of these keys, nor a folder above one."""
    if not lines:
        return []
    seen = {key[: step.end()] for key in keys for step in re.finditer(r"/|$", key)}
    return [
        line
        for line, pattern in zip(lines, patterns(lines), strict=True)
        if not any(map(pattern.matches, seen))
    ]


def bears_on(folder: Path, steps: Sequence[str]) -> bool:
    """Whether what is at this path within a folder can decide what else is left out of it."""
    markers = (*_MARKERS, *_MARKERS_BY_NAME.get(folder.name, ()))
    return steps[0] in markers or "/".join(steps) in gitignore.OWN_PATHS


def _is_installed(folder: Path) -> bool:
    markers = (*_MARKERS, *_MARKERS_BY_NAME.get(folder.name, ()))
    return bool(_INSTALLED_NAME.fullmatch(folder.name)) or any(
        os.path.lexists(folder / marker) for marker in markers
    )


def _spelled_out(line: str) -> str:
    """The part of a pattern before its first step with a wildcard."""
    return "/".join(takewhile(lambda step: not _WILDCARD.search(step), line.strip("/").split("/")))


def _reach(line: str) -> str:
    is_anchored = "/" in line.rstrip("/")
    return f"{start}/" if is_anchored and (start := _spelled_out(line)) else ""
