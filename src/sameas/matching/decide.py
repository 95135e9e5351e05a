"""`decide(evidence, ledger) -> new pins`, under each policy."""

from typing import NamedTuple

from sameas.evidence import Corpus
from sameas.ledger.entries import Founding, Join, Pin
from sameas.ledger.state import Ledger, Pins
from sameas.matching.extending import extend
from sameas.matching.matcher import Match
from sameas.matching.pinning import changed_pins, prefer_oldest
from sameas.settings import Policy


class Decision(NamedTuple):
    pins: Pins
    """The pins to build the graph from."""
    new: list[Pin]
    """The pins to add to the ledger."""
    retired: list[Founding]
    """The entities that a regrouping, now or earlier, has taken into others."""


def decide(corpus: Corpus, ledger: Ledger, policy: Policy) -> Decision:
    pins = extend(_kept(ledger, policy), corpus, ledger).pins
    match policy:
        case Policy.PINNED:
            new = list(pins.values())[len(ledger.pins) :]
        case Policy.PREFERRED:
            pins = prefer_oldest(pins, ledger.foundings)
            new = changed_pins(pins, ledger.pins)
        case Policy.FRESH:
            return Decision(pins, [], [])
    retired = [old for name, old in ledger.foundings.items() if isinstance(pins.get(name), Join)]
    return Decision(pins, new, retired)


def doubtful_pairs(corpus: Corpus, ledger: Ledger, policy: Policy) -> list[Match]:
    """What `decide` would leave open, and a judge has not answered yet, likeliest first."""
    return extend(_kept(ledger, policy), corpus, ledger, doubts=True).doubts


def _kept(ledger: Ledger, policy: Policy) -> Pins:
    return ledger.pins if policy is Policy.PINNED else {}
