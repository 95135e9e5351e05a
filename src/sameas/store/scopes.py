"""Looking up the scope of a document that has moved, and the other way round."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, select

from sameas.core.scope import Scope
from sameas.ledger.entries import Sighting
from sameas.ledger.sightings import Sightings
from sameas.store.sql import delete_rows, insert_rows, is_empty, select_rows
from sameas.store.tables import scopes


def scopes_of(tx: Connection, documents: Iterable[str]) -> dict[str, Scope]:
    """The scope of each document."""
    same = {id: Scope(id) for id in documents}
    rows = select_rows(tx, select(scopes), scopes.c.document, same)
    return same | {row.document: row.scope for row in rows}


def moved_documents(tx: Connection) -> set[str]:
    """Those whose scope is not their id."""
    return set(tx.scalars(select(scopes.c.document)))


def bearers_of(tx: Connection, wanted: Iterable[str]) -> dict[str, str]:
    """The id under which each scope was last seen. Another document may have taken it since."""
    same = {scope: scope for scope in wanted}
    return same | {scope: id for id, scope in select_rows(tx, select(scopes), scopes.c.scope, same)}


def record_scopes(tx: Connection, lines: Sequence[Sighting]) -> None:
    if lines and not is_empty(tx, scopes):
        delete_rows(tx, scopes.c.document, {line.document for line in lines})
        delete_rows(tx, scopes.c.scope, {line.scope for line in lines})
    current = Sightings(lines).by_document.values()
    insert_rows(tx, scopes, ((line.document, line.scope) for line in current if line.bears))
