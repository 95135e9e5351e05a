"""The ledger's lines, in the order in which they were written, and an index of the verdicts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import UnionType
from typing import get_args

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select, update

from sameas.core.evidence import Name
from sameas.core.scope import is_row
from sameas.ledger.entries import (
    Apart,
    Endings,
    Entry,
    FrozenSchema,
    Judgement,
    Lesson,
    Pin,
    Proposal,
    Remark,
    Retraction,
    Ruling,
    Same,
    SetAside,
    Sighting,
    TextSeen,
    Tombstone,
    Undo,
    Verdict,
    Wish,
    names_in,
)
from sameas.ledger.state import Ledger
from sameas.store.bodies import entry_body, entry_of
from sameas.store.scopes import record_scopes
from sameas.store.sql import delete_rows, every_row, insert_rows, row_key, select_rows
from sameas.store.tables import ledger, ledger_subjects, scopes, versions

_INDEXED = Verdict | Judgement
_SOME_TEXT = ("text",)
"""The subject of every verdict on a name within one document, as opposed to a row."""

Lines = dict[int, Entry]
"""By position."""


@cache
def _kind(entry_type: type[Entry]) -> str:
    return str(entry_type.__struct_config__.tag)


def _is_one_of(kinds: UnionType) -> ColumnElement[bool]:
    return ledger.c.kind.in_([_kind(kind) for kind in get_args(kinds)])


def _lines(tx: Connection, *conditions: ColumnElement[bool]) -> Lines:
    query = select(ledger.c.position, ledger.c.body).where(*conditions).order_by(ledger.c.position)
    return {at: entry_of(body) for at, body in every_row(tx, query)}


def _load(tx: Connection, *conditions: ColumnElement[bool]) -> list[Entry]:
    return [*_lines(tx, *conditions).values()]


def load_entries(tx: Connection, as_of: int | None = None) -> list[Entry]:
    return _load(tx) if as_of is None else _load(tx, ledger.c.version <= as_of)


def load_for_deciding(tx: Connection) -> Ledger:
    """All but the sightings, of which a table has one for each row."""
    return Ledger(_load(tx, ~_is_one_of(Sighting)))


def entries_after(tx: Connection, position: int) -> list[Entry]:
    return _load(tx, ledger.c.position > position)


def load_verdicts(tx: Connection) -> Ledger:
    """The ledger without its pins, which grows with people's work and not with the corpus."""
    return Ledger(_load(tx, _is_one_of(Verdict)))


def lines_about(tx: Connection, subjects: Iterable[object]) -> Lines:
    """The verdicts and judgements on these names, or on any name within these scopes."""
    index = ledger_subjects.c
    query = select(ledger.c.position, ledger.c.body).where(ledger.c.position == index.position)
    rows = select_rows(tx, query, index.subject, map(row_key, subjects))
    return {at: entry_of(body) for at, body in rows}


def replayed(tx: Connection, lines: Lines) -> Ledger:
    """A ledger of these lines and of those that undo them."""
    acts = {("undo", line.signed.id) for line in lines.values() if isinstance(line, Verdict)}
    lines = lines | lines_about(tx, acts)
    return Ledger(lines[at] for at in sorted(lines))


def verdicts_about(
    tx: Connection, names: Iterable[Name] = (), scopes: Iterable[str] = ()
) -> Ledger:
    return replayed(tx, lines_about(tx, [*names, *scopes]))


def load_acts(tx: Connection, ids: Iterable[str]) -> Ledger:
    """The lines that were signed with these ids."""
    return replayed(tx, lines_about(tx, (("act", id) for id in ids)))


def latest_act(tx: Connection) -> str:
    """The id of the newest act in force, or "". Its first line counts, as a retraction may grow."""
    position, at, passed = ledger_subjects.c.position, last_position(tx) + 1, set[str]()
    while at := tx.scalar(select(func.max(position)).where(position < at)):
        (line,) = _load(tx, ledger.c.position == at)
        if isinstance(line, Ruling | Remark) and (id := line.signed.id) not in passed:
            act = load_acts(tx, [id])
            if act.undone:
                passed.add(id)
            elif line == act.in_force[0]:
                return id
    return ""


def load_verdicts_with_texts(tx: Connection) -> Ledger:
    """The verdicts that speak of documents, and where those were last seen."""
    kept = _lines(tx, _is_one_of(Retraction | TextSeen))
    return replayed(tx, kept | lines_about(tx, [_SOME_TEXT]))


def load_exclusions(tx: Connection) -> Ledger:
    """Just the lines that keep documents out."""
    return replayed(tx, _lines(tx, _is_one_of(Retraction | Tombstone)))


def load_suggestions(tx: Connection) -> Ledger:
    """Just the proposals and a judge's answers."""
    return replayed(tx, _lines(tx, _is_one_of(Proposal | Judgement)))


def load_answers(tx: Connection) -> Ledger:
    """Just the lines that say whether two names are one."""
    return Ledger(_load(tx, _is_one_of(Same | Apart | SetAside | Wish | Undo)))


def load_lesson(tx: Connection) -> Lesson | None:
    """The latest that is in force."""
    return replayed(tx, _lines(tx, ledger.c.kind == _kind(Lesson))).lesson


def load_schema(tx: Connection) -> str | None:
    return Ledger(_load(tx, ledger.c.kind == _kind(FrozenSchema))).schema


def version_of_schema(tx: Connection) -> int:
    """The first version to show the schema that is frozen now."""
    query = select(func.max(ledger.c.version)).where(ledger.c.kind == _kind(FrozenSchema))
    return tx.scalar(query) or 0


def has_endings(tx: Connection) -> bool:
    return bool(_load(tx, ledger.c.kind == _kind(Endings)))


def last_position(tx: Connection) -> int:
    return tx.scalar(select(func.max(ledger.c.position))) or 0


def shapes_graph_after(tx: Connection, position: int) -> bool:
    return tx.scalar(_first_shaping_line(), {"after": position}) is not None


@cache
def _first_shaping_line() -> Select[int]:
    """Built once, as every read asks it."""
    later = ledger.c.position > bindparam("after")
    return select(ledger.c.position).where(later, ~_is_one_of(Remark)).limit(1)


def append_entries(tx: Connection, entries: Iterable[Entry]) -> None:
    """The entries belong to the next version, which will be the first to show them."""
    version = (tx.scalar(select(func.max(versions.c.number))) or 0) + 1
    lines, start = list(entries), last_position(tx) + 1
    rows = ((at, version, _kind(type(e)), entry_body(e)) for at, e in enumerate(lines, start))
    insert_rows(tx, ledger, rows)
    _index(tx, {at: line for at, line in enumerate(lines, start) if not isinstance(line, Pin)})


def rewrite_entries(tx: Connection, old: Sequence[Entry], new: Sequence[Entry | None]) -> None:
    """Only erasure may do this. `old` is the whole ledger, and None deletes a line."""
    positions = tx.scalars(select(ledger.c.position).order_by(ledger.c.position)).all()
    lines = list(zip(positions, old, new, strict=True))
    delete_rows(tx, ledger.c.position, (at for at, _, entry in lines if entry is None))
    for at, before, entry in lines:
        if entry is not None and entry != before:
            tx.execute(update(ledger).where(ledger.c.position == at).values(body=entry_body(entry)))
    index_ledger(tx)


def index_ledger(tx: Connection) -> None:
    tx.execute(ledger_subjects.delete())
    tx.execute(scopes.delete())
    _index(tx, _lines(tx, _is_one_of(_INDEXED | Sighting)))


def _index(tx: Connection, lines: Lines) -> None:
    record_scopes(tx, [line for line in lines.values() if isinstance(line, Sighting)])
    insert_rows(tx, ledger_subjects, _subjects(lines))


def _subjects(lines: Lines) -> Iterator[tuple[int, int]]:
    for at, line in lines.items():
        if isinstance(line, _INDEXED):
            names = names_in(line)
            subjects: set[object] = {*names}
            if not isinstance(line, Judgement):
                scopes = {name.scope for name in names if name.scope}
                act = ("undo", line.verdict) if isinstance(line, Undo) else ("act", line.signed.id)
                subjects.update([act], scopes, (_SOME_TEXT for s in scopes if not is_row(s)))
            yield from ((at, row_key(subject)) for subject in subjects)
