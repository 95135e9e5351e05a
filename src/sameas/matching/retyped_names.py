"""Names that are found again under another guessed type, and take over where the old one stood.

A type is part of a name, so without this a new extractor, or a tool that indexes again, would
give every name that it types differently a new id, and none of its verdicts.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from sameas.core.evidence import Corpus, Evidence, Name
from sameas.core.packed import without_lone_names
from sameas.ledger.entries import Founding, Join, Pin, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins


def guesser_of(corpus: Corpus) -> str:
    return max((evidence.guesser for evidence in corpus.values()), default="")


def is_guessed_afresh(evidence: Evidence, last_guesser: str) -> bool:
    """Another tool's guesses always are, as it does not say when it has indexed again."""
    return evidence.guessed_types and (evidence.guesser or None) != last_guesser


def inherit(corpus: Corpus, naming: Naming, old: Pins, ledger: Ledger, last: str) -> list[Pin]:
    """Join each spelling's leading guess, if it is new, to the name that the ledger knows.

    While one extractor reads the documents, another type may be another thing, and is left to the
    vote. Choosing another extractor also gives the entities its types, which an upgrade does not.
    `last` is the extractor that guessed the types of the pinned names.
    """
    afresh = [id for id, e in without_lone_names(corpus).items() if is_guessed_afresh(e, last)]
    if not afresh:
        return []
    judged = ledger.judged_names()
    documents = Counter(name for names in naming.by_document.values() for name in set(names))
    by_extractor = {n for id in afresh if corpus[id].guesser for n in naming.by_document[id]}
    guessed = {name for id in afresh for name in naming.by_document[id] if not name.scope}
    new = {name.spelling: list[Name]() for name in guessed - old.keys() - judged}
    for name in dict.fromkeys((*old, *sorted(judged), *sorted(guessed))):
        if not name.scope and name.spelling in new:
            new[name.spelling].append(name)

    joins: list[Join] = []
    for _, names in sorted(new.items()):
        known = [name for name in names if name in old or name in judged]
        heir = max(names, key=lambda name: (documents[name], name in known, naming.counts[name]))
        if known and heir not in known:
            earlier = min(known, key=lambda name: (documents[name] > 0, name not in judged))
            is_switch = heir in by_extractor and earlier in old
            if not documents[earlier] or (is_switch and len(known) == 1):
                why = f"found again as {heir.type or 'untyped'}; it was {earlier.type or 'untyped'}"
                joins.append(Join(heir, earlier, Rule.TYPE, (Reason("new guess", why),)))
    unknown = {name for name in by_extractor & guessed if new.get(name.spelling) == [name]}
    joins += _spelled_out(naming, old, unknown)
    if not _is_another_extractor(guesser_of(corpus), last):
        return [*joins]
    switched = [join for join in joins if join.name in by_extractor and join.through in old]
    return [*joins, *_retyped(switched, old, documents, _declared(corpus, naming))]


def _is_another_extractor(guesser: str, last: str) -> bool:
    """A ledger of format 0.1.0 names none, and is taken to be from either that it then had."""
    name, before = (each.rpartition(":")[0] for each in (guesser, last))
    return name != before if last else name not in ("ner", "llm")


def _spelled_out(naming: Naming, old: Pins, unknown: Collection[Name]) -> Iterator[Join]:
    """A known name may be found again only as the short form of a name that was missed before."""
    meanings: defaultdict[str, set[Name]] = defaultdict(set)
    for name in naming.counts if unknown else ():
        meanings[name.spelling].add(naming.links[name].through if name in naming.links else name)
    taken: set[Name] = set()
    for earlier in old:
        if not earlier.scope and len(found := meanings.get(earlier.spelling, ())) == 1:
            (full,) = found
            if full in unknown and full not in taken:
                taken.add(full)
                why = f'"{earlier.spelling}" was found again, and always as short for it'
                yield Join(full, earlier, Rule.TYPE, (Reason("new guess", why),))


def _declared(corpus: Corpus, naming: Naming) -> set[Name]:
    lists = (names for id, names in naming.by_document.items() if not corpus[id].guessed_types)
    return {name.unscoped() for names in lists for name in names if name.type}


def _retyped(
    joins: Collection[Join], old: Pins, documents: Counter[Name], declared: Collection[Name]
) -> Iterator[Founding]:
    """Each entity takes the type that most documents now give it, unless a source declares one."""
    overlay = Overlay({**old, **{join.name: join for join in joins}} if joins else {}, Ledger())
    for first in dict.fromkeys(overlay.identity(join.name).first_name for join in joins):
        members, founding = overlay.groups.members(first), old.get(first)
        if isinstance(founding, Founding) and not any(name in declared for name in members):
            votes: defaultdict[str, int] = defaultdict(int)
            for name in members:
                votes[name.type] += documents[name] if name.type else 0
            type = max(sorted(votes), key=votes.__getitem__)
            if votes[type] > votes[founding.type]:
                yield Founding(first, founding.id, type)
