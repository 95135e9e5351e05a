"""`decide(evidence, ledger) -> new pins`: for a whole corpus, or for a change's neighbourhood."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest

from msgspec.structs import replace

from sameas.core.evidence import Corpus, Evidence, Name
from sameas.core.packed import part_of, without_lone_names
from sameas.core.settings import Policy
from sameas.ledger.entries import Alternations, Endings, Founding, Join, Pin
from sameas.ledger.naming import name_mentions
from sameas.ledger.state import Ledger, Pins
from sameas.matching.index import Index
from sameas.matching.matcher import Match
from sameas.matching.names.endings import find_alternations
from sameas.matching.pins import changed_pins, prefer_oldest
from sameas.matching.resolver import Nearby, extend
from sameas.matching.retyped_names import guesser_of, is_guessed_afresh
from sameas.matching.usage import is_prose

_SETTLED = 8192
"""Until there are this many names, endings are learned again whenever their number doubles."""
_FEWEST = 16
"""From this many names on, the ledger has a line of endings, even if that says there are none."""


@dataclass(frozen=True)
class Decision:
    pins: Pins
    """The pins to build the graph from."""
    new: list[Pin | Endings]
    """The lines to add to the ledger."""
    retired: list[Founding]
    """The entities that a regrouping, now or earlier, has taken into others."""
    index: Index
    doubts: list[Match]
    """If asked for, what is left open that a judge has not answered yet, likeliest first."""


def decide(
    corpus: Corpus,
    ledger: Ledger,
    policy: Policy,
    weights: str = "",
    *,
    doubts: bool = False,
    reasons: bool = True,
) -> Decision:
    old = ledger.pins if policy is Policy.PINNED else {}
    prose = _those_that(is_prose, corpus)
    arriving = set[Name]().union(*_arriving(prose, old, ledger).values())
    pinned = sum(not name.scope for name in old)
    alternations, learned = ledger.alternations if old else (), list[Endings]()
    if _may_change_endings(arriving, pinned, ledger):
        alternations = find_alternations(n for its in prose.values() for n in its.names())
        learned = _line_of_endings(alternations, arriving, pinned, ledger)
    index = Index.of(corpus, old, alternations, weights)
    pins, open_pairs = extend(old, corpus, ledger, index, doubts=doubts, reasons=reasons)
    match policy:
        case Policy.PINNED:
            pins, new = _with_new_guesser_marked(pins, corpus, ledger)
        case Policy.PREFERRED:
            pins = prefer_oldest(pins, ledger.foundings)
            new = changed_pins(pins, ledger.pins)
        case Policy.FRESH:
            return Decision(pins, [], [], index, open_pairs)
    retired = [old for name, old in ledger.foundings.items() if isinstance(pins.get(name), Join)]
    return Decision(pins, [*learned, *new], retired, index, open_pairs)


def decide_nearby(
    corpus: Corpus,
    ledger: Ledger,
    index: Index,
    nearby: Nearby,
    pinned: int,
    names_in_prose: Callable[[], Iterable[Name]],
    *,
    doubts: bool,
) -> Decision | None:
    """The new pins of `decide` under the pinned policy, from a neighbourhood alone.

    `pinned` counts the store's names that have no scope. None is for a change on which the whole
    corpus has a bearing: new rows of a table, whose model is fitted to all of them, new guesses
    at known names' types, or new endings. `names_in_prose` gives those of the whole store, and is
    called only when the endings are due to be learned again.
    """
    arriving = _arriving(corpus, ledger.pins, ledger)
    prose = {name for id, names in arriving.items() if is_prose(corpus[id]) for name in names}
    found = [corpus[id] for id in arriving]
    if any(e.record or (pinned and is_guessed_afresh(e, ledger.guesser)) for e in found):
        return None
    learned: list[Endings] = []
    if prose and _may_change_endings(prose, pinned, ledger):
        if find_alternations(names_in_prose()) != ledger.alternations:
            return None
        learned = _line_of_endings(ledger.alternations, prose, pinned, ledger)
    pins, open_pairs = extend(ledger.pins, corpus, ledger, index, nearby, doubts=doubts)
    pins, new = _with_new_guesser_marked(pins, corpus, ledger)
    return Decision(pins, [*learned, *new], [], index, open_pairs)


def _those_that(test: Callable[[Evidence], bool], corpus: Corpus) -> Corpus:
    """The documents that pass a test which no lone name does."""
    return part_of(corpus, (id for id, e in without_lone_names(corpus).items() if test(e)))


def _arriving(corpus: Corpus, old: Pins, ledger: Ledger) -> dict[str, set[Name]]:
    """The names that have no pin yet, for each document that has any."""
    naming = name_mentions(corpus, old, ledger)
    return {
        document: new
        for document, names in naming.by_document.items()
        if (new := {n for n in names if not (n in old or n in naming.links)})
    }


def _may_change_endings(new: set[Name], pinned: int, ledger: Ledger) -> bool:
    doubles = pinned < _SETTLED and pinned.bit_length() < (pinned + len(new)).bit_length()
    is_due = doubles or _lacks_endings(ledger, pinned + len(new))
    return is_due or (not ledger.alternations and bool(find_alternations(new)))


def _line_of_endings(
    alternations: Alternations, arriving: set[Name], pinned: int, ledger: Ledger
) -> list[Endings]:
    is_first = arriving and _lacks_endings(ledger, pinned + len(arriving))
    return [Endings(alternations)] if is_first or alternations != ledger.alternations else []


def _lacks_endings(ledger: Ledger, names: int) -> bool:
    """A ledger of format 0.1.0 has no such line, however much its names inflect."""
    return not ledger.has_endings and names >= _FEWEST


def _added(pins: Pins, old: Pins) -> list[Pin]:
    return [pin for pin, was in zip_longest(pins.values(), old.values()) if pin is not was]


def _with_new_guesser_marked(pins: Pins, corpus: Corpus, ledger: Ledger) -> tuple[Pins, list[Pin]]:
    """All the pins, and the new ones. The last founding says so if another extractor guessed."""
    new = _added(pins, ledger.pins)
    last = next((pin for pin in reversed(new) if isinstance(pin, Founding)), None)
    others = _those_that(lambda evidence: evidence.guesser not in ("", ledger.guesser), corpus)
    guesser = guesser_of(part_of(others, _arriving(others, ledger.pins, ledger)))
    if last and guesser:
        pins = {**pins, last.name: replace(last, guesser=guesser)}
        new = [pins[pin.name] for pin in new]
    return pins, new
