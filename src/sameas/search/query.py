"""The parts of a query: its clauses, and the names in it."""

import re
from collections.abc import Callable, Iterator

from sameas.matching.keys import fold, key
from sameas.search.terms import terms, word_spans

_BREAK = re.compile(r"[,;?](?!\d)|[，；？、。]|\b(?:and|or|but|while|whereas)\b")
_FEWEST_TERMS = 3
_LONGEST_NAME = 16


def clauses(query: str) -> list[str]:
    """A question often asks several things, which different passages answer."""
    parts = (part.strip() for part in _BREAK.split(query))
    return [part for part in parts if len(terms(part)) >= _FEWEST_TERMS] or [query]


def names_in(query: str, is_name: Callable[[str], bool]) -> Iterator[str]:
    """From left to right, the longest runs of words whose keys are names."""
    text = fold(query)
    words, done = word_spans(text), 0
    for at, (start, _) in enumerate(words):
        if start >= done:
            runs = (text[start:end] for _, end in reversed(words[at : at + _LONGEST_NAME]))
            if name := next((run for run in runs if is_name(key(run))), None):
                yield name
                done = start + len(name)
