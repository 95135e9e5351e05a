"""Which passages mention each entity, and which are about it, as their titles tell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from sameas.graph.enrichment import Passage
from sameas.graph.model import Entity, Ref
from sameas.matching.keys import key

_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")


class Subject(Struct, frozen=True):
    entity: Ref
    mentioned_in: list[int]
    about: dict[int, float]
    """How much a passage is about it: 1 under a title that is its name, less under a longer one."""


class Subjects(Struct, frozen=True):
    """Passages are given by number."""

    by_id: dict[str, Subject]
    named: dict[str, list[str]]
    """Entity ids by the key of any of their names. A short form counts where no alias does."""
    titled: dict[str, list[int]]
    """Passages by the key of their title, less a qualifier such as "(film)"."""


def find_subjects(entities: Iterable[Entity], passages: Sequence[Passage]) -> Subjects:
    titles = [key(_QUALIFIER.sub("", passage.title)) for passage in passages]
    titled: defaultdict[str, list[int]] = defaultdict(list)
    mentioned_in: defaultdict[str, list[int]] = defaultdict(list)
    for number, passage in enumerate(passages):
        titled[titles[number]].append(number)
        for id in passage.entity_ids:
            mentioned_in[id].append(number)

    by_id: dict[str, Subject] = {}
    named: defaultdict[str, list[str]] = defaultdict(list)
    shortened: defaultdict[str, list[str]] = defaultdict(list)
    for entity in sorted(entities, key=lambda entity: entity.id):
        if entity.id not in mentioned_in:
            continue
        names = sorted({key(name) for name in (entity.name, *entity.aliases)}, key=_short_first)
        about = {
            number: (len(name) / len(titles[number])) ** 2
            for name in names
            for number in (*mentioned_in[entity.id], *titled.get(name, ()))
            if name in titles[number]
        }
        by_id[entity.id] = Subject(entity.ref, mentioned_in[entity.id], about)
        for name in names:
            named[name].append(entity.id)
        for name in entity.local_names:
            shortened[key(name)].append(entity.id)
    return Subjects(by_id, dict(shortened | named), dict(titled))


def _short_first(name: str) -> tuple[int, str]:
    """So that the longest name in a title has the last word."""
    return len(name), name
