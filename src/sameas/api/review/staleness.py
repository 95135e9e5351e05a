"""Telling a reviewer what has changed since a question was shown."""

from collections.abc import Iterator

from msgspec.structs import replace

from sameas.api.review.current_entities import Standing
from sameas.api.review.questions import Question
from sameas.core.errors import Stale
from sameas.core.evidence import Name
from sameas.ledger.entries import Ignore, Inferred, Rename, Same, names_in


class OutOfDate(Stale):
    """An answer would not do what the reviewer meant, so nothing was recorded."""

    def __init__(self, change: str, question: Question | None = None) -> None:
        self.question = question
        """The question as it stands now, to be asked again. None if nothing is left to ask."""
        then = "Answer it again as it stands now." if question else "Go on to the next."
        super().__init__(f"That question is out of date: {change}. Nothing was recorded. {then}")


def require_both_sides(now: Standing, question: Question) -> None:
    for seen, name in zip((question.left, question.right), question.names, strict=True):
        if now.overlay.ignores(name):
            raise OutOfDate(f'"{seen.name}" has been ignored{_by_whom(now, name, Ignore)}')
        # A graph that does not show an undone "ignore" yet counts no mentions for that name.
        if not any(member.mentions or member.ignored for member in now.members_with(name)):
            raise OutOfDate(f'no document mentions "{seen.name}" any more')
    if question.names[0] == question.names[1]:
        raise OutOfDate("its two sides are one name")


def require_as_shown(now: Standing, question: Question, is_same: bool, name: str | None) -> None:
    """Refuse a "same" to entities that the reviewer has not seen, and any other answer to a merged
    pair. What is not the same as an entity is not the same as what that has merged into, either.
    """
    require_both_sides(now, question)
    left, right = question.names
    if now.groups.together(left, right) and not question.joined:
        called, shown = now.ref(left).name, (question.left.name, question.right.name)
        fitting = (*shown, name) if name else shown[:1]
        if not (is_same and called in fitting):
            by = _by_whom(now, left, Same, Inferred, Rename)
            raise OutOfDate(f'the two have been merged, under the name "{called}"{by}')
    elif is_same and (changes := list(_changes(now, question))):
        for apart in now.groups.held_apart(left, right):
            raise OutOfDate(f"{apart} ({apart.signed})")
        joined = now.groups.together(left, right)
        one, other = (
            replace(now.ref(side), name=side.spelling) if joined else now.ref(side)
            for side in question.names
        )
        again = replace(question, left=one, right=other, joined=joined)
        raise OutOfDate(", and ".join(changes), again)


def _changes(now: Standing, question: Question) -> Iterator[str]:
    for seen, name in zip((question.left, question.right), question.names, strict=True):
        current = now.ref(name)
        if current.id != seen.id and seen.id in now.overlay.identity(name).merged_ids:
            by = _by_whom(now, name, Same, Inferred)
            yield f'"{seen.name}" has been merged into "{current.name}"{by}'
        elif current.id != seen.id:
            yield f'"{seen.name}" now belongs to another entity, "{current.name}"'
        elif current.name != seen.name and not question.joined:
            yield f'"{seen.name}" has been renamed "{current.name}"{_by_whom(now, name, Rename)}'


def _by_whom(now: Standing, name: Name, *kinds: type[Same | Inferred | Rename | Ignore]) -> str:
    """Cites the latest verdict of these kinds on the entity, if there is one."""
    lines = (line for line in reversed(now.ledger.in_force) if isinstance(line, kinds))
    its = (line for line in lines if now.groups.together(names_in(line)[0], name))
    return next((f" ({line.signed})" for line in its), "")
