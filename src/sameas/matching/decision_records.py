"""Joining the ways of citing a decision record, and keeping apart two that have one number.

A record's own name has its title, as in "ADR 4: Use cron", and a link to its file gives the like.
A label alone, "ADR 4", stands for the one record that has it, or else for the nearest.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from itertools import takewhile
from typing import NamedTuple

from sameas.core.evidence import Corpus, Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.ledger.state import Pins
from sameas.matching.clustering import Clustering
from sameas.matching.keys import key
from sameas.matching.record_names import Label, split_record_name


class _Record(NamedTuple):
    document: str
    name: Name
    by_file: Name
    """As a link to its file names it."""


class DecisionRecords:
    """Those that the documents are or cite, with any label or with one of `labels`."""

    def __init__(self, corpus: Corpus, naming: Naming, labels: Container[Label] | None) -> None:
        self._corpus = corpus
        self._held: defaultdict[Label, list[_Record]] = defaultdict(list)
        self._titled: defaultdict[Label, set[Name]] = defaultdict(set)
        self._bare: defaultdict[Label, dict[Name, list[str]]] = defaultdict(dict)
        """The documents in which each spelling of a label stands for itself."""
        cited = self._cited = {
            name: found
            for name in naming.counts
            if (found := split_record_name(name.spelling))
            and (labels is None or found[0] in labels)
        }
        for document, names in naming.others.items() if cited else ():
            if not corpus[document].guessed_types:
                continue
            for name in filter(cited.__contains__, dict.fromkeys(names)):
                label, title = cited[name]
                if title:
                    self._titled[label].add(name.unscoped())
                elif not name.scope:
                    self._bare[label].setdefault(name, []).append(document)
            own = [names[at] for at in corpus[document].own_names if names[at] in cited]
            if own:
                record = _Record(document, own[0].unscoped(), own[-1].unscoped())
                self._held[cited[own[0]][0]].append(record)

    @property
    def own_names(self) -> set[Name]:
        return {record.name for records in self._held.values() for record in records}

    def nearest(self, old: Pins, judged: Collection[Name]) -> list[Join]:
        """Where records share a label, pin it in each document to the one that is filed nearest."""
        if not (labels := self._held.keys() & self._bare.keys()):
            return []
        titles = {label: {key(name.spelling) for name in self._titled[label]} for label in labels}
        for name in (name for name in (*old, *self._cited) if not name.scope):
            if (found := split_record_name(name.spelling)) and found[1] and found[0] in titles:
                titles[found[0]].add(key(name.spelling))
        joins: list[Join] = []
        for label in sorted(labels):
            records = self._held[label]
            if titles[label] <= {key(name.spelling) for name in records[0][1:]}:
                continue
            why = _because(f"of the records numbered {label}, that one is filed nearest")
            for name, documents in self._bare[label].items():
                for document in () if name in judged else documents:
                    if record := _nearest(document, records):
                        here = name.within(self._corpus[document].scope_as(document))
                        joins.append(Join(here, record, Rule.KEY, why))
        return joins

    def join(self, clustering: Clustering, new: Collection[Name], old: Pins) -> list[Join]:
        pinned: defaultdict[Label, list[Name]] = defaultdict(list)
        for name in old if self._titled or self._bare else ():
            if not name.scope and (found := split_record_name(name.spelling)) and not found[1]:
                pinned[found[0]].append(name)
        return [
            Join(name, other, Rule.KEY, _because(why))
            for label in sorted(self._titled.keys() | self._bare.keys())
            for name, other, why in self._pairs(clustering, label, pinned[label])
            if all(each in new or each in old for each in (name, other))
            and clustering.join(name, other)
        ]

    def _pairs(
        self, clustering: Clustering, label: Label, pinned: list[Name]
    ) -> Iterator[tuple[Name, Name, str]]:
        """Lazy, since what the first pairs joined decides on the later ones."""
        groups, held = clustering.groups, self._held[label]
        for record in held:
            yield record.by_file, record.name, "one record, by its file's name and by its title"

        def is_untitled(name: Name) -> bool:
            parts = (split_record_name(member.spelling) for member in groups.members(name))
            return not any(found and found[1] for found in parts)

        meant = [record.name for record in held] or sorted(self._titled[label])
        bare = list(dict.fromkeys([*sorted(pinned), *sorted(self._bare[label])]))
        if len(set(map(groups.handle, meant))) == 1:
            why = f"the only record that is numbered {label}"
            yield from ((name, meant[0], why) for name in bare if is_untitled(name))
        for at, name in enumerate(bare):
            others = (other for other in bare[:at] if is_untitled(name) and is_untitled(other))
            yield from ((name, other, f"both cite {label}") for other in others)


def _because(why: str) -> tuple[Reason, ...]:
    return (Reason("decision record", why),)


def _nearest(document: str, records: list[_Record]) -> Name | None:
    def shared_folders(record: _Record) -> int:
        pairs = zip(document.split("/")[:-1], record.document.split("/")[:-1], strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    most = max(map(shared_folders, records))
    nearest = {record.name for record in records if shared_folders(record) == most}
    return nearest.pop() if len(nearest) == 1 else None
