"""Local links: the short forms that one document uses for its own fuller names."""

from collections.abc import Sequence

from sameas.evidence import LocalLink, Mention


def propose_links(mentions: Sequence[Mention], text: str) -> tuple[LocalLink, ...]:
    """Link a lone surname to the one person in the document who bears it."""
    first = {(m.spelling, m.type): at for at, m in reversed(list(enumerate(mentions)))}
    bearers: dict[str, list[int]] = {}
    for (spelling, type), at in first.items():
        if type == "person" and " " in spelling:
            bearers.setdefault(spelling.split()[-1], []).append(at)
    return tuple(
        LocalLink(at, bearers[spelling][0], "the surname of one person in this document")
        for (spelling, _), at in first.items()
        if len(bearers.get(spelling, ())) == 1
    )
