"""The entities whose names resemble a text: for finding one, and for "did you mean".

This only ranks what a person will choose from. Whether two names are one is the matcher's to say.
"""

from sqlalchemy import Connection

from sameas.graph.model import Entity
from sameas.matching.keys import fold, split_words
from sameas.pipeline.visible import Visible
from sameas.store.graph import index_key, keys_like

_LEAST = 0.75
_MOST_WORDS = 6


def similar_entities(tx: Connection, text: str, seen: Visible) -> list[tuple[float, Entity]]:
    """Each with its likeness from 0 to 1, the most alike first, and of those the most mentioned."""
    from rapidfuzz.fuzz import ratio

    if not text:
        return []
    key, words = index_key(text), split_words(fold(text))
    long_words = sorted({w for w in words if len(w) > 2}, key=lambda w: (-len(w), w))[:_MOST_WORDS]

    def may_resemble(other: str) -> bool:
        shared = sum(len(word) for word in long_words if word in other)
        return (
            key in other
            or 2 * shared > min(len(key), len(other))
            or ratio(key, other) >= 100 * _LEAST
        )

    def likeness(name: str) -> float:
        other, its_words = index_key(name), split_words(fold(name))
        if key == other:
            return 1
        starts = any("".join(its_words[at:]).startswith(key) for at in range(len(its_words)))
        return max(
            ratio(key, other) / 100,
            0.95 * ratio(sorted_words, "".join(sorted(its_words))) / 100,
            0.9 * bool(words and set(words) <= set(its_words)),
            0.85 * starts,
            0.8 * bool(its_words and set(its_words) <= set(words)),
            _LEAST * (key in other),
        )

    sorted_words = "".join(sorted(words))
    # One slip of the fingers leaves the start or the end of a name as it was.
    end = min(max((len(key) - 1) // 2, 2), 4)
    near = keys_like(tx, key[:end], key[-end:], [key, *long_words])
    entities = seen.entities({id for other, id in near if may_resemble(other)}).values()
    scored = ((max(map(likeness, (e.name, *e.aliases, *e.local_names))), e) for e in entities)
    found = [(round(score, 2), entity) for score, entity in scored if score >= _LEAST]
    return sorted(found, key=lambda each: (-each[0], -each[1].mentions, each[1].id))
