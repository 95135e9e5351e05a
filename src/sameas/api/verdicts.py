"""What a person can say about entities and edges. An entity is given by id, name or `Name`."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.errors import NotFound, SameasError
from sameas.core.evidence import Name
from sameas.graph.completion import Declarations, rejected_triples
from sameas.graph.model import Triple
from sameas.ledger.entries import (
    Apart,
    Ignore,
    Reject,
    Rename,
    Retype,
    Same,
    Signature,
    Undo,
    Verdict,
)
from sameas.ledger.overlay import Overlay
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.find import around, find_document, find_entity, find_names
from sameas.pipeline.verdicts import Recorded, record
from sameas.schema.types import canonical_types, fold_type
from sameas.store import tables
from sameas.store.database import Database
from sameas.store.graph import BARE_EDGES, MEMBERS, MENTIONS, index_key
from sameas.store.ledger import latest_act, load_acts, verdicts_about
from sameas.store.scopes import scopes_of


def merge(
    store: Database,
    survivor: str | Name,
    other: str | Name,
    *,
    by: str | None = None,
    note: str = "",
) -> Recorded:
    """Say that two entities are one. The first keeps its id and name."""

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        left, right = _anchor(tx, survivor), _anchor(tx, other)
        if left == right:
            # Confirming an automatic join makes it hold under every policy.
            left, right = find_names(tx, survivor)[0], find_names(tx, other)[0]
        said = Overlay({}, around(tx, (left, right)).ledger).groups.together(left, right)
        return [] if said else [Same(left, right, signed)]

    return record(store, draft, by, note)


def separate(
    store: Database, one: str | Name, other: str | Name, *, by: str | None = None, note: str = ""
) -> Recorded:
    """Say that two entities, or two names of one entity, are different things."""

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        left, right = _anchor(tx, one), _anchor(tx, other)
        if left == right:
            return _parting(find_names(tx, one)[0], find_names(tx, other), signed)
        near = around(tx, (left, right))
        groups = Overlay(near.pins, near.ledger).groups
        if groups.held_apart(left, right):
            return []
        if groups.together(left, right):
            return [Apart(left, right, signed)]
        # An alias that was named must stay apart even if it later leaves its entity.
        pairs = (left, right), (_as_named(tx, one), _as_named(tx, other))
        return [Apart(*pair, signed) for pair in dict.fromkeys(pairs)]

    return record(store, draft, by, note)


def split(
    store: Database,
    entity: str,
    *,
    names: Iterable[str] = (),
    documents: Iterable[str] = (),
    by: str | None = None,
    note: str = "",
) -> Recorded:
    """Make a new entity of some of an entity's names, or of its mentions in some documents."""
    names, documents = listed(names), listed(documents)
    if bool(names) == bool(documents):
        raise SameasError("Say what to split off, either with --name or with --document.")

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        whole = find_entity(tx, entity)
        mentions = MENTIONS.where(tx, "entity_id", [whole.id])
        held = {m.name.spelling if names else m.document for m in mentions}
        ids = {text if text in held else find_document(tx, text) for text in documents}
        chosen = ids or set(names)
        if missing := chosen - held:
            raise SameasError(
                f"{whole.ref} has no mention {'spelled' if names else 'in'} {min(missing)}. "
                f"`sameas show {whole.id}` lists its names and documents."
            )
        if held <= chosen:
            raise SameasError(f"That is all of {whole.ref}. Leave something for it to keep.")
        if names:
            leaving = {m.name for m in mentions if m.name.spelling in names}
        else:
            scopes = scopes_of(tx, ids)
            leaving = {m.name.within(scopes[m.document]) for m in mentions if m.document in ids}
        staying = [m.name for m in mentions if m.name not in leaving and m.document not in ids]
        kept = min(staying) if whole.first_name in leaving else whole.first_name
        best_first = sorted(leaving, key=lambda n: (n.spelling != whole.name, -len(n.spelling), n))
        return _parting(kept, best_first, signed)

    return record(store, draft, by, note)


def rename(
    store: Database, entity: str | Name, name: str, *, by: str | None = None, note: str = ""
) -> Recorded:
    """Give an entity another name. It keeps its id."""
    spelling = " ".join(name.split())
    if not spelling:
        raise SameasError("A name cannot be empty. To drop the entity, use `sameas ignore`.")

    return record(
        store, lambda tx, signed: renaming(tx, _anchor(tx, entity), spelling, signed), by, note
    )


def renaming(tx: Connection, name: Name, spelling: str, signed: Signature) -> list[Verdict]:
    """The lines that rename an entity, so that a later document with the new name joins it."""
    alias = Name(spelling, name.type, tenant=name.tenant)
    # The graph may not show the latest verdicts yet, and one of those may have taken the name.
    taken = MEMBERS.where(tx, "key", [index_key(spelling)]) or verdicts_about(tx, [alias]).sames
    return [Rename(name, spelling, signed), *([] if taken else [Same(name, alias, signed)])]


def retype(
    store: Database, entity: str | Name, type: str, *, by: str | None = None, note: str = ""
) -> Recorded:
    """Give an entity another type. It keeps its id."""

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        return [Retype(_anchor(tx, entity), canonical_types([type], schema_in(tx))[type], signed)]

    return record(store, draft, by, note)


def ignore(
    store: Database, entity: str | Name, *, by: str | None = None, note: str = ""
) -> Recorded:
    """Say that something is not an entity. Its mentions and edges leave the graph."""
    return record(store, lambda tx, signed: [Ignore(_anchor(tx, entity), signed)], by, note)


def reject(
    store: Database, source: str, type: str, target: str, *, by: str | None = None, note: str = ""
) -> Recorded:
    """Say that an edge is wrong. It leaves the graph, with all that was inferred from it."""

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        start, end = find_entity(tx, source), find_entity(tx, target)
        ids, columns = (start.id, end.id), tables.edges.c
        between = BARE_EDGES.about(tx, [Triple(start.id, type, end.id)]) or BARE_EDGES.meeting(
            tx, columns.source.in_(ids), columns.target.in_(ids)
        )

        def meant(triples: Iterable[Triple]) -> list[str]:
            types = sorted(t.type for t in triples if (t.source, t.target) == ids)
            return (
                [type] if type in types else [t for t in types if fold_type(t) == fold_type(type)]
            )

        if types := meant(edge.triple for edge in between):
            return [Reject(start.first_name, each, end.first_name, signed) for each in types]
        near, declared = around(tx, [start.first_name]), Declarations.of(schema_in(tx))
        if meant(rejected_triples(near.ledger.in_force, near.members.values(), declared)):
            return []
        names = {start.id: start.name, end.id: end.name}
        others = sorted(f"{names[e.source]} —{e.type}→ {names[e.target]}" for e in between)
        raise SameasError(
            f"There is no edge {start.name} —{type}→ {end.name}. "
            + (
                f"Between the two there is: {'; '.join(others)}."
                if others
                else "None joins the two."
            )
        )

    return record(store, draft, by, note)


def undo(
    store: Database, verdict: str | None = None, *, by: str | None = None, note: str = ""
) -> Recorded:
    """Take back a verdict, or the latest one, and with it all that followed from it."""

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        id = verdict or latest_act(tx)
        act = load_acts(tx, [id])
        if not act.verdicts:
            raise NotFound(f"There is no verdict {id or 'left'} to undo. See `sameas log`.")
        return [] if act.undone else [Undo(id, signed)]

    return record(store, draft, by, note)


def _anchor(tx: Connection, what: str | Name) -> Name:
    if isinstance(what, str):
        return find_entity(tx, what).first_name
    return replace(what, type=canonical_types([what.type], schema_in(tx))[what.type])


def _as_named(tx: Connection, what: str | Name) -> Name:
    return find_names(tx, what)[0] if isinstance(what, str) else _anchor(tx, what)


def _parting(kept: Name, leaving: Sequence[Name], signed: Signature) -> list[Verdict]:
    if kept in leaving:
        raise SameasError(
            f"Both are the name {kept}. For two things with one name, use "
            "`sameas split NAME --document DOCUMENT`."
        )
    first, *others = leaving
    return [Apart(kept, first, signed), *(Same(first, other, signed) for other in others)]


def listed(values: Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)
