"""Which column of a table is which."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sameas.core.errors import SameasError
from sameas.core.evidence import ColumnRules
from sameas.sources.table.formats import Table
from sameas.sources.table.formats.headings import fold
from sameas.sources.table.formats.vocabulary import is_row_id
from sameas.sources.table.names import NameColumns, find_names

UNDERSTOOD = ("name", "id", "type", "doc", "start", "end", "description", "source")
ADDED = ("entity_id", "canonical_name")

Named = Mapping[str, str | Sequence[str]]
"""The table's own heading for any of the columns that are understood. A name may have several."""

_OUR_ID = re.compile(r"(e[0-9a-f]{16})?")


class ColumnLayout(NamedTuple):
    name: NameColumns
    id: str | None
    type: str | None
    doc: str | None
    start: str | None
    end: str | None
    source: str | None
    attributes: tuple[str, ...]
    """What a record is matched on, with its description, its source and its name's parts."""


def layout_of(table: Table, named: Named, ignore: Iterable[str] = ()) -> ColumnLayout:
    if unknown := named.keys() - UNDERSTOOD:
        raise SameasError(f"No column has the role {min(unknown)!r}. Use: {', '.join(UNDERSTOOD)}.")
    chosen = {role: columns_of(table, headings) for role, headings in named.items()}
    if several := [role for role in chosen if role != "name" and len(chosen[role]) != 1]:
        raise SameasError(f"Give one column for the role {several[0]!r}.")
    given = {role: columns[0] for role, columns in chosen.items() if role != "name"}
    taken = {column for columns in chosen.values() for column in columns}
    usual = {role: table.find_column(role) for role in UNDERSTOOD[1:] if role not in given}
    found = {role: column for role, column in usual.items() if column not in taken} | given
    for role in ("start", "end"):
        # Without documents to count in, these are dates or the like.
        if role not in given and not (found.get("doc") and _has_offsets(table, found.get(role))):
            found[role] = None
    if not (found.get("id") or found.get("doc")):
        found["id"] = next((c for c in table.columns if c not in taken and _is_id(table, c)), None)
    structure = {found.get(role) for role in ("id", "type", "doc", "start", "end")}
    structure.update(ADDED if was_resolved(table) else ())
    if "name" in chosen:
        name = NameColumns(chosen["name"], "you chose it")
    else:
        barred = structure | taken | {c for c in columns_of(table, ignore) if fold(c) != "name"}
        name = find_names(table, [column for column in table.columns if column not in barred])
    return ColumnLayout(
        name,
        *(found.get(role) for role in ("id", "type", "doc", "start", "end", "source")),
        attributes=tuple(c for c in table.columns if c not in structure and c != name.whole),
    )


def columns_of(table: Table, headings: Iterable[str]) -> tuple[str, ...]:
    """Several may be given at once, with commas, unless a heading has that very comma."""
    listed = [headings] if isinstance(headings, str) else headings
    each = (part for h in listed for part in ([h] if table.find_column(h) else h.split(",")))
    return tuple(dict.fromkeys(map(table.column, each)))


def rules_of(
    table: Table,
    layout: ColumnLayout,
    match_on: Iterable[str],
    ignore: Iterable[str],
    unique_within: str | None,
) -> tuple[ColumnLayout, ColumnRules]:
    """The user's rules, and the layout in which every column that they use is an attribute."""
    rules = ColumnRules(
        tuple(sorted(columns_of(table, match_on))),
        tuple(sorted(columns_of(table, ignore))),
        table.column(unique_within) if unique_within else "",
        layout.name.parts,
    )
    if both := set(rules.match_on) & set(rules.ignore):
        raise SameasError(f"{min(both)!r} is in both --match-on and --ignore. Choose one.")
    if ignored := set(layout.name.columns) & set(rules.ignore):
        raise SameasError(f"{min(ignored)!r} holds the names, so it cannot be ignored.")
    used = dict.fromkeys((*layout.attributes, *rules.match_on, rules.unique_within))
    attributes = tuple(column for column in used if column not in ("", layout.name.whole))
    return layout._replace(attributes=attributes), rules


def was_resolved(table: Table) -> bool:
    """Whether the columns that we add are there from an earlier run, and not the user's own."""
    return set(ADDED) <= set(table.columns) and all(map(_OUR_ID.fullmatch, table.texts(ADDED[0])))


def unused(heading: str, columns: Sequence[str]) -> str:
    return unused(f"_{heading}", columns) if heading in columns else heading


def _has_offsets(table: Table, column: str | None) -> bool:
    return column is not None and any(cell.isdecimal() for cell in table.texts(column))


def _is_id(table: Table, column: str) -> bool:
    """A customer's id that comes again is no row's own, and is evidence."""
    return is_row_id(column) and len(set(table.texts(column)) - {""}) == len(table.rows)
