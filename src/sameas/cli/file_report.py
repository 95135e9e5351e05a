"""The part of an ingest's report that is about single files: those left out, skipped or failed."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from sameas.cli.output import counted, section
from sameas.core.settings import FileRules
from sameas.text.kinds import IMAGE

if TYPE_CHECKING:
    from sameas.sources.files.source import IngestReport
    from sameas.store.documents import Problem

_MOST_NAMES = 3


def print_files(result: "IngestReport") -> None:
    """Say what became of the files that gave no names, or may have given wrong ones."""
    from sameas.sources.files.llm_calls import NOT_TRIED
    from sameas.text.exclusion import REASONS

    skipped = [problem for problem in result.problems if problem.outcome == "skipped"]
    failed = [problem for problem in result.problems if problem.outcome == "failed"]
    guesses = [f"{id}: {encoding}" for id, encoding in result.guessed_encodings.items()]
    section("Kept for this source", _as_options(result.file_rules))
    section("Left out", _summed_up(p for p in skipped if p.reason in REASONS))
    section("Skipped", _summed_up(p for p in skipped if p.reason not in REASONS))
    section("Attachments that were not read", _summed_up(result.unread_attachments))
    faults = [f"{id}: {why}" for id, why in sorted(result.unread_front_matter.items())]
    files = counted(len(faults), "file")
    section(f"Front matter that gave no fields, so --where cannot find it ({files})", faults)
    section("Encodings that were guessed (--encoding names another)", guesses)
    section(
        "Text that is not English gave no names (--model multilingual reads it)",
        _by_language(result.unread_languages),
    )
    tried = [f"{p.document}: {p.reason}" for p in failed if not p.reason.startswith(NOT_TRIED)]
    untried = _summed_up(p for p in failed if p.reason.startswith(NOT_TRIED))
    section("Failed", tried + untried, None)


def _summed_up(problems: Iterable["Problem"]) -> list[str]:
    """A line for each reason, rarest first, so that one runbook is not lost among the images."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for problem in problems:
        by_reason[problem.reason].append(problem.document)
    images = by_reason.pop(IMAGE, [])
    groups = sorted(by_reason.items(), key=lambda group: len(group[1]))
    lines = [f"{_some(names)}: {reason}" for reason, names in groups]
    return [f"{counted(len(images), 'image')}: {_some(images)}", *lines] if images else lines


def _by_language(languages: dict[str, str]) -> list[str]:
    documents: dict[str, list[str]] = defaultdict(list)
    for document, language in languages.items():
        documents[language].append(document)
    return [f"{language}: {_some(names)}" for language, names in sorted(documents.items())]


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def _as_options(rules: FileRules) -> list[str]:
    given = {
        "--include": rules.include,
        "--exclude": rules.exclude,
        "--read-as": [f".{ending}={kind}" for ending, kind in rules.read_as.items()],
        "--encoding": [rules.encoding] if rules.encoding else [],
    }
    return [shlex.join((option, value)) for option, values in given.items() for value in values]
