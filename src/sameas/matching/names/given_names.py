"""English given names and their nicknames, from the `nicknames` package."""

from collections import defaultdict
from functools import cache

_FEMININE_ENDINGS = ("a", "ia", "ina", "ine", "la", "le", "ne", "e", "ette")
_MISTAKEN = {("robert", "bill"), ("robert", "billy"), ("bill", "fred")}


def nicknames_of(word: str) -> frozenset[str]:
    """The nicknames of a folded given name, and the names that it is a nickname for.

    Edward and Edwin are both related to Ed, and not to each other.
    """
    return _related().get(word, frozenset())


@cache
def _related() -> dict[str, frozenset[str]]:
    from nicknames import name_triplets

    listed = {(name, short) for name, how, short in name_triplets() if how == "has_nickname"}
    full_names = {name for name, _ in listed}
    related: defaultdict[str, set[str]] = defaultdict(set)
    for name, short in listed - _MISTAKEN:
        if not (short in full_names and _is_a_name_of_its_own(short, name)):
            related[name].add(short)
            related[short].add(name)
    return {name: frozenset(others) for name, others in related.items()}


def _is_a_name_of_its_own(short: str, name: str) -> bool:
    """The list also ties names that old records confuse, such as Edwina and Edwin."""
    if name.endswith(short) or short.endswith(("y", "ie")):
        return False
    return len(short) > 5 or (len(short) == 5 and name.removeprefix(short) in _FEMININE_ENDINGS)
