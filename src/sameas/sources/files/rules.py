"""The rules for a source's files: those that it keeps, with what the caller adds."""

import logging
from collections.abc import Iterable, Mapping

from sameas.core.errors import SameasError
from sameas.core.settings import FileRules
from sameas.text import exclusion
from sameas.text.encoding import codec_name
from sameas.text.kinds import KINDS
from sameas.text.screening import Screening

log = logging.getLogger(__name__)

_RESET = "none"


def changed_rules(
    old: FileRules,
    *,
    include: Iterable[str] | None = None,
    exclude: Iterable[str] | None = None,
    read_as: Mapping[str, str] | Iterable[str] | None = None,
    encoding: str | None = None,
) -> FileRules:
    """Excluding one thing must never let another back in. Only "none" drops what is kept."""
    if isinstance(read_as, Mapping):
        read_as = [f"{ending}={kind}" for ending, kind in read_as.items()]  # pyright: ignore
    kinds = _added((f"{ending}={kind}" for ending, kind in old.read_as.items()), read_as)
    if encoding is None:
        encoding = old.encoding
    return FileRules(
        include=_patterns(old.include, include),
        exclude=_patterns(old.exclude, exclude),
        read_as=dict(map(_ending_and_kind, kinds)),
        encoding="" if encoding in ("", _RESET) else codec_name(encoding),
    )


def warn_of_unused_patterns(old: FileRules, new: FileRules, screening: Screening) -> None:
    """A mistyped pattern would otherwise let in what it was meant to keep out."""
    kept = {*old.include, *old.exclude}
    added = [line for line in (*new.include, *new.exclude) if line not in kept]
    for line in exclusion.unused(added, [*screening.files, *screening.skipped, *screening.failed]):
        log.warning(
            "The pattern %s matches nothing. Patterns are written as in .gitignore, "
            "relative to the folder that is ingested.",
            line,
        )


def _added(kept: Iterable[str], given: Iterable[str] | None) -> list[str]:
    words = [given] if isinstance(given, str) else list(given or ())
    kept = () if _RESET in words else kept
    return [*(word for word in kept if word not in words), *(w for w in words if w != _RESET)]


def _patterns(kept: Iterable[str], given: Iterable[str] | None) -> tuple[str, ...]:
    # A shell completes `./drafts`, which as a pattern would match nothing.
    lines = [line[1:] if line.startswith("./") else line for line in _added(kept, given)]
    exclusion.patterns(lines)
    return tuple(reversed(dict.fromkeys(reversed(lines))))


def _ending_and_kind(pair: str) -> tuple[str, str]:
    ending, _, word = (part.strip().lstrip("*.") for part in pair.lower().rpartition("="))
    kind = word if word in KINDS.values() else KINDS.get(f".{word}")
    if not (ending and kind and ending.isprintable()) or not set(ending).isdisjoint("/*"):
        raise SameasError(
            f"{pair!r} does not map a suffix to a kind of file. Write it as .md.erb=markdown, "
            f"with one of: {', '.join(sorted(set(KINDS.values())))}."
        )
    return ending, kind
