"""Proposals and link wishes: remarks on a pair that leave the graph as it is."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from sameas.api.review.current_entities import Standing
from sameas.core.errors import SameasError
from sameas.graph.model import Ref
from sameas.ledger.entries import Proposal, Signature, Verdict, Wish
from sameas.pipeline.find import find_entity
from sameas.pipeline.verdicts import Recorded, record
from sameas.store.database import Database
from sameas.store.ledger import load_verdicts


def propose(
    store: Database, left: str, right: str, *, by: str | None = None, note: str = ""
) -> Recorded:
    """Ask a person whether two entities are one. It merges nothing."""

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        names = find_entity(tx, left).first_name, find_entity(tx, right).first_name
        now = Standing(tx, names)
        for apart in now.groups.held_apart(*names):
            raise SameasError(f"A person has answered that: {apart} ({apart.signed}).")
        known = {now.subject(p.left, p.right) for p in now.ledger.of_kind(Proposal)} | now.declined
        settled = now.groups.together(*names) or now.subject(*names) in known
        return [] if settled else [Proposal(*names, signed)]

    return record(store, draft, by, note)


def wish(store: Database, left: str, right: str, note: str, *, by: str | None = None) -> Recorded:
    """Say how two entities are related, where no relation type fits. It makes no edge."""

    def draft(tx: Connection, signed: Signature) -> Sequence[Verdict]:
        return [Wish(find_entity(tx, left).first_name, find_entity(tx, right).first_name, signed)]

    return record(store, draft, by, note)


class WishGroup(Struct, frozen=True):
    note: str
    types: list[tuple[str, str]]
    pairs: list[tuple[Ref, Ref]]


def wishes(store: Database) -> list[WishGroup]:
    """The link wishes by their wording, commonest first: a draft of the relation vocabulary."""
    with store.reading() as tx:
        lines = load_verdicts(tx).of_kind(Wish)
        now = Standing(tx, (name for line in lines for name in (line.left, line.right)))
    groups: defaultdict[str, set[tuple[Ref, Ref]]] = defaultdict(set)
    for line in lines:
        wording = " ".join(line.signed.note.casefold().replace("_", " ").strip(" .").split())
        groups[wording].add((now.ref(line.left), now.ref(line.right)))
    found = (
        WishGroup(note, sorted({(a.type, b.type) for a, b in pairs}), sorted(pairs))
        for note, pairs in groups.items()
    )
    return sorted(found, key=lambda group: (-len(group.pairs), group.note))
