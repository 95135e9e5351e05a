"""Which spelling names a new entity."""

from collections.abc import Mapping

from sameas.core.evidence import Name


def spelling_rank(name: Name, counts: Mapping[Name, int]) -> tuple[object, ...]:
    """Sort the best spelling first, by a rule that the order of arrival cannot affect."""
    return *spelling_merit(name, counts), name


def spelling_merit(name: Name, counts: Mapping[Name, int]) -> tuple[int, ...]:
    """The rank, less its tie-break. Many names have one merit."""
    spelling = name.spelling
    words = spelling.split()
    return (
        not spelling,
        bool(name.scope),
        -counts.get(name, 0),
        "_" in spelling,
        spelling.count(".") + spelling.count(","),
        spelling.isupper() and sum(not word.isdigit() for word in words) > 1,
        -len(words),
        -sum(map(str.isalnum, spelling)),
        # Lower case is how a term is written, and how a proper name is mistyped.
        spelling.islower() != (len(words) > 1 and not name.type),
        -len(spelling.encode()),
    )
