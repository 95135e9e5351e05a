"""What the answers so far say about the scores."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from sameas.ledger.entries import Same
from sameas.matching.learning.answers import replies_in
from sameas.pipeline.run import run
from sameas.store.database import Database
from sameas.store.history import latest_version
from sameas.store.ledger import load_answers

ENOUGH_ANSWERS = 20
WORTH_ASKING = 0.25
"""The rate of yes from which a band of cosines repays a reviewer."""
_ENOUGH_IN_A_BAND = 5
_SCORE_EDGES = (0, 0.2, 0.4, 0.6, 0.8, 1)
_COSINE_EDGES = (-1, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1)


class Band(Struct, frozen=True):
    low: float
    high: float
    answers: int
    yes: int
    rate: float


class Calibration(Struct, frozen=True):
    answers: int
    by_score: list[Band]
    by_cosine: list[Band]
    floor: float
    recommended_floor: float | None
    advice: str


def calibrate(store: Database, *, apply: bool = False) -> Calibration:
    """The rate of yes by score and by cosine. `apply` keeps the recommended floor in the store."""
    with store.writing() if apply and store.exists() else store.reading() as tx:
        settings = latest_version(tx).settings
        replies = replies_in(load_answers(tx))
        answers = [(line.asked, isinstance(line, Same)) for line in replies if line.asked]
        by_score = _bands(((asked.score, yes) for asked, yes in answers), _SCORE_EDGES)
        by_cosine = _bands(((asked.cosine, yes) for asked, yes in answers), _COSINE_EDGES)
        floor, advice = _recommend(by_cosine)
        if apply and floor is not None:
            settings = run(tx, replace(settings, floor=floor), {})[0].settings
    return Calibration(len(answers), by_score, by_cosine, settings.floor, floor, advice)


def _bands(answers: Iterable[tuple[float | None, bool]], edges: Sequence[float]) -> list[Band]:
    scored = [(min(score, 0.9999), yes) for score, yes in answers if score is not None]
    bands: list[Band] = []
    for low, high in pairwise(edges):
        if within := [yes for score, yes in scored if low <= score < high]:
            bands.append(
                Band(low, high, len(within), sum(within), round(sum(within) / len(within), 3))
            )
    return bands[::-1]


def _recommend(bands: Sequence[Band]) -> tuple[float | None, str]:
    """Go down from the highest band for as long as each is worth asking about."""
    answers = sum(band.answers for band in bands)
    telling = [band for band in bands if band.answers >= _ENOUGH_IN_A_BAND and band.low > 0]
    if answers < ENOUGH_ANSWERS or not telling:
        return None, (
            f"There are too few answers to recommend a floor: {answers} with a cosine. It takes "
            f"{ENOUGH_ANSWERS}, and {_ENOUGH_IN_A_BAND} in one band."
        )
    floor = min(telling[0].high, 0.99)
    for band in telling:
        if band.rate < WORTH_ASKING:
            return floor, f"From {band.low} to {band.high}, under {WORTH_ASKING:.0%} were a yes."
        floor = band.low
    return floor, f"Each band down to {floor} had at least {WORTH_ASKING:.0%} yes."
