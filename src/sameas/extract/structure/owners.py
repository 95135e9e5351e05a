"""An owner that front matter names, and the subject of the page, which it owns."""

import re
from collections.abc import Iterator

from sameas.core.evidence import UNTYPED, Mention
from sameas.core.fields import split_items
from sameas.extract.english import ENGLISH
from sameas.extract.structure.draft import Draft
from sameas.matching.keys import key

OWNS = "OWNS"

_OWNER = re.compile(
    r"(?:spec |metadata )?(?:owners?(?: slack| team)?|owned by|owning team|maintainers?)"
)
_SUBJECT = re.compile(r"(?:metadata )?name|service|component|system|application|app|product")
# Backstage writes `group:default/harbour`, GitHub `@org/harbour`, and mail `Ida Roe <ida@ash.org>`.
_REFERENCE = re.compile(
    r"(?:(?P<kind>group|user|team|name): ?(?:[\w-]+/)?)?(?P<name>[#@]?\w[^<>()@:]*?)\s*(?:[<(].*)?",
    re.IGNORECASE,
)
_NOBODY = re.compile(
    r"tb[acd]|todo|none|n/?a|null|nobody|unknown|unowned|unassigned|true|false|\d+", re.I
)
_TEAM = re.compile(r"#.*|@.*/.*|.*\b(?:team|squad|group|guild)\b.*", re.IGNORECASE)
_MOST_WORDS = 6
_LONGEST_REFERENCE = 200

# A title is about a name if all else that it says is what kind of page this is.
_KIND_OF_PAGE = re.compile(
    r"\b(?:about|alerts|an?|and|architecture|design|doc(?:s|umentation)?|guide|handbook|how|intro"
    r"(?:duction)?|is|it|manage(?:ment)?|managing|manual|monitoring|of|operat(?:ing|ions)|our"
    r"|overview|playbook|readme|runbook|service|support(?:ing)?|the|to|what|works?)\b",
    re.IGNORECASE,
)


def add_owners(draft: Draft, own: int | None) -> None:
    """`own` is the document's name, if it is a decision record."""
    owners = [
        (field, name, type)
        for field, value in draft.outline.front_matter(_OWNER)
        for name, type in _owners(value)
    ]
    if not owners or (subject := _subject(draft) if own is None else own) is None:
        return
    found = {mention.spelling: mention.type for mention in draft.placed()}
    for field, name, type in owners:
        guessed = found.get(name) if found.get(name) in ("person", "organisation") else None
        if (owner := draft.name(name, type or guessed or UNTYPED)) is not None:
            draft.relate(owner, OWNS, subject, field)


def _owners(value: str) -> Iterator[tuple[str, str]]:
    items: list[str] = []
    for item in split_items(value):
        if items and item.rstrip(".").lower() in ENGLISH.legal_forms:  # As in "Acme, Inc."
            item = f"{items.pop()}, {item}"
        items.append(item)
    for item in items:
        found = _REFERENCE.fullmatch(item[:_LONGEST_REFERENCE])
        if not found or _NOBODY.fullmatch(name := found["name"]) or len(name.split()) > _MOST_WORDS:
            continue
        kind = (found["kind"] or "").lower()
        if kind in ("group", "team") or _TEAM.fullmatch(name):
            yield name, "organisation"
        else:
            yield name, "person" if kind == "user" else UNTYPED


def _subject(draft: Draft) -> int | None:
    """The name that a field gives, or else that the title is about."""
    found: dict[str, Mention] = {}
    for mention in draft.placed():
        found.setdefault(key(mention.spelling), mention)
    for _, name in draft.outline.front_matter(_SUBJECT):
        if "," not in name and len(name.split()) <= _MOST_WORDS:
            mention = found.get(key(name), Mention(name))
            return draft.name(mention.spelling, mention.type)
    words = draft.content.title.partition(" (")[0].split()
    for first, last in _stretches(words) if len(words) <= 2 * _MOST_WORDS else ():
        mention = found.get(key(" ".join(words[first:last])))
        if mention and mention.type != "person":
            return draft.name(mention.spelling, mention.type)
    return None


def _stretches(words: list[str]) -> list[tuple[int, int]]:
    """The runs of words that leave out only the kind of page, longest first."""
    telling = [at for at, word in enumerate(words) if re.search(r"\w", _KIND_OF_PAGE.sub("", word))]
    if not telling:
        return []
    runs = [(a, b) for a in range(telling[0] + 1) for b in range(telling[-1] + 1, len(words) + 1)]
    return sorted(runs, key=lambda run: run[0] - run[1])
