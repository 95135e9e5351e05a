"""Taking secrets and purged names out of the ledger's lines."""

import tomllib
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache, partial
from typing import Any, cast

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.evidence import Name
from sameas.core.settings import Redaction
from sameas.ledger.entries import (
    Entry,
    FrozenSchema,
    Inferred,
    Join,
    Lesson,
    Line,
    Reason,
    Redecided,
    Reject,
    Rename,
    Tombstone,
    with_names,
    with_scopes,
    with_signature,
)
from sameas.ledger.erasure import ERASED_REASONS, Erasure, erased_in
from sameas.ledger.tombstones import Tombstones
from sameas.store.graph import MEMBERS, index_key
from sameas.text.pseudonyms import pseudonymised, pseudonymised_id
from sameas.text.redaction import MARKER, redact_text


def redacted_entry(entry: Line, kinds: Collection[Redaction]) -> Line:
    """The entry, with pseudonyms in its names and ids, and its note and reasons redacted."""

    def clean(name: Name) -> Name:
        return replace(name, spelling=pseudonymised(name.spelling, kinds))

    if isinstance(entry, Redecided):
        entry = replace(entry, pin=redacted_entry(entry.pin, kinds))
    elif isinstance(entry, Rename):
        entry = replace(entry, to=pseudonymised(entry.to, kinds))
    elif isinstance(entry, Reject):
        entry = replace(entry, type=redact_text(entry.type, kinds))
    renamed = with_names(entry, clean)
    if isinstance(renamed, Join | Inferred) and renamed != entry:
        renamed = replace(renamed, reasons=ERASED_REASONS)  # They quote parts of the names.
    elif isinstance(renamed, Join) and renamed.name.scope:
        headed = (_redacted_reason(reason, frozenset(kinds)) for reason in renamed.reasons)
        renamed = replace(renamed, reasons=tuple(headed))
    renamed = with_scopes(renamed, partial(pseudonymised_id, kinds=kinds))
    if isinstance(renamed, Lesson) and renamed != entry:
        renamed = replace(renamed, corrections=(), answers="")  # So do its terms.
    note, by = (partial(change, kinds=kinds) for change in (redact_text, pseudonymised))
    return with_signature(renamed, note=note, by=by)


def _redacted_reason(reason: Reason, kinds: frozenset[Redaction]) -> Reason:
    """The reasons of a row's join quote the headings of its columns."""
    return Reason(_clean(reason.feature, kinds), _clean(reason.why, kinds), reason.weight)


_clean = lru_cache(maxsize=1 << 12)(pseudonymised)


def less_erased(tx: Connection, theirs: Sequence[Entry], ours: Sequence[Entry]) -> list[Entry]:
    """Their ledger as it would be, had it been through the erasures that ours has."""
    unseen = {entry for entry in ours if isinstance(entry, Tombstone)}.difference(theirs)
    is_erased, names = erased_in(ours, theirs), PurgedNames(tx, Tombstones(unseen))
    mentioned = cache(lambda: {member.name for member in MEMBERS.all(tx) if member.mentions})
    erasure = Erasure(theirs, lambda name: is_erased(name) and name not in mentioned())
    return [names.out_of(entry) for entry in erasure.rewritten() if entry is not None]


class PurgedNames:
    """Finds purged names in free text, less those that a document has brought back since."""

    def __init__(self, tx: Connection, tombstones: Tombstones) -> None:
        self._tombstones = tombstones

        @cache
        def is_mentioned(spelling: str) -> bool:
            return any(m.mentions for m in MEMBERS.where(tx, "key", [index_key(spelling)]))

        self._is_spared = is_mentioned

    def out_of(self, entry: Line) -> Line:
        if isinstance(entry, FrozenSchema):
            return replace(entry, toml=self.out_of_schema(entry.toml))
        return with_signature(entry, note=self.out_of_text)

    def out_of_text(self, text: str) -> str:
        for start, end in reversed(list(self._tombstones.names_in(text, self._is_spared))):
            text = text[:start] + MARKER + text[end:]
        return text

    def out_of_schema(self, toml: str) -> str:
        """Drop the terms that hold one. Comments may hold it too, so they all go with them."""
        if self.out_of_text(toml) == toml:
            return toml
        import tomlkit

        return cast(Callable[[Any], str], tomlkit.dumps)(self._out_of_table(tomllib.loads(toml)))

    def _out_of_table(self, table: dict[str, Any]) -> dict[str, Any]:
        def clean(key: str, value: Any) -> Any:
            if isinstance(value, dict):
                return self._out_of_table(cast(dict[str, Any], value))
            if key == "terms" and isinstance(value, list):
                return [t for t in cast(list[str], value) if self.out_of_text(t) == t]
            return self.out_of_text(value) if key == "description" else value

        return {key: clean(key, value) for key, value in table.items()}
