"""When a pair is sure enough to join unasked."""

from sameas.matching.names.arrays import Flags, Floats
from sameas.matching.names.features import Pairs

SURE = 0.8
DOUBTFUL = 0.05


def are_sure(pairs: Pairs, scores: Floats) -> Flags:
    return scores >= SURE
