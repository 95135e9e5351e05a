"""A score in words: a prior, and a line for each group of features that moved it."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from sameas.ledger.entries import Reason
from sameas.matching.names.arrays import Column
from sameas.matching.names.features import ABSENT, Pairs
from sameas.matching.names.trees import Forest

_MOST_LINES = 4
_MATTERS = 0.3
_RARE = 6

_Row = Callable[[str], float]
_Wording = Callable[[_Row, float], str]


def explain(pairs: Pairs, forest: Forest, log_odds: Column) -> Iterator[tuple[Reason, ...]]:
    """Reasons that add up to `log_odds`. What the pair alone does not earn is the rivals' doing."""
    groups, columns = list(pairs.groups), pairs.columns
    membership = [[name in pairs.groups[group] for group in groups] for name in forest.features]
    weights = forest.contributions(columns, np.array(membership, np.float64))
    weights = np.column_stack([weights, log_odds - forest.prior - weights.sum(axis=1)])
    groups.append("rivals")
    priors = forest.prior + weights[:, groups.index("kind")]
    weights[:, groups.index("kind")] = 0
    largest = np.argsort(-np.abs(weights), axis=1, kind="stable")[:, :_MOST_LINES]

    rows: Iterator[tuple[float, list[float], list[int], float]] = zip(
        priors.tolist(), weights.tolist(), largest.tolist(), log_odds.tolist(), strict=True
    )
    for at, (prior, its_weights, its_largest, total) in enumerate(rows):
        row = _row(columns, at)
        lines = [Reason("prior", "any two such names that look alike", round(prior, 3))]
        lines += (
            Reason(groups[g], _WORDING[groups[g]](row, weight), round(weight, 3))
            for g in its_largest
            if abs(weight := its_weights[g]) >= _MATTERS
        )
        rest = round(total - sum(line.weight or 0 for line in lines), 3)
        yield (*lines, Reason("other", "smaller effects", rest)) if rest else tuple(lines)


def _row(columns: Mapping[str, Column], at: int) -> _Row:
    return lambda feature: columns[feature].item(at)


def _count(number: float, noun: str) -> str:
    return f"{int(number) or 'no'} {noun}{'' if number == 1 else 's'}"


def _first_of(wordings: dict[str, str], otherwise: str) -> _Wording:
    """Words a group by the first of these features that the pair has."""
    return lambda row, _: next((wordings[f] for f in wordings if row(f) > 0), otherwise)


def _shared_words(row: _Row, _: float) -> str:
    if row("longer covered") == row("shorter covered") == 1:
        return "every word has its counterpart"
    if row("shorter covered") == 1:
        return "every word of the shorter name is in the longer"
    return f"{_count(row('equal words'), 'word')} in common"


def _rarity(row: _Row, weight: float) -> str:
    if not row("shared weight"):
        return "no rare word in common"
    if row("rarest shared word here") > _RARE:
        return f"the shared words are {'not everyday ones' if weight > 0 else 'common here'}"
    return "few other names here have the same words"


def _extra_words(row: _Row, _: float) -> str:
    if row("extra words in shorter") and row("extra words in longer"):
        return "each has words that the other lacks"
    extra = row("extra words in shorter") + row("extra words in longer")
    if extra and min(row("least idle extra in shorter"), row("least idle extra in longer")) > 1:
        return f"one adds {_count(extra, 'word')} of a kind that is often left out"
    return f"one adds {_count(extra, 'word')}" if extra else "neither adds a word"


def _word_order(row: _Row, _: float) -> str:
    if row("words out of order"):
        return "the words are in another order"
    if row("first words"):
        return "they begin and end alike" if row("last words") else "they only begin alike"
    return "they only end alike" if row("last words") else "they begin and end differently"


def _initials(row: _Row, _: float) -> str:
    if row("extra letters in shorter") or row("extra letters in longer"):
        return "an initial has no counterpart"
    fitting = row("initials that fit in shorter") + row("initials that fit in longer")
    return "an initial fits a word" if fitting else "no initial is in doubt"


def _spelling(row: _Row, _: float) -> str:
    across = ", in Latin script" if row("scripts differ") else ""
    return f"{row('letters alike'):.0%} of the letters agree{across}"


def _acronym(row: _Row, _: float) -> str:
    edits = row("acronym's edits")
    if edits == ABSENT:
        return "an acronym" if row("shorter is an acronym") else "neither spells out the other"
    if edits > 2:
        return "neither has the other's initials"
    return f"one has {'nearly ' if edits else ''}the other's initials"


def _rivals(_: _Row, weight: float) -> str:
    return "no other name fits as well" if weight > 0 else "other names are in the running"


_WORDING: dict[str, _Wording] = {
    "shared words": _shared_words,
    "rarity": _rarity,
    "extra words": _extra_words,
    "word order": _word_order,
    "initials": _initials,
    "spelling": _spelling,
    "acronym": _acronym,
    "rivals": _rivals,
    "word forms": _first_of(
        {
            "plural words": "a word is singular in one and plural in the other",
            "variant words": "a word is a known nickname, abbreviation or translation",
            "shortened words": "a word is cut short",
            "ending words": "a word has another ending",
        },
        otherwise="no word is a form of another",
    ),
    "number": _first_of(
        {"sides with a number of their own": "the numbers differ"}, otherwise="no number differs"
    ),
    "qualifier": _first_of(
        {
            "longer's own words in brackets": "one adds words in brackets",
            "shorter's own words in brackets": "one adds words in brackets",
            "longer has a comma": "a comma sets part of a name off",
            "shorter has a comma": "a comma sets part of a name off",
        },
        otherwise="neither adds a qualifier",
    ),
    "attachments": _first_of(
        {
            "longer has a legal form": "a legal form is set aside",
            "shorter has a legal form": "a legal form is set aside",
            "titles": "a title, article or possessive is set aside",
        },
        otherwise="no title or legal form",
    ),
    "neighbours": _first_of(
        {
            "side by side": "a sentence names both, side by side",
            "shared neighbours": "their sentences and relations name the same other things",
        },
        otherwise="their sentences name nothing else in common",
    ),
    "documents": _first_of(
        {
            "short for the other": "a document uses one as short for the other",
            "share an acronym": "documents give both the same acronym",
            "short for something else": "some documents use the shorter for something else",
            "share a document": "a document mentions both",
            "in running text": "no document mentions both",
        },
        otherwise="they come from a list",
    ),
}
