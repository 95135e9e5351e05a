"""The short forms that no rule settles, weighed by boosted trees."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from sameas.extract.links.candidates import GLOSSES, LinkCandidate, find_candidates
from sameas.extract.links.features import features_of
from sameas.extract.links.local_names import LocalName, are_alike
from sameas.extract.links.rules import LinkProposal
from sameas.matching.names.wordlists import VAGUE_TYPES

if TYPE_CHECKING:
    from sameas.matching.names.trees import Forest

WEIGHTS = Path(__file__).with_name("weights.json")
SURE = 0.7
_SURE_WITHOUT_A_TYPE = 0.85
"""A town and its club, or a firm and its product, are then hard to tell apart."""
_RIVAL = 0.4


def by_weight(
    names: Sequence[LocalName], text: str, settled: Container[int]
) -> Iterator[LinkProposal]:
    """The likeliest reading of each short form, if it is sure and no other comes near."""
    candidates = [it for it in find_candidates(names, text) if it.short.at not in settled]
    readings: dict[int, list[tuple[float, LinkCandidate]]] = {}
    for chance, candidate in zip(_chances(candidates, text), candidates, strict=True):
        if chance >= _RIVAL:
            readings.setdefault(candidate.short.at, []).append((chance, candidate))
    for its in readings.values():
        chance, best = max(its, key=lambda reading: reading[0])
        sure = _SURE_WITHOUT_A_TYPE if best.short.type in VAGUE_TYPES else SURE
        if chance >= sure and all(are_alike(best.full, other.full) for _, other in its):
            yield LinkProposal(best.short, [best.full], _reason(best))


def _reason(candidate: LinkCandidate) -> str:
    if candidate.gaps & GLOSSES:
        return "this document gives it as another name for it"
    return f"{'part' if candidate.places else 'letters'} of one name, as this document shortens it"


def _chances(candidates: Sequence[LinkCandidate], text: str) -> list[float]:
    if not candidates:
        return []
    import numpy as np  # It takes longer to import than most commands take to run.

    rows = features_of(candidates, text)
    columns = {feature: np.array([row[feature] for row in rows]) for feature in rows[0]}
    return (1 / (1 + np.exp(-_forest().log_odds(columns)))).tolist()


@cache
def _forest() -> "Forest":
    from sameas.matching.names.trees import Ensemble, Forest

    return Forest(msgspec.json.decode(WEIGHTS.read_bytes(), type=Ensemble))
