"""Questions about entities of different sources: two tables' rows, or a name and a row."""

from collections import Counter
from collections.abc import Iterator, Mapping

from sameas.core.evidence import Corpus, Name
from sameas.ledger.entries import Join
from sameas.ledger.naming import name_mentions
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.matching.across.names import RowsByCore, is_bare_row, with_rows
from sameas.matching.across.namesakes import Pairing
from sameas.matching.across.rows import ComparedTables
from sameas.matching.learning.pairs import terms_of
from sameas.matching.questions.candidates import Candidate, benefit
from sameas.matching.questions.summaries import Summary
from sameas.matching.records import find_tables

_MOST_REASONS = 3


def between_tables(corpus: Corpus, pins: Pins) -> Iterator[Candidate]:
    """They take the entities as the pins alone have them, so that no verdict outdates them."""
    tables = ComparedTables(find_tables(corpus, name_mentions(corpus, pins, Ledger())))
    if len(tables.tables) < 2:
        return
    handle, rows = Overlay(pins, Ledger()).groups.handle, tables.table_of
    sizes = Counter(map(handle, rows))
    scored = (pairing for its in tables.by_columns(rows, handle) for pairing in its)
    best: dict[frozenset[Name], Pairing] = {}
    for pairing in sorted(
        (*scored, *tables.by_name(rows, handle)), key=lambda p: (-p.score, p[:2])
    ):
        best.setdefault(frozenset(map(handle, pairing[:2])), pairing)
    for ends, pairing in best.items():
        yield _candidate(pairing, min(sizes[end] for end in ends))


def between_names_and_rows(
    summaries: Mapping[int, Summary], rows: RowsByCore, pins: Pins
) -> Iterator[tuple[int, Candidate]]:
    """`pins` lead from each of the names and rows to its entity's first name."""

    def first_name(name: Name) -> Name:
        while isinstance(pin := pins.get(name), Join):
            name = pin.through
        return name

    bare = {name for name, pin in pins.items() if name.scope and is_bare_row(pin)}
    for id, summary in summaries.items():
        best: dict[Name, Pairing] = {}
        for pairing in with_rows(summary.names, rows, first_name, bare):
            if first_name(pairing.left) != first_name(pairing.right):
                best.setdefault(first_name(pairing.right), pairing)
        yield from ((id, _candidate(pairing, 1)) for pairing in best.values())


def _candidate(pairing: Pairing, fewest_mentions: int) -> Candidate:
    left, right, score = pairing.left, pairing.right, pairing.score
    specific = (reason for reason in pairing.reasons if reason.is_specific)
    chief = sorted(specific, key=lambda reason: -abs(reason.weight or 0))[:_MOST_REASONS]
    reasons = [f"{'against' if (r.weight or 0) < 0 else 'for'}: {r.why}" for r in chief]
    reasons += [f"not joined: {pairing.doubt}"] if pairing.doubt else []
    priority = round(score * benefit(1, 1, fewest_mentions), 6)
    asked = left, right, round(score, 3), tuple(reasons)
    compared, terms = ((left,), (right,)), terms_of(pairing.reasons)
    return Candidate(
        *asked, priority=priority, compared=compared, terms=terms, joinable=not pairing.doubt
    )
