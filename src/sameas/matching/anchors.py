"""Anchor text: names that are the words of links to one page may be one thing.

People also link a name to a page that merely covers it, so alone this only raises a question.
"""

from collections import Counter
from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from itertools import combinations, product

from msgspec import json

from sameas.core.evidence import Corpus, Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.matching.clustering import Clustering
from sameas.matching.index import Index
from sameas.matching.keys import fold, key, split_words
from sameas.matching.link_targets import Target, anchors_in
from sameas.matching.names.acronyms import initials, is_acronym
from sameas.matching.names.descriptions import describe
from sameas.matching.names.vetoes import caution, veto
from sameas.matching.usage import SAMPLE, Topic

LINKED = "both are the words of links to one page"
_ALIKE = 0.85
_MOST_NAMES = 5
"""A page that more names link to is a list, or a home page."""


class Anchors:
    """The pages that some documents link the `wanted` names to, and every name that leads there."""

    def __init__(
        self, corpus: Corpus, naming: Naming, index: Index, wanted: Container[Name]
    ) -> None:
        self._index, self._wanted = index, wanted
        targets = {
            repr(target): target
            for document, names in naming.others.items()
            for at, target in anchors_in(document, corpus[document])
            if (link.through if (link := naming.links.get(names[at])) else names[at]) in wanted
        }
        self._links = {
            targets[target]: Counter(json.decode(use.value, type=Name) for use in uses)
            for target, uses in sorted(index.usage.of(Topic.LINKED, targets).items())
        }
        self.names = {name for names in self._links.values() for name in names}
        """Stray guesses at a type among them, which are no names of the corpus."""

    def pairs(self, known: Container[Name]) -> Iterator[tuple[Name, Name]]:
        return (pair for _, names in self._pages(known) for pair in combinations(names, 2))

    def join(self, clustering: Clustering, known: Container[Name]) -> list[Join]:
        """Join a name to the one that the page is named for, if something else speaks for it."""
        joins: list[Join] = []
        for target, names in self._pages(known):
            titles = {key(title) for title in target.titles if title}
            for title, name in product(names, names):
                if (
                    key(title.spelling) in titles
                    and name != title
                    and (name in self._wanted or title in self._wanted)
                    and (also := self._support(name, title, self._links[target][name]))
                    and not (veto(name, title) or caution(name, title))
                    and clustering.join(name, title)
                ):
                    why = f"{LINKED}, which is named for one of them, and {also}"
                    joins.append(Join(name, title, Rule.LINK, (Reason("link", why),)))
        return joins

    def _pages(self, known: Container[Name]) -> Iterator[tuple[Target, list[Name]]]:
        for target, links in self._links.items():
            if 1 < len(names := sorted(name for name in links if name in known)) <= _MOST_NAMES:
                yield target, names

    def _support(self, name: Name, title: Name, links: int) -> str | None:
        if _abbreviates(name, title) or _abbreviates(title, name):
            return "one is the other's initials"
        if _holds(name, title) or _holds(title, name):
            return None  # A part or a product of the thing, as often as not.
        if SequenceMatcher(a=key(name.spelling), b=key(title.spelling)).ratio() >= _ALIKE:
            return "they are spelled alike"
        form = describe(name, self._index.stem)
        documents = len(self._index.usage.of(Topic.MENTIONED, [form]).get(form, ()))
        if links > 1 and documents < min(2 * links, SAMPLE):
            return "most documents that have the other name link it there"
        return None


def _abbreviates(short: Name, full: Name) -> bool:
    words = split_words(fold(full.spelling))
    return is_acronym(short.spelling) and len(words) > 1 and key(short.spelling) in initials(words)


def _holds(longer: Name, shorter: Name) -> bool:
    return set(split_words(fold(shorter.spelling))) <= set(split_words(fold(longer.spelling)))
