"""A majority vote of the corpus on the types that a model guessed."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf

from sameas.core.evidence import Corpus, Name
from sameas.core.packed import without_lone_names
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.matching.keys import key
from sameas.matching.usage import Topic, Usage, has_a_vote, term

# A second reading stands if this many documents give it, and they are this share of all.
SECOND_READING_DOCUMENTS = 2
SECOND_READING_SHARE = 0.25
# Two things keep different company. Two readings with this much of it in common are one thing.
SAME_COMPANY_NAMES = 3
SAME_COMPANY_SHARE = 0.15
# A model says this when none of its labels fits, so it is no reading of its own.
_CATCH_ALL = "other"


def absorb_stray_guesses(
    corpus: Corpus, naming: Naming, fixed: Iterable[Name], usage: Usage
) -> list[Join]:
    """Join each stray guess to the leading reading of its key. `fixed` names are never stray.

    The join holds in the guess's own document only, so the reading can still become an entity
    once more documents support it.
    """
    if not any(evidence.guessed_types for evidence in without_lone_names(corpus).values()):
        return []
    documents: defaultdict[Name, list[str]] = defaultdict(list)
    settled = {name for name in fixed if name.type and not name.scope}
    for document, names in naming.by_document.items():
        for name in (name for name in set(names) if has_a_vote(name) and not name.scope):
            if corpus[document].guessed_types:
                documents[name].append(document)
            else:
                settled.add(name)

    guessed_keys = {key(name.spelling) for name in documents.keys() - settled}
    rivals: defaultdict[str, list[Name]] = defaultdict(list)
    for name in sorted(settled | documents.keys()) if guessed_keys else ():
        if key(name.spelling) in guessed_keys:
            rivals[key(name.spelling)].append(name)

    joins: list[Join] = []
    contested = {its: names for its, names in rivals.items() if len({n.type for n in names}) > 1}
    for shared_key, uses in usage.of(Topic.GUESSED, contested).items():
        names = contested[shared_key]
        votes = {name.type: {u.document for u in uses if u.value == name.type} for name in names}
        counts = {name: inf if name in settled else naming.counts[name] for name in names}
        names.sort(key=lambda n: (n.type == _CATCH_ALL, -len(votes[n.type]), -counts[n], n))
        standing = {name.type for name in names if name in settled} or {names[0].type}
        leader = next(name for name in names if name.type in standing)
        standing.update(
            type for type in votes.keys() - standing if _is_own_reading(type, leader, votes, usage)
        )
        for name in names:
            if name.type not in standing:
                why = f"a stray guess of {name.type}; the corpus reads it as {leader.type}"
                reasons = (Reason("type vote", why),)
                scopes = (corpus[document].scope_as(document) for document in documents[name])
                joins += (Join(name.within(scope), leader, Rule.TYPE, reasons) for scope in scopes)
    return joins


def _is_own_reading(type: str, leader: Name, votes: dict[str, set[int]], usage: Usage) -> bool:
    needed = max(SECOND_READING_DOCUMENTS, SECOND_READING_SHARE * sum(map(len, votes.values())))
    if type == _CATCH_ALL or len(votes[type]) < needed:
        return False
    own = {term(Topic.GUESSED, key(leader.spelling))}
    ours, theirs = (
        usage.subjects_in(Topic.GUESSED, votes[each]) - own for each in (type, leader.type)
    )
    enough = max(SAME_COMPANY_NAMES, SAME_COMPANY_SHARE * min(len(ours), len(theirs)))
    return len(ours & theirs) < enough
