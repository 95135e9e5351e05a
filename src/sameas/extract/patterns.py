"""The schema's pattern notation, compiled to regular expressions over words.

A stretch of text is matched in the form that `wording` gives it.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import msgspec

from sameas.errors import SameasError
from sameas.evidence import UNTYPED
from sameas.extract.english import ENGLISH
from sameas.extract.prose import TOKEN
from sameas.schema import RelationType, Schema

NAME = "<name>"
"""The word that stands for a third name between the two that a pattern joins."""

_SLOT = r"\{(source|target)(?::(\w+))?\}"
_SHAPE = re.compile(rf"\s*{_SLOT}([^{{}}]+){_SLOT}([^{{}}]*)")
_SYMBOL = re.compile(r"\.\.\.|\$\w+|[()\[\]|]|[^\s()\[\]|]+")
_OPERATORS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|"}
_ARTICLE = f"(?:(?:{'|'.join(sorted(ENGLISH.articles))}) )?"
# ", a maker of tools," or ", which", and then "has".
_AFTER_SUBJECT = r"(?:, (?:an?|the|which|who|\d+) (?:[^ ,;:] ?)*?, |(?:, )?(?:which|who|that) )?"
_PERFECT = "(?:(?:has|have|had) )?"
_GRAMMAR_MARK = "\x01"
_DESCRIBING_WORDS = rf"(?:(?:[\w<][^ {_GRAMMAR_MARK}]*|-) ){{0,4}}?"


def wording(words: Iterable[str]) -> str:
    """Write lower-case words as patterns read them: a space after each, and no idle adverbs."""
    return "".join(
        word + (_GRAMMAR_MARK if ENGLISH.is_grammar(word) or word in ENGLISH.bygones else "") + " "
        for word in words
        if word not in ENGLISH.adverbs
    )


@dataclass(frozen=True, slots=True)
class Slot:
    """The types of name that may stand at one end of a pattern; none means any."""

    types: frozenset[str]

    def admits(self, kind: str) -> bool:
        return not self.types or kind in self.types


@dataclass(frozen=True, slots=True)
class Pattern:
    relation: str
    first: Slot
    second: Slot
    source_is_first: bool
    between: re.Pattern[str]
    after: re.Pattern[str] | None
    is_clause: bool
    joins_terms: bool
    cues: frozenset[str]
    """The pattern's own telling words, to find the places where it is worth trying."""


def compile_patterns(schema: Schema) -> tuple[Pattern, ...]:
    return _compile_encoded(msgspec.json.encode(schema))


@lru_cache(maxsize=8)
def _compile_encoded(encoded: bytes) -> tuple[Pattern, ...]:
    """A schema holds dicts, so its encoding is what the cache is keyed by."""
    schema = msgspec.json.decode(encoded, type=Schema)
    patterns: list[Pattern] = []
    for name, relation in schema.relations.items():
        for source in (*relation.clauses, *relation.phrases):
            try:
                patterns.append(_compile(source, name, relation, schema))
            except (ValueError, re.error) as error:
                raise SameasError(
                    f"The pattern {source!r} of {name} is not valid: {error}. "
                    "Correct it in the schema."
                ) from None
    return tuple(patterns)


def _compile(source: str, name: str, relation: RelationType, schema: Schema) -> Pattern:
    shape = _SHAPE.fullmatch(source)
    if shape is None or shape[1] == shape[4]:
        raise ValueError("it must begin with {source} or {target}, and have the other later")
    first, first_type, between, second, second_type, after = shape.groups()

    def slot(role: str, required: str | None) -> Slot:
        listed = relation.source if role == "source" else relation.target
        types = [required] if required else listed
        if unknown := sorted(set(types) - schema.types.keys()):
            raise ValueError(f"there is no entity type {unknown[0]!r}")
        return Slot(frozenset([*types, UNTYPED] if types and not required else types))

    is_clause = source in relation.clauses
    lead = _marked(_AFTER_SUBJECT + _PERFECT) if is_clause else ""
    expression = _translate(between, schema.words)
    return Pattern(
        relation=name,
        first=slot(first, first_type),
        second=slot(second, second_type),
        source_is_first=first == "source",
        between=re.compile(f"{lead}(?:{expression}){_marked(_ARTICLE)}"),
        after=re.compile(_translate(after, schema.words)) if after.strip() else None,
        is_clause=is_clause,
        joins_terms=is_clause and relation.terms,
        cues=frozenset(re.findall(r"\w[\w-]*", expression.replace("\\", ""))) - ENGLISH.grammar,
    )


def _marked(expression: str) -> str:
    return expression.replace(") ", f"){_GRAMMAR_MARK}? ")


def _translate(
    notation: str, lists: Mapping[str, tuple[str, ...]], within: tuple[str, ...] = ()
) -> str:
    parts: list[str] = []
    for symbol in _SYMBOL.findall(notation):
        if symbol in _OPERATORS:
            parts.append(_OPERATORS[symbol])
        elif symbol == "...":
            parts.append(_DESCRIBING_WORDS)
        elif symbol.startswith("$") and len(symbol) > 1:
            if symbol in within:
                raise ValueError(f"{symbol} refers to itself")
            if symbol[1:] not in lists:
                raise ValueError(f"there is no list {symbol[1:]!r} under [words]")
            choices = "|".join(lists[symbol[1:]])
            parts.append(f"(?:{_translate(choices, lists, (*within, symbol))})")
        else:
            words = TOKEN.findall(symbol.lower().replace("’", "'"))
            parts.append(re.escape(wording(words)))
    return "".join(parts)
