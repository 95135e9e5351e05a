"""Reading what we made in a database, and writing its difference from the projection."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sameas.core.batches import batched
from sameas.sources.neo4j.bolt import Bolt, quoted
from sameas.sources.neo4j.editing import NodeSet
from sameas.sources.neo4j.projection import (
    EDGE_FIELDS,
    ENTITY,
    ID,
    KEPT_WHEN_RETIRED,
    MADE_BY_US,
    NODE_FIELDS,
    RETIRED,
    Ends,
    Fields,
)

_BATCH = 1000

ENTITIES = NodeSet(ENTITY, ID, ours=frozenset(NODE_FIELDS[ENTITY]))


def ensure_constraints(bolt: Bolt) -> None:
    # Looking first lets a user who may not change the schema sync, once someone else has.
    existing = bolt.read("SHOW CONSTRAINTS YIELD labelsOrTypes, properties")
    for label in NODE_FIELDS:
        if [[label], [ID]] not in existing:
            bolt.write(f"""
                CREATE CONSTRAINT {label}_id IF NOT EXISTS
                FOR (n:{label}) REQUIRE n.{ID} IS UNIQUE""")


def read_nodes(bolt: Bolt, label: str) -> dict[str, Fields]:
    fields = ", ".join(f"n.{name}" for name in NODE_FIELDS[label])
    rows = bolt.read(f"MATCH (n:{label}) WHERE n.{ID} IS NOT NULL RETURN n.{ID}, {fields}")
    return {id: tuple(values) for id, *values in rows}


def is_retired(node: Fields) -> bool:
    return node[-1] is True


def write_nodes(
    bolt: Bolt, label: str, held: Mapping[str, Fields], wanted: Mapping[str, Fields]
) -> tuple[int, int]:
    """How many were added, and how many changed."""
    ids = sorted(id for id, node in wanted.items() if node != held.get(id))
    rows = [{"id": id, "fields": _named(NODE_FIELDS[label], wanted[id])} for id in ids]
    query = f"UNWIND $rows AS row MERGE (n:{label} {{{ID}: row.id}}) SET n += row.fields"
    for batch in batched(rows, _BATCH):
        bolt.write(query, rows=batch)
    changed = sum(id in held for id in ids)
    return len(ids) - changed, changed


def drop_nodes(bolt: Bolt, label: str, ids: Collection[str]) -> tuple[int, int]:
    """How many were deleted, and how many retired for an edge, which by now cannot be ours."""
    match = NodeSet(label, ID).match
    emptied = {name: None for name in NODE_FIELDS[label] if name not in KEPT_WHEN_RETIRED}
    delete = f"{match} AND NOT (n)--() DELETE n RETURN count(*)"
    retire = f"{match} AND n.{RETIRED} IS NULL SET n += $fields RETURN count(*)"
    removed = retired = 0
    for keys in batched(sorted(ids), _BATCH):
        removed += bolt.write(delete, keys=keys)[0][0]
        retired += bolt.write(retire, keys=keys, fields=emptied | {RETIRED: True})[0][0]
    return removed, retired


def write_edges(bolt: Bolt, label: str, wanted: Mapping[Ends, Fields]) -> tuple[int, int, int]:
    """Our edges that end at this label. How many were added, changed and removed."""
    names = EDGE_FIELDS[label]
    rows = bolt.read(f"""
        MATCH (a:{ENTITY})-[r]->(b:{label}) WHERE r.{MADE_BY_US} = true
        RETURN a.{ID}, type(r), b.{ID}, {", ".join(f"r.{name}" for name in names)}""")
    held = [((source, type, target), tuple(values)) for source, type, target, *values in rows]
    copies = Counter(ends for ends, _ in held)
    # A merge leaves two of an edge that both its nodes had.
    surplus = {ends: n - (ends in wanted) for ends, n in copies.items() if n > (ends in wanted)}
    stale = {ends for ends, fields in held if ends in wanted and fields != wanted[ends]}
    new = wanted.keys() - copies.keys()

    writing = {ends: _named(names, wanted[ends]) for ends in (*stale, *new)}
    for type, batch in _by_type(writing):
        merge = f"MERGE (a)-[r:{type} {{{MADE_BY_US}: true}}]->(b) SET r += row.value"
        bolt.write(f"{_match_ends(label)} {merge}", rows=batch)
    for type, batch in _by_type(surplus):
        delete = f"""
            MATCH (a)-[r:{type}]->(b) WHERE r.{MADE_BY_US} = true
            WITH row, collect(r) AS copies
            UNWIND copies[..row.value] AS copy DELETE copy"""
        bolt.write(f"{_match_ends(label)} {delete}", rows=batch)
    return len(new), len(stale), sum(surplus.values())


def _match_ends(label: str) -> str:
    return f"""
        UNWIND $rows AS row
        MATCH (a:{ENTITY} {{{ID}: row.source}})
        MATCH (b:{label} {{{ID}: row.target}})"""


def _by_type(values: Mapping[Ends, Any]) -> Iterable[tuple[str, Sequence[dict[str, Any]]]]:
    """A type cannot be a parameter, so each has statements of its own."""
    rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for (source, type, target), value in sorted(values.items()):
        rows[quoted(type)].append({"source": source, "target": target, "value": value})
    return ((type, batch) for type in rows for batch in batched(rows[type], _BATCH))


def _named(names: Sequence[str], fields: Fields) -> dict[str, Any]:
    return dict(zip(names, fields, strict=True))
