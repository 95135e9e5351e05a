"""Cleaning what is stored of names that must not be kept."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.evidence import Name
from sameas.core.settings import Settings
from sameas.graph.changes import Changes, Delta, Outline
from sameas.graph.model import Member
from sameas.ledger.entries import Rename, Same, Verdict
from sameas.ledger.erasure import Erasure
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger
from sameas.matching.spelling import spelling_rank
from sameas.pipeline.run import run
from sameas.pipeline.verdicts import sign
from sameas.store.graph import MEMBERS
from sameas.store.history import Version, rewrite_changes
from sameas.store.ledger import append_entries, load_entries, load_verdicts, rewrite_entries
from sameas.store.past_documents import forget_names
from sameas.text.redaction import MARKER

log = logging.getLogger(__name__)


def erase_and_run(
    tx: Connection,
    doomed: Callable[[Name], bool],
    settings: Settings,
    documents: Delta[str],
    redactor: str | None = None,
) -> tuple[Version, Changes]:
    """Take the doomed names out of the ledger, the graph and the history. Every id stays."""
    entries = load_entries(tx)
    erasure = Erasure(entries, doomed)
    members = MEMBERS.all(tx)
    lost = [member.name for member in members if doomed(member.name)]
    gone = {name.spelling for name in (*lost, *erasure.doomed)}
    gone -= {member.name.spelling for member in members if not doomed(member.name)}

    for id in sorted(erasure.forgotten):
        log.warning("An erased name had taught verdict %s, so what it learned is forgotten.", id)
    renaming = list(_renaming(tx, members, doomed, gone, erasure))
    rewrite_entries(tx, entries, erasure.rewritten())
    append_entries(tx, renaming)
    forget_names(tx, doomed)
    result = run(tx, settings, documents, force=True, redactor=redactor)

    def clean(outline: Outline | None) -> Outline | None:
        if outline is None:
            return None
        aliases = tuple(
            a for a in outline.aliases if a not in gone and not doomed(Name(a, outline.type))
        )
        if outline.name in gone or doomed(Name(outline.name, outline.type)):
            return Outline(MARKER, "", aliases)
        return Outline(outline.name, outline.type, aliases)

    def scrub(changes: Changes) -> Changes:
        entities = {id: (clean(old), clean(new)) for id, (old, new) in changes.entities.items()}
        return replace(changes, entities=entities)

    rewrite_changes(tx, scrub)
    return result


def _renaming(
    tx: Connection,
    members: Collection[Member],
    doomed: Callable[[Name], bool],
    gone: Collection[str],
    erasure: Erasure,
) -> Iterator[Verdict]:
    """An entity that loses its name takes the best that it has left, under every policy."""
    ids = {member.entity_id for member in members if doomed(member.name)}
    affected = [member for member in members if member.entity_id in ids]
    ledger = Ledger(v for v in load_verdicts(tx).verdicts if v.signed.id not in erasure.forgotten)
    overlay = Overlay({member.name: member.pin for member in affected if member.pin}, ledger)
    by_entity: defaultdict[str, list[Member]] = defaultdict(list)
    for member in affected:
        by_entity[overlay.identity(member.name).id].append(member)
    shaken = {id: own for id, own in by_entity.items() if any(doomed(m.name) for m in own)}
    signed = sign("sameas", "a name of the entity was erased")
    for _, own in sorted(shaken.items()):
        left = {m.name: m.mentions for m in own if not doomed(m.name) and not m.name.is_erased}
        if not left:
            continue
        identity = overlay.identity(own[0].name)
        heir = min(left, key=lambda name: (not left[name], spelling_rank(name, left)))
        first = erasure.stand_in(identity.first_name)
        if first.is_erased:
            yield Same(first, heir, signed)
        if first.is_erased or identity.name in gone:
            yield Rename(first, heir.spelling if identity.name in gone else identity.name, signed)
