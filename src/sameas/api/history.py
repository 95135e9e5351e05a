"""The history of a store: what changed between two versions, and the verdicts."""

from msgspec import Struct
from sqlalchemy import Connection

from sameas.core.errors import SameasError
from sameas.core.scope import Scope
from sameas.graph.changes import Delta, Outline, T, net
from sameas.graph.model import Ref
from sameas.ledger.entries import Signature, Undo, Verdict, with_scopes
from sameas.ledger.state import Ledger
from sameas.pipeline.find import find_entity
from sameas.pipeline.lapsed_verdicts import lapsed
from sameas.pipeline.run import current
from sameas.store.database import Database
from sameas.store.graph import MEMBERS, REDIRECTS, entities_by_id
from sameas.store.history import latest_version, load_changes
from sameas.store.ledger import load_acts, load_verdicts, verdicts_about
from sameas.store.scopes import bearers_of


class DocumentChange(Struct, frozen=True):
    change: str
    id: str


class EntityChange(Struct, frozen=True):
    change: str
    id: str
    name: str
    type: str
    details: list[str]


class EdgeChange(Struct, frozen=True):
    change: str
    source: Ref
    type: str
    target: Ref


class Diff(Struct, frozen=True):
    """A change is "added", "changed" or "removed"."""

    since: int
    version: int
    documents: list[DocumentChange]
    entities: list[EntityChange]
    edges: list[EdgeChange]


def diff(store: Database, since: int | None = None, version: int | None = None) -> Diff:
    """The net changes after `since` up to `version`. By default, those of the last run."""
    with current(store) as tx:
        last = latest_version(tx).number
        version = last if version is None else version
        since = max(version - 1, 0) if since is None else since
        if not 0 <= since <= version <= last:
            raise SameasError(f"Give two versions from 0 to {last}, the earlier one first.")
        steps = load_changes(tx, since, last)
        within = steps[: version - since]
        entities, edges = net(s.entities for s in within), net(s.edges for s in within)
        ends = {id for old, new in edges.values() for id in (old or new or ())[::2]}
        refs = {id: entity.ref for id, entity in entities_by_id(tx, ends).items()}
        gone = [id for id, (_, new) in entities.items() if new is None]
        merged_into = {r.id: r.entity_id for r in REDIRECTS.where(tx, "id", gone)}
    for step in steps:
        for id, (old, new) in step.entities.items():
            if outline := new or old:
                refs.setdefault(id, Ref(id, outline.name, outline.type))

    return Diff(
        since,
        version,
        [DocumentChange(change, id) for id, change in _kinds(net(s.documents for s in within))],
        [
            EntityChange(
                change, id, now.name, now.type, _details(*entities[id], merged_into.get(id))
            )
            for id, change in _kinds(entities)
            if (now := entities[id][1] or entities[id][0])
        ],
        [
            EdgeChange(change, refs[edge[0]], edge[1], refs[edge[2]])
            for id, change in _kinds(edges)
            if (edge := edges[id][1] or edges[id][0])
        ],
    )


def _kinds(differences: Delta[T]) -> list[tuple[str, str]]:
    return [
        (id, "added" if old is None else "removed" if new is None else "changed")
        for id, (old, new) in differences.items()
    ]


def _details(old: Outline | None, new: Outline | None, merged_into: str | None) -> list[str]:
    if new is None:
        return [f"merged into {merged_into}"] if merged_into else []
    if old is None:
        return [f'also "{alias}"' for alias in new.aliases]
    before, after = {old.name, *old.aliases}, {new.name, *new.aliases}
    return [
        *([f'was called "{old.name}"'] if old.name != new.name else []),
        *([f"was {old.type or 'untyped'}"] if old.type != new.type else []),
        *(f'gained "{alias}"' for alias in new.aliases if alias not in before),
        *(f'lost "{alias}"' for alias in old.aliases if alias not in after),
    ]


class Logged(Struct, frozen=True):
    id: str
    by: str
    at: str
    note: str
    statements: list[str]
    undone: bool
    can_undo: bool
    lapsed: list[str]
    """The names that it speaks of and nothing mentions, so that it cannot be applied."""


def log(store: Database, entity: str | None = None) -> list[Logged]:
    """Every verdict, or those that speak of one entity, newest first."""
    with current(store) as tx:
        ledger = load_verdicts(tx) if entity is None else _verdicts_on(tx, entity)
        in_vain = lapsed(tx)
        now_at = bearers_of(tx, ledger.names_by_scope())

    def placed(scope: str) -> Scope:
        return Scope(now_at.get(scope, scope))

    acts: dict[Signature, list[Verdict]] = {}
    for line in ledger.verdicts:
        acts.setdefault(line.signed, []).append(line)
    return [
        Logged(
            signed.id,
            signed.by,
            signed.at,
            signed.note,
            list(dict.fromkeys(str(with_scopes(line, placed)) for line in lines)),
            undone=signed.id in ledger.undone,
            can_undo=not (signed.id in ledger.undone or isinstance(lines[0], Undo)),
            lapsed=[str(name.within(placed(name.scope))) for name in in_vain.get(signed, ())],
        )
        for signed, lines in reversed(acts.items())
    ]


def _verdicts_on(tx: Connection, entity: str) -> Ledger:
    members = MEMBERS.where(tx, "entity_id", [find_entity(tx, entity).id])
    lines = verdicts_about(tx, (member.name for member in members)).verdicts
    return load_acts(tx, {line.signed.id for line in lines})
