"""Making a database's nodes agree with the store on which of them are one thing."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from neo4j import ManagedTransaction

from sameas.core.batches import batched
from sameas.sources.neo4j import editing
from sameas.sources.neo4j.bolt import Bolt, quoted
from sameas.sources.neo4j.editing import Key, Move, NodeSet, Relationship
from sameas.sources.neo4j.nodes import LabelledNode, unite
from sameas.sources.neo4j.projection import MADE_BY_US
from sameas.sources.neo4j.saved import MERGES, SavedEdge, SavedMerge, before, marked, marks
from sameas.sources.neo4j.values import to_json
from sameas.store.database import Database
from sameas.store.undo_log import UndoRecord, load_undo, save_undo

log = logging.getLogger(__name__)

_BATCH = 200

Standing = dict[Key, dict[str, SavedMerge]]
"""The merges that each survivor holds, by id, oldest first."""


class MergePlan(NamedTuple):
    unmerge: Standing
    merge: dict[Key, Key]
    """The survivor of each loser, once those merges are undone."""
    restored: set[Key]
    """The nodes that come back and stay."""


class MergeCounts(NamedTuple):
    merged: int = 0
    moved_edges: int = 0
    missing_edges: int = 0
    """Edges that could not go back, as someone has deleted or rewritten them since the merge."""


def standing_merges(bolt: Bolt, scope: NodeSet, store: Database) -> Standing:
    held = bolt.read(f"""
        MATCH (n:{quoted(scope.label)}) WHERE n.{MERGES} IS NOT NULL
        RETURN n.{quoted(scope.key)}, n.{MERGES}""")
    bodies = _saved(store, {id for _, ids in held for id in ids})
    saved = {id: SavedMerge.decode(body) for id, body in bodies.items()}
    in_scope = {
        id
        for id, merge in saved.items()
        if scope.label in merge.loser.labels and scope.key in merge.loser.properties
    }
    standing = {key: {id: saved[id] for id in ids if id in in_scope} for key, ids in held}
    return {key: merges for key, merges in standing.items() if merges}


def _saved(store: Database, ids: Collection[str]) -> dict[str, str]:
    if not ids:  # There may be no store yet.
        return {}
    with store.reading() as tx:
        bodies = load_undo(tx, ids)
    if unknown := len(ids) - len(bodies):
        log.warning(
            "Merges in this database that %s has no record of, and so cannot undo: %d. "
            "Another store made them, or they were purged.",
            store.name,
            unknown,
        )
    return bodies


def plan(
    scope: NodeSet, present: Collection[Key], standing: Standing, survivors: Mapping[Any, Key]
) -> MergePlan:
    """`survivors` says where each key belongs, and a key that it lacks belongs nowhere.

    A survivor gives back all its merges or none, and does so before it is merged itself. So a
    record never holds what another merge brought, and any one verdict can be undone.
    """
    unmerge: Standing = {}
    back: set[Key] = set()
    for holder, merges in standing.items():
        losers = {merge.loser.properties[scope.key] for merge in merges.values()}
        if {survivors.get(key) for key in (holder, *losers)} not in ({holder}, {None}):
            unmerge[holder] = merges
            back |= losers
    nodes = {*present, *back}
    merge = {key: to for key, to in survivors.items() if key != to and key in nodes}
    return MergePlan(unmerge, merge, back - merge.keys())


def carry_out(
    bolt: Bolt, scope: NodeSet, plan: MergePlan, store: Database, documents: Mapping[Key, str]
) -> MergeCounts:
    """`documents` stand for the nodes, and a node's saved merge is erased with its own."""
    _check_saveable(bolt, scope, plan.merge)
    merged = moved = missing = 0
    for holders in batched(plan.unmerge.items(), _BATCH):
        missing += bolt.atomically(partial(_unmerge, scope, dict(holders)))
    for pairs in batched(plan.merge.items(), _BATCH):
        nodes, edges = bolt.atomically(partial(_merge, scope, dict(pairs), store, documents))
        merged, moved = merged + nodes, moved + edges
    return MergeCounts(merged, moved, missing)


def _check_saveable(bolt: Bolt, scope: NodeSet, losers: Iterable[Key]) -> None:
    """A value that an undo could not put back is refused before the first merge, not part way."""
    for keys in batched(losers, _BATCH):
        for held in ("RETURN properties(n)", "MATCH (n)-[r]-() RETURN properties(r)"):
            for [properties] in bolt.read(f"{scope.match} {held}", keys=keys):
                to_json(list(properties.values()))


def _merge(
    scope: NodeSet,
    survivors: Mapping[Key, Key],
    store: Database,
    documents: Mapping[Key, str],
    tx: ManagedTransaction,
) -> tuple[int, int]:
    locked = editing.lock(tx, scope, {*survivors, *survivors.values()})
    pairs = {loser: to for loser, to in survivors.items() if loser in locked and to in locked}
    goes_to = {locked[loser].element: locked[to].element for loser, to in pairs.items()}
    links = editing.links_of(tx, goes_to)
    theirs = [link for link in links if link.properties.get(MADE_BY_US) is not True]
    edges: defaultdict[str, list[SavedEdge]] = defaultdict(list)
    for link in theirs:
        edges[link.start].append(SavedEdge(link.type, True, link.properties))
        edges[link.end].append(SavedEdge(link.type, False, link.properties))

    united = {to: locked[to].node for to in pairs.values()}
    records: list[UndoRecord] = []
    ids: dict[str, str] = {}
    for key, to in pairs.items():
        element, node = locked[key]
        loser = LabelledNode(
            node.labels, {p: v for p, v in node.properties.items() if p not in scope.ours}
        )
        only_ours = loser == LabelledNode(frozenset({scope.label}), {scope.key: key})
        if scope.ours and only_ours and not edges[element]:
            continue
        survivor, gains = unite(united[to], loser, scope.joined)
        ids[element], body = SavedMerge(loser, gains, tuple(edges[element])).encode()
        records.append(UndoRecord(ids[element], "", documents.get(key, ""), body))
        united[to] = marked(survivor, [*marks(survivor.properties), ids[element]])
    # Only erasure deletes these: a backup or a copy of the database may still hold the merge.
    with store.writing() as saving:
        save_undo(saving, records)

    def moved(link: Relationship) -> Move:
        ends = {"start": link.start, "end": link.end}
        new = [f"{ids[at]} {side}" for side, at in ends.items() if at in ids]
        start, end = (goes_to.get(at, at) for at in ends.values())
        ours = link.properties.get(MADE_BY_US) is True
        return Move(link, start, end, [] if ours else [*marks(link.properties), *new])

    editing.move(tx, map(moved, links))
    # The loser goes first, since a value that the survivor gains may have to be unique.
    editing.delete(tx, goes_to)
    editing.update(tx, locked, united)
    return len(pairs), len(theirs)


def _unmerge(scope: NodeSet, standing: Standing, tx: ManagedTransaction) -> int:
    holders = editing.lock(tx, scope, standing)
    merges = {
        id: merge
        for key, (_, node) in holders.items()
        for id, merge in standing[key].items()
        if id in marks(node.properties)
    }
    editing.update(
        tx, holders, {key: before(at.node, standing[key]) for key, at in holders.items()}
    )

    # Whoever made a loser may have made it again since, and then the two are united.
    keys = {id: merge.loser.properties[scope.key] for id, merge in merges.items()}
    remade = editing.lock(tx, scope, keys.values())
    losers = {key: at.node for key, at in remade.items()}
    for id, merge in reversed(merges.items()):
        newer = losers.get(keys[id])
        losers[keys[id]] = unite(newer, merge.loser, scope.joined)[0] if newer else merge.loser
    editing.update(tx, remade, {key: losers[key] for key in remade})
    editing.create(tx, (node for key, node in losers.items() if key not in remade))

    locked = editing.lock(tx, scope, [*holders, *losers])
    moves: list[Move] = []
    missing = sum(len(merge.edges) for merge in merges.values())
    for link in editing.links_of(tx, (locked[key].element for key in holders)):
        ends, kept = {"start": link.start, "end": link.end}, list[str]()
        for mark in marks(link.properties):
            id, _, side = mark.partition(" ")
            if id in merges:
                ends[side] = locked[keys[id]].element
                missing -= 1
            else:
                kept.append(mark)
        if kept != marks(link.properties):
            moves.append(Move(link, ends["start"], ends["end"], kept))
    editing.move(tx, moves)
    return max(missing, 0)
