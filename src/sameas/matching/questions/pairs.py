"""Whether two entities that share a block are worth a question, and how good a one."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from math import log, sqrt

from sameas.matching.anchors import LINKED
from sameas.matching.names.acronyms import is_acronym
from sameas.matching.names.code_names import is_code, is_slug
from sameas.matching.names.parts import take_apart
from sameas.matching.names.vetoes import caution, veto
from sameas.matching.names.wordlists import PERSON
from sameas.matching.questions.blocking import NEAR_MEANING, Block, BlockKey
from sameas.matching.questions.candidates import Candidate, benefit
from sameas.matching.questions.chance import chance
from sameas.matching.questions.resemblance import Resemblance, resemblance
from sameas.matching.questions.summaries import Summary
from sameas.matching.questions.surroundings import stem

_RARE = 6
"""A word or a linked page is rare if at most this many entities have it."""
_LIKE_COMPANY = 0.1
_LIKE_MEANING = 0.6
_MOST_COMPARED = 5
_LONGEST_INFLECTION = 2
_TECHNOLOGY = "technology"


class EntityPair:
    """`shared` gives the size of each block that holds both."""

    def __init__(
        self, one: Summary, other: Summary, shared: Mapping[BlockKey, int], cosine: float | None
    ) -> None:
        self.left, self.right = sorted((one, other), key=lambda s: (-s.mentions, s.first_name))
        self._names = self.left.names[:_MOST_COMPARED], self.right.names[:_MOST_COMPARED]
        self._shared, self._cosine = shared, cosine
        self._meaning = _LIKE_MEANING if cosine is None else cosine
        self._equal_keys = any(kind is Block.KEY for kind, _ in shared)
        self._types_differ = len({one.type, other.type} - {""}) > 1

    def is_worth_asking(self, floor: float) -> bool:
        return any(self._reasons(floor)) and not any(veto(a, b) for a, b in product(*self._names))

    def candidate(self, floor: float) -> Candidate:
        left, right, features = self.left, self.right, self.features()
        score = chance(features)
        spellings = (len({name.spelling for name in side.names}) for side in (left, right))
        priority = round(score * benefit(*spellings, fewest_mentions=right.mentions), 6)
        asked = left.first_name, right.first_name, round(score, 3), tuple(self._reasons(floor))
        terms = tuple((f, round(float(v), 3)) for f, v in features.items() if v and f != "prior")
        return Candidate(
            *asked, self._cosine, False, priority, self._names, terms, self._may_join()
        )

    def features(self) -> dict[str, float]:
        unequal, appended = not self._equal_keys, self._resemblance.appended
        # An organisation's name may lose its end, but a word after a tool's mostly names a part.
        technical = unequal and _TECHNOLOGY in (self.left.type, self.right.type)
        inflects = 0 < appended <= _LONGEST_INFLECTION and self._resemblance.covered == 1
        has_code = any(
            is_code(names[0].spelling) or is_slug(names[0].spelling) for names in self._names
        )
        return {
            "prior": 1,
            "equal keys": self._equal_keys,
            "types differ": self._types_differ * unequal,
            "meaning": (self._meaning - _LIKE_MEANING) * unequal,
            "words": self._resemblance.covered * unequal,
            "acronym": self._resemblance.abbreviates,
            "rivals": log(min(self._shared.values()) - 1),
            "a sentence names both": self._overlap("sentences") > 0,
            "neighbours": sqrt(self._overlap("neighbours")),
            "context": sqrt(self._overlap("context")),
            "a technology": technical,
            "a technology, inflected": technical and inflects,
            "a technology, with more after it": technical and appended > 0 and not inflects,
            "a name of code": technical and has_code and not inflects,
        }

    def _may_join(self) -> bool:
        """Meaning alone joins nothing, and a declared type or a caution yields only to a person."""
        alike = self._equal_keys or self._resemblance.covered or self._resemblance.abbreviates
        seen = (found for side in (self.left, self.right) for found in side.surroundings.values())
        blocked = self._types_differ and not any(found.guessed_type for found in seen)
        return bool(alike) and not (blocked or any(caution(*two) for two in product(*self._names)))

    def _reasons(self, floor: float) -> Iterator[str]:
        if self._equal_keys:
            a, b = (side.type or "untyped" for side in (self.left, self.right))
            yield "one name for two entities" if a == b else f"one name, as {a} and as {b}"
            return
        if self._rarest(Block.LINK):
            yield LINKED
        if self._cosine is not None and self._cosine >= floor:
            yield f"close in meaning (cosine {self._cosine:.2f})"
        if self._share_only_initials() or (self._types_differ and not self._is_mistyped()):
            return
        if close := self._resemblance.is_close:
            yield "they are spelled alike"
        elif NEAR_MEANING <= self._meaning < floor and self._resemblance.covered:
            yield f"they share a word, and are related in meaning (cosine {self._meaning:.2f})"
        if word := self._rarest(Block.WORD):
            beside, among = (self._overlap(x) >= _LIKE_COMPANY for x in ("neighbours", "context"))
            if close or beside or among or (self._cosine or 0) >= _LIKE_MEANING:
                yield f'both have the rare word "{self._written(word)}"'
            if beside:
                yield "they are mentioned beside the same entities"
            if among:
                yield "the sentences around them are alike"

    @cached_property
    def _resemblance(self) -> Resemblance:
        return max(resemblance(a, b) for a, b in product(*self._names))

    def _overlap(self, kind: str) -> float:
        """The cosine of two sets."""
        ours, theirs = self.left.company[kind], self.right.company[kind]
        return len(ours & theirs) / sqrt(len(ours) * len(theirs) or 1)

    def _rarest(self, wanted: Block) -> str:
        of_kind = ((size, text) for (kind, text), size in self._shared.items() if kind is wanted)
        size, text = min(of_kind, default=(0, ""))
        return text if size <= _RARE else ""

    def _written(self, stemmed: str) -> str:
        words = (w for n in self.left.names for w in take_apart(n.spelling, n.type).core)
        return next((word for word in words if stem(word) == stemmed), stemmed)

    def _share_only_initials(self) -> bool:
        has_acronym = any(is_acronym(name.spelling) for side in self._names for name in side)
        return not has_acronym and all(kind is Block.ACRONYM for kind, _ in self._shared)

    def _is_mistyped(self) -> bool:
        """A model often takes a lone surname for a company or a place."""
        short, full = sorted((self.left, self.right), key=lambda side: side.type == PERSON)
        guessed = any(found.guessed_type for found in short.surroundings.values())
        surname = full.names[0].spelling.endswith(f" {short.names[0].spelling}")
        return full.type == PERSON and guessed and surname
