"""What the scorer knows of a pair of forms: named columns, in the groups that explain a score."""

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import Indel, LCSseq, Prefix

from sameas.matching.names.alignment import AlignedWords, align
from sameas.matching.names.arrays import Column, Flags, Ints, compare, joined
from sameas.matching.names.form_usage import FormUsage
from sameas.matching.names.forms import Forms
from sameas.matching.names.vocabulary import Likeness

Columns = dict[str, Column]
ABSENT = -9.0
"""The value of a feature that does not apply to a pair."""
_COMMONEST = 10.0
_DEFINED_ALIKE = 0.85
_TELLING_LETTERS = 3
_FEWEST_FOR_RARITY = 1000


class Pairs:
    """Pairs of forms, each with its shorter side first, so that their order changes nothing."""

    def __init__(self, forms: Forms, usage: FormUsage, left: Ints, right: Ints) -> None:
        self.forms, self.usage, self.vocabulary = forms, usage, forms.vocabulary
        self.short_rows, self.long_rows = shorter_first(forms, left, right)
        self.short, self.long = align(forms, self.short_rows, self.long_rows)
        self.groups = {group: measure(self) for group, measure in GROUPS.items()}
        self.columns = {name: it for group in self.groups.values() for name, it in group.items()}
        self.agreement = self._agreement()
        """The chance that the documents' own definitions give a pair, whatever its spellings."""

    def __len__(self) -> int:
        return len(self.short_rows)

    def unpaired(self, side: AlignedWords) -> Flags:
        """The words outside brackets that say something, and that the other name lacks."""
        idle = side.is_particle | side.is_letter
        return (side.partner < 0) & ~side.in_brackets & ~idle

    def _agreement(self) -> Column:
        usage, short, long = self.usage, self.short_rows, self.long_rows
        # Two bodies may share an acronym, but then each has a word of its own.
        within = self.short.count(self.unpaired(self.short)) == 0
        defined_alike = within & (usage.shared_acronyms(short, long) > 0)
        fitting, edits = self.columns["acronym's initials"], self.columns["acronym's edits"]
        spelled_out = self.forms.is_acronym[short] & (fitting >= _TELLING_LETTERS) & (edits == 0)
        return np.maximum(usage.agreement(short, long, spelled_out), _DEFINED_ALIKE * defined_alike)

    def either(self, of_form: Column) -> Column:
        """How many of the two have a property."""
        return (of_form[self.short_rows] > 0).astype(np.int8) + (of_form[self.long_rows] > 0)


def shorter_first(forms: Forms, left: Ints, right: Ints) -> tuple[Ints, Ints]:
    def rank(rows: Ints) -> Ints:
        length = np.minimum(forms.core_size[rows], 99) * 1000 + np.minimum(forms.length[rows], 999)
        return length * len(forms) + rows

    swap = rank(left) > rank(right)
    return np.where(swap, right, left), np.where(swap, left, right)


def _shared_words(pairs: Pairs) -> Columns:
    short, long = pairs.short, pairs.long
    shared = (short.likeness > Likeness.INITIAL) & ~short.in_brackets

    def covered(side: AlignedWords) -> Column:
        weight = (_COMMONEST - side.commonness) * ~side.in_brackets
        return side.total(weight * (side.partner >= 0)) / side.total(weight)

    return {
        "equal words": short.count((short.likeness == Likeness.EQUAL) & ~short.in_brackets),
        "shorter covered": covered(short),
        "longer covered": covered(long),
        "shared weight": short.total(shared * (_COMMONEST - short.commonness)),
    }


def _rarity(pairs: Pairs) -> Columns:
    short = pairs.short
    shared = (short.likeness > Likeness.INITIAL) & ~short.in_brackets
    # Among a handful of names every word is rare, which is no evidence.
    uses = pairs.usage.holders[short.word] * max(_FEWEST_FOR_RARITY / pairs.usage.population, 1)
    return {
        "rarest shared word here": short.least(uses, shared, 1e6),
        "rarest shared word anywhere": short.least(short.commonness, shared, _COMMONEST),
    }


def _extra_words(pairs: Pairs) -> Columns:
    vocabulary = pairs.vocabulary
    columns: Columns = {}
    for label, side in (("shorter", pairs.short), ("longer", pairs.long)):
        extra, word = pairs.unpaired(side), side.word
        columns |= {
            f"extra words in {label}": side.count(extra),
            f"least idle extra in {label}": side.least(vocabulary.idleness[word], extra, 9),
            f"rarest extra in {label} here": side.least(pairs.usage.holders[word], extra, ABSENT),
            f"rarest extra in {label} anywhere": side.least(side.commonness, extra, ABSENT),
        }
    long = pairs.long
    columns["extra words, brackets included"] = sum(
        side.count((side.partner < 0) & ~side.is_particle) for side in (pairs.short, long)
    ) + np.zeros(len(pairs))
    columns["extra particles"] = long.count(long.is_particle & (long.partner < 0))
    return columns


def _word_order(pairs: Pairs) -> Columns:
    short, long = pairs.short, pairs.long
    previous = np.roll(short.partner, 1)
    follows = (short.place > 0) & (short.partner >= 0) & (previous >= 0)
    return {
        "first words": short.likeness[short.first] * (short.partner[short.first] == long.first),
        "last words": short.likeness[short.last] * (short.partner[short.last] == long.last),
        "longer's first word paired": long.partner[long.first] >= 0,
        "longer's last word paired": long.partner[long.last] >= 0,
        "shorter's first word paired": short.partner[short.first] >= 0,
        "words out of order": short.count(follows & (short.partner < previous)),
        "gaps": short.count(follows & (short.partner > previous + 1)),
    }


def _initials(pairs: Pairs) -> Columns:
    short, long = pairs.short, pairs.long
    return {
        "initials that fit in shorter": short.count(
            (short.likeness == Likeness.INITIAL) & short.is_letter
        ),
        "initials that fit in longer": long.count(
            (long.likeness == Likeness.INITIAL) & long.is_letter
        ),
        "extra letters in shorter": short.count(short.is_letter & (short.partner < 0)),
        "extra letters in longer": long.count(long.is_letter & (long.partner < 0)),
    }


def _word_forms(pairs: Pairs) -> Columns:
    short = pairs.short
    kinds = (Likeness.PLURAL, Likeness.VARIANT, Likeness.SHORTENED, Likeness.ENDING)
    return {f"{kind.name.lower()} words": short.count(short.likeness == kind) for kind in kinds}


def _spelling(pairs: Pairs) -> Columns:
    short, vocabulary, forms = pairs.short, pairs.vocabulary, pairs.forms
    respelled = (short.likeness > Likeness.INITIAL) & (short.likeness < Likeness.VARIANT)
    partner = pairs.long.word[short.partner]
    a, b = (forms.letters[rows].tolist() for rows in (pairs.short_rows, pairs.long_rows))

    def of_the_rarer(values: Column) -> Column:
        return short.most(np.minimum(values[short.word], values[partner]), respelled, ABSENT)

    return {
        "letters alike": compare(Indel.normalized_similarity, a, b),
        "shared start": compare(Prefix.similarity, a, b) / forms.length[pairs.short_rows],
        "respelled words": short.count(short.likeness == Likeness.SPELLING),
        "words with another ending": short.count(
            (respelled | (short.likeness == Likeness.PLURAL))
            & (vocabulary.last_letter[short.word] != vocabulary.last_letter[partner])
        ),
        "worst respelling": short.least(short.similarity, respelled, 2),
        "respelled word's uses here": of_the_rarer(pairs.usage.holders),
        "respelled word's uses anywhere": of_the_rarer(vocabulary.commonness),
        "scripts differ": pairs.either(forms.is_latin) == 1,
    }


def _acronym(pairs: Pairs) -> Columns:
    """The shorter name, or the one word that it has of its own, against the other's initials."""
    short, long, forms = pairs.short, pairs.long, pairs.forms
    # A lone acronym is held to every word but itself, even to one that is like it: AWS, Amazon.
    lone = forms.is_acronym[pairs.short_rows]
    extra = pairs.unpaired(short) | (lone[short.pair] & (short.place == 0))
    is_other = long.likeness < np.where(lone[long.pair], Likeness.PLURAL, Likeness.INITIAL)
    spelled = is_other & ~long.in_brackets
    idle = long.is_particle | long.is_letter
    word = short.most(short.word, extra, 0).astype(np.int64)
    applies = (short.count(extra) == 1) & (pairs.vocabulary.length[word] <= 10)
    at = np.flatnonzero(applies & (long.count(spelled & ~idle) > 1))
    letters = pairs.vocabulary.words[word[at]].tolist()
    chosen = np.isin(long.pair, at, kind="table") & spelled
    words, sizes = long.word[chosen], long.count(chosen)[at]
    matters = pairs.vocabulary.has_initial[long.word]
    chief = _texts(
        pairs.vocabulary.initial[long.word[chosen & matters]], long.count(chosen & matters)[at]
    )
    every = _texts(pairs.vocabulary.initial[words], sizes)
    expansions = joined(pairs.vocabulary.words[words], sizes)

    def where_it_applies(values: Column) -> Column:
        column = np.full(len(pairs), ABSENT)
        column[at] = values
        return column

    def with_initials(scorer: Callable[..., float]) -> list[Column]:
        return [compare(scorer, letters, firsts) for firsts in (chief, every)]

    size = pairs.vocabulary.length[word[at]]
    return {
        "shorter is an acronym": forms.is_acronym[pairs.short_rows],
        "longer is an acronym": forms.is_acronym[pairs.long_rows],
        "acronym's edits": where_it_applies(np.minimum(*with_initials(Indel.distance))),
        "acronym's initials": where_it_applies(np.maximum(*with_initials(LCSseq.similarity))),
        "acronym's start": where_it_applies(np.maximum(*with_initials(Prefix.similarity)) / size),
        "acronym's stray letters": where_it_applies(
            size - compare(LCSseq.similarity, letters, expansions)
        ),
    }


def _texts(letters: Column, sizes: Column) -> list[str]:
    """One for each run of so many code points."""
    lines = np.insert(letters, np.cumsum(sizes), ord("\n"))
    return lines.tobytes().decode("utf-32-le", "surrogatepass").split("\n")[:-1]


def _numbers(pairs: Pairs) -> Columns:
    is_number = pairs.vocabulary.is_number
    a, b = (s.count(is_number[s.word] & (s.partner < 0)) for s in (pairs.short, pairs.long))
    return {"sides with a number of their own": (a > 0).astype(np.int8) + (b > 0)}


def _qualifier(pairs: Pairs) -> Columns:
    a, b = (s.count(s.in_brackets & (s.partner < 0)) for s in (pairs.short, pairs.long))
    return {
        "shorter's own words in brackets": a,
        "longer's own words in brackets": b,
        "shorter's paired words in brackets": pairs.short.count(pairs.short.in_brackets) - a,
        "longer's paired words in brackets": pairs.long.count(pairs.long.in_brackets) - b,
        "shorter has a comma": pairs.forms.has_comma[pairs.short_rows],
        "longer has a comma": pairs.forms.has_comma[pairs.long_rows],
    }


def _attachments(pairs: Pairs) -> Columns:
    forms, short, long = pairs.forms, pairs.short_rows, pairs.long_rows
    both_specific = pairs.either(forms.is_specific_company) == 2
    return {
        "shorter has a legal form": forms.legal_form[short] > 0,
        "longer has a legal form": forms.legal_form[long] > 0,
        "legal forms differ": both_specific & (forms.legal_form[short] != forms.legal_form[long]),
        "titles": pairs.either(forms.affixes),
    }


def _kind(pairs: Pairs) -> Columns:
    forms = pairs.forms
    return {
        "people": pairs.either(forms.is_person) > 0,
        "organisations": pairs.either(forms.is_organisation) > 0,
        "places": pairs.either(forms.is_place) > 0,
        "software": pairs.either(forms.is_software) > 0,
        "untyped": pairs.either(forms.is_vague) == 2,
        "common nouns": pairs.either(forms.is_lower_case),
        "words in shorter": forms.core_size[pairs.short_rows],
        "words in longer": forms.core_size[pairs.long_rows],
        "letters in shorter": forms.length[pairs.short_rows],
    }


def _documents(pairs: Pairs) -> Columns:
    usage, short, long = pairs.usage, pairs.short_rows, pairs.long_rows
    linked, shared = usage.times_linked(short, long), usage.shared_documents(short, long)
    return {
        "in running text": pairs.either(usage.documents) > 0,
        "share a document": shared > 0,
        "always together": (shared > 0) & (shared == usage.documents[short]),
        "share an acronym": usage.shared_acronyms(short, long) > 0,
        "documents of shorter": usage.documents[short],
        "documents of longer": usage.documents[long],
        "short for the other": linked,
        "short for something else": usage.times_short[short] > linked,
    }


def _neighbours(pairs: Pairs) -> Columns:
    usage, short, long = pairs.usage, pairs.short_rows, pairs.long_rows
    shared = usage.shared_neighbours(short, long)
    fewer = np.minimum(usage.neighbours[short], usage.neighbours[long])
    return {
        "side by side": usage.are_neighbours(short, long),
        "shared neighbours": shared,
        "share of neighbours": np.where(fewer > 0, shared / np.maximum(fewer, 1), ABSENT),
    }


GROUPS: dict[str, Callable[[Pairs], Columns]] = {
    "shared words": _shared_words,
    "rarity": _rarity,
    "extra words": _extra_words,
    "word order": _word_order,
    "initials": _initials,
    "word forms": _word_forms,
    "spelling": _spelling,
    "acronym": _acronym,
    "number": _numbers,
    "qualifier": _qualifier,
    "attachments": _attachments,
    "kind": _kind,
    "documents": _documents,
    "neighbours": _neighbours,
}
