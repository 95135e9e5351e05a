"""The versions of a store, and what each one changed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection, delete, select, update

from sameas.core.batches import BATCH
from sameas.core.errors import SameasError
from sameas.core.settings import Settings
from sameas.graph.changes import Changes, Touched
from sameas.store.database import Database
from sameas.store.sql import as_json, insert_rows
from sameas.store.tables import changes, touched, versions

_LATEST = select(versions.c.body).order_by(versions.c.number.desc()).limit(1)


class Totals(Struct, frozen=True):
    documents: int = 0
    entities: int = 0
    mentions: int = 0
    edges: int = 0


class Version(Struct, frozen=True):
    number: int = 0
    at: str = ""
    settings: Settings = Settings()
    ledger_position: int = 0
    """The last line of the ledger that its graph was built from."""
    builder: int = 0
    totals: Totals = Totals()
    basis: int = 0
    """The last version in which documents or pins changed, and not just verdicts on them."""
    redactor: str = ""
    """The version of the redaction that all that is stored has been through."""
    feed_start: int = 0
    """The first version that the change feed covers. 0 in a version from before there was one."""


def latest_version(tx: Connection) -> Version:
    """Version 0 stands for a store that no run has written to."""
    body = tx.scalar(_LATEST)
    return msgspec.json.decode(body, type=Version) if body else Version()


def try_writing(store: Database, tx: Connection, write: Callable[[Connection], None]) -> bool:
    """Store what derives from the snapshot `tx` if that can be done at once, and say if it was."""
    # A reader neither waits for a writer nor needs the right to write.
    with suppress(SameasError):
        with store.writing(wait=False) as later:
            # If the graph has moved on, this may hold what has just been purged.
            if is_current := latest_version(later).number == latest_version(tx).number:
                write(later)
        return is_current
    return False


def add_version(tx: Connection, version: Version, changed: Changes, rows: Touched | None) -> None:
    """`rows` is None after a whole build, as follows every erasure: no erased name lingers."""
    insert_rows(tx, versions, [(version.number, as_json(version))])
    for part, body in enumerate(_parts(changed)):
        insert_rows(tx, changes, [(version.number, part, as_json(body))])
    if rows is None:
        tx.execute(delete(touched))
    else:
        insert_rows(tx, touched, [(version.number, as_json(rows))])


def _parts(changed: Changes) -> Iterator[Changes]:
    """At least one."""
    deltas = [iter(delta.items()) for delta in astuple(changed)]
    for _ in range(0, max(1, *map(len, astuple(changed))), BATCH):
        yield Changes(*(dict[str, Any](islice(items, BATCH)) for items in deltas))


def touched_since(tx: Connection, number: int) -> Touched | None:
    """What the versions after that one have rewritten, or None if one of them built everything."""
    bodies = tx.scalars(select(touched.c.body).where(touched.c.version > number)).all()
    if len(bodies) != latest_version(tx).number - number:
        return None
    steps = (astuple(msgspec.json.decode(body, type=Touched)) for body in bodies)
    return Touched(*(first.union(*later) for first, *later in zip(*steps, strict=True)))


def load_changes(tx: Connection, after: int, up_to: int) -> list[Changes]:
    query = select(changes).where(changes.c.version > after, changes.c.version <= up_to)
    found: dict[int, tuple[dict[str, Any], ...]] = {}
    for number, _, body in tx.execute(query.order_by(changes.c.version, changes.c.part)):
        deltas = astuple(msgspec.json.decode(body, type=Changes))
        for whole, part in zip(found.setdefault(number, deltas), deltas, strict=True):
            whole.update(part)
    return [Changes(*deltas) for deltas in found.values()]


def rewrite_changes(tx: Connection, scrub: Callable[[Changes], Changes]) -> None:
    """Only erasure may do this. `scrub` is given a part of a version's changes at a time."""
    for number, part, body in tx.execute(select(changes)).all():
        scrubbed = as_json(scrub(msgspec.json.decode(body, type=Changes)))
        if scrubbed != body:
            its = update(changes).where(changes.c.version == number, changes.c.part == part)
            tx.execute(its.values(body=scrubbed))
