"""The corpus's vote on the types that a model guessed."""

from collections import Counter, defaultdict
from collections.abc import Collection

from sameas.evidence import Corpus, Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.matching.keys import key

# A second reading stands if this many documents give it, and they are this share of all.
SECOND_READING_DOCUMENTS = 2
SECOND_READING_SHARE = 0.25
# A model says this when none of its labels fits, so it is no reading of its own.
_CATCH_ALL = "other"


def absorb_stray_guesses(corpus: Corpus, naming: Naming, fixed: Collection[Name]) -> list[Join]:
    """Join each stray guess to the leading reading of its key. `fixed` names are never stray.

    The join holds in the guess's own document only, so the reading can still become an entity
    once more documents support it.
    """
    documents: defaultdict[Name, list[str]] = defaultdict(list)
    settled = {name for name in fixed if name.type and not name.scope}
    votes: Counter[tuple[str, str]] = Counter()
    for document, names in naming.by_document.items():
        typed = {name for name in names if name.type and name not in naming.links}
        if not corpus[document].guessed_types:
            settled.update(name for name in typed if not name.scope)
            continue
        votes.update({(key(name.spelling), name.type) for name in typed})
        for name in typed:
            if not name.scope:
                documents[name].append(document)

    guessed_keys = {key(name.spelling) for name in documents.keys() - settled}
    rivals: defaultdict[str, list[Name]] = defaultdict(list)
    for name in sorted(settled | documents.keys()) if guessed_keys else ():
        if key(name.spelling) in guessed_keys:
            rivals[key(name.spelling)].append(name)

    joins: list[Join] = []
    for shared_key, names in rivals.items():
        tally = {name.type: votes[shared_key, name.type] for name in names}
        standing = {name.type for name in names if name in settled}
        standing.update(type for type in tally if _well_supported(type, tally))
        leader = min(
            (name for name in names if not standing or name.type in standing),
            key=lambda n: (n.type == _CATCH_ALL, -tally[n.type], -naming.counts[n], n),
        )
        for name in names:
            if name.type != leader.type and name.type not in standing:
                why = f"a stray guess of {name.type}; the corpus reads it as {leader.type}"
                reasons = (Reason("type vote", why),)
                joins += (Join(name.within(d), leader, Rule.TYPE, reasons) for d in documents[name])
    return joins


def _well_supported(type: str, tally: dict[str, int]) -> bool:
    needed = max(SECOND_READING_DOCUMENTS, SECOND_READING_SHARE * sum(tally.values()))
    return type != _CATCH_ALL and tally[type] >= needed
