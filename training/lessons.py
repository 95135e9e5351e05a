"""What is trained on in each epoch: the passages, varied afresh, and written examples."""

from collections.abc import Callable
from functools import reduce
from random import Random

from msgspec.structs import replace

from training.names import Names
from training.passages import Entity, Passage, Statement
from training.places import places_in
from training.recipes import Recipe
from training.templates import fill, read_templates

_RENAMED = 0.25
"""The share of entities that get another name, so that the context has to be read."""
_WITH_AN_EXAMPLE = 0.12
_WRITTEN_PASSAGES = 900
_IN_CAPITALS = 0.02
_KEPT_WITHOUT_RELATIONS = 0.6
"""Such passages teach less for their time."""


class Lessons:
    def __init__(self, passages: list[Passage], recipe: Recipe) -> None:
        self._recipe = recipe
        self._passages = passages
        self._names = Names(passages)
        self._templates = {
            "technical": read_templates("technical"),
            "news": read_templates("general"),
            "wikipedia": read_templates("general"),
        }

    def __call__(self, random: Random) -> list[Passage]:
        lessons = []
        for passage in self._passages:
            kept = self._recipe.share * (1 if passage.relations else _KEPT_WITHOUT_RELATIONS)
            if random.random() < kept:
                parts = [self._renamed(passage, random)]
                if random.random() < _WITH_AN_EXAMPLE:
                    parts.insert(random.randrange(2), self._written(passage.genre, random))
                lessons.append(_joined(parts, random))
        for _ in range(round(_WRITTEN_PASSAGES * self._recipe.share)):
            genre = random.choice(["technical", "technical", "news"])
            parts = [self._written(genre, random) for _ in range(random.randint(1, 4))]
            lessons.append(_joined(parts, random))
        lessons = [self._recased(passage, random) for passage in lessons]
        if self._recipe.foreign_passages:
            foreign = read_templates("languages")
            for _ in range(self._recipe.foreign_passages):
                first = random.randrange(len(foreign))
                neighbours = foreign[first : first + random.randint(1, 3)]
                lessons.append(_joined([fill(t, self._names, random) for t in neighbours], random))
        return lessons

    def _written(self, genre: str, random: Random) -> Passage:
        return fill(random.choice(self._templates[genre]), self._names, random)

    def _recased(self, passage: Passage, random: Random) -> Passage:
        if random.random() < _IN_CAPITALS:
            return _respelled(passage, str.upper)
        if random.random() < self._recipe.in_lower_case:
            return _respelled(passage, str.lower)
        if random.random() < self._recipe.with_capital_nouns:
            return _respelled(passage, self._names.with_capital_nouns)
        return passage

    def _renamed(self, passage: Passage, random: Random) -> Passage:
        entities, text = list(passage.entities), passage.text
        for number, entity in enumerate(entities):
            # A lower-case term is known as a name by its words, so it stays.
            is_proper = len(entity.names) == 1 and not entity.names[0].islower()
            if is_proper and random.random() < _RENAMED:
                if entity.type == "technology":
                    name = self._names.technology(random)
                else:
                    name = self._names.known(entity.type, random, passage.genre)
                if name.lower() not in text.lower():
                    entities[number] = Entity((name,), entity.type)
        for start, end, number, _ in reversed(places_in(passage)):
            if entities[number] != passage.entities[number]:
                text = text[:start] + entities[number].names[0] + text[end:]
        return replace(passage, text=text, entities=tuple(entities))


def _joined(parts: list[Passage], random: Random) -> Passage:
    def join(first: Passage, second: Passage) -> Passage:
        for one, other in ((first, second), (second, first)):
            if any(name in other.text for entity in one.entities for name in entity.names):
                return max(first, second, key=lambda passage: len(passage.text))
        shift = len(first.entities)
        moved = (Statement(r.source + shift, r.type, r.target + shift) for r in second.relations)
        runs_on = first.text.endswith(".") and second.text[0] != "#" and random.random() < 0.5
        text = first.text + (" " if runs_on else "\n\n") + second.text
        return Passage(text, first.entities + second.entities, (*first.relations, *moved))

    return reduce(join, parts)


def _respelled(passage: Passage, respell: Callable[[str], str]) -> Passage:
    entities = (Entity(tuple(map(respell, e.names)), e.type) for e in passage.entities)
    return replace(passage, text=respell(passage.text), entities=tuple(entities))
