"""The existing entities that a correction joins."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from statistics import fmean

from sameas.core.evidence import Name
from sameas.ledger.entries import Apart, Inferred, Reason, Rename, Retype, Same, Signature
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.matching.clustering import Clustering, Traits
from sameas.matching.judge_answers import pair
from sameas.matching.learning.answers import replies_in
from sameas.matching.learning.pairs import Corrector, subject_of
from sameas.matching.learning.ranking import pair_of
from sameas.matching.names.vetoes import veto
from sameas.matching.questions.candidates import Candidate

_LEAST_MEAN_CHANCE = 0.5


def infer_joins(
    candidates: Iterable[Candidate],
    models: Mapping[str, Corrector],
    pins: Pins,
    ledger: Ledger,
    exclusive: Mapping[Name, str],
    signed: Signature,
) -> Iterator[Inferred]:
    """Join the surest pairs first, by average linkage, and never against an answer.

    `exclusive` has each row's value in the column within which no row has a duplicate.
    """
    overlay = Overlay(pins, ledger)
    groups = overlay.groups
    for left, right in _denied(ledger):
        groups.hold_apart(Apart(left, right, signed))
    scored = [
        (model.chance(seen), seen, candidate, model)
        for candidate in candidates
        if (model := models.get(subject_of(candidate.left, candidate.right)))
        and not (candidate.joined or overlay.ignores(candidate.left))
        and not overlay.ignores(candidate.right)
        for seen in [pair_of(candidate)]
    ]
    scored.sort(key=lambda item: (-item[0], item[1].left, item[1].right))
    linkage = _Linkage(groups.handle, [(chance, candidate) for chance, _, candidate, _ in scored])
    corrections = [line.name for line in ledger.in_force if isinstance(line, Rename | Retype)]
    clustering = Clustering(groups, _traits(exclusive, {*corrections}))
    chosen = {*corrections, *(same.left for same in ledger.sames)}

    def standing(name: Name) -> tuple[bool, bool]:
        return clustering.traits(name).exists, not chosen.isdisjoint(groups.members(name))

    for chance, seen, candidate, model in scored:
        left, right = candidate.left, candidate.right
        if candidate.joinable and model.is_sure(seen) and linkage.fits(left, right):
            # The name that a person gave or picked survives.
            survivor, other = (right, left) if standing(right) > standing(left) else (left, right)
            if clustering.join(left, right):
                linkage.unite(left, right)
                prior = Reason(
                    "prior", "the chance of a yes before any answer", round(seen.odds, 3)
                )
                reasons = (prior, *model.reasons(seen))
                yield Inferred(survivor, other, round(chance, 4), reasons, signed)


def _denied(ledger: Ledger) -> Iterator[tuple[Name, Name]]:
    """Short of "apart", these hold back no key or score, but a lesson respects them."""
    replies = replies_in(ledger)
    yield from ((r.left, r.right) for r in replies if not isinstance(r, Same | Apart))
    yield from (names for names, answer in ledger.judgements.items() if answer == "different")


def _traits(exclusive: Mapping[Name, str], corrected: set[Name]) -> Callable[[Name], list[Traits]]:
    """Two entities that people have each named or typed cannot both keep that."""

    def of(name: Name) -> list[Traits]:
        values = frozenset([exclusive[name]] if name in exclusive else ())
        return [Traits(exists=name in corrected, exclusive=values)]

    return of


class _Linkage:
    """Which of the entities have been joined, and the chances between them."""

    def __init__(
        self, handle: Callable[[Name], Name], scored: Sequence[tuple[float, Candidate]]
    ) -> None:
        self._entity = {name: handle(name) for _, c in scored for name in (c.left, c.right)}
        self._parts = {entity: [entity] for entity in self._entity.values()}
        self._names: dict[Name, tuple[Name, ...]] = {}
        self._chances: dict[tuple[Name, Name], float] = {}
        for chance, candidate in scored:
            ends = self._entity[candidate.left], self._entity[candidate.right]
            self._chances.setdefault(pair(*ends), chance)
            self._names |= zip(ends, candidate.compared, strict=True)

    def fits(self, left: Name, right: Name) -> bool:
        """Two entities that raise no question count as unlike, so that no third bridges them."""
        across = list(product(*(self._parts[self._entity[name]] for name in (left, right))))
        names = (both for a, b in across for both in product(self._names[a], self._names[b]))
        mean = fmean(self._chances.get(pair(*ends), 0) for ends in across)
        return mean > _LEAST_MEAN_CHANCE and not any(veto(a, b) for a, b in names if not a.scope)

    def unite(self, left: Name, right: Name) -> None:
        parts = [part for name in (left, right) for part in self._parts[self._entity[name]]]
        self._parts |= dict.fromkeys(parts, parts)
