"""Verdicts that can no longer be applied, since nothing mentions what they speak of."""

import logging
from collections.abc import Collection, Generator
from contextlib import contextmanager

from sqlalchemy import Connection

from sameas.core.evidence import Name
from sameas.ledger.entries import Apart, Ignore, Reject, Rename, Retype, Same, Signature, names_in
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger
from sameas.pipeline.find import around
from sameas.store.graph import MENTIONS, members_by_name
from sameas.store.ledger import load_verdicts, verdicts_about
from sameas.store.past_documents import load_past
from sameas.store.scopes import scopes_of

log = logging.getLogger(__name__)

_MOST_NAMED = 10
_ON_NAMES = Same | Apart | Rename | Retype | Ignore | Reject


def lapsed(tx: Connection, only: Collection[Name] | None = None) -> dict[Signature, list[Name]]:
    """The names that each act in force speaks of in vain, among `only` these if they are given."""
    spoken_of = load_verdicts(tx).judged_names() if only is None else only
    known = members_by_name(tx, spoken_of).values()
    names = set(spoken_of) - {member.name for member in known if member.mentions or member.ignored}
    past = (version.names for version in load_past(tx)) if only is None and names else [names]
    once_mentioned = {name.spelling for each in past for name in each}
    near = around(tx, names, whole=True)
    pins, ledger = near.pins, near.ledger
    mentioned = [name for name, m in near.members.items() if m.mentions or m.ignored]
    # An alias may wait for its first mention, but a merge does not bring back a name that has gone.
    entities, trees = Overlay(pins, ledger).groups, Overlay(pins, Ledger(ledger.aparts)).groups
    live = {groups: set(map(groups.handle, mentioned)) for groups in (entities, trees)}

    found: dict[Signature, list[Name]] = {}
    for line in (line for line in ledger.in_force if isinstance(line, _ON_NAMES)):
        for name in (name for name in names_in(line) if name in names):
            had = not name.is_erased and (name.scope or name.spelling in once_mentioned)
            groups = trees if isinstance(line, Same) and had else entities
            if groups.handle(name) not in live[groups] and name not in found.get(line.signed, ()):
                found.setdefault(line.signed, []).append(name)
    return found


@contextmanager
def report_lapses(tx: Connection, leaving: Collection[str]) -> Generator[None]:
    """Warn of the verdicts that have no effect once these documents have changed or gone."""
    scopes = set(scopes_of(tx, leaving).values())
    names = {found.name for found in MENTIONS.where(tx, "document", leaving)}
    judged = verdicts_about(tx, names, scopes).judged_names()
    at_risk = {name for name in judged if name.scope in scopes or name in names}
    before = lapsed(tx, at_risk - names)
    yield
    after = lapsed(tx, at_risk)
    new = [(signed, names) for signed, names in after.items() if names != before.get(signed)]
    for signed, names in new[:_MOST_NAMED]:
        log.warning("Verdict %s no longer applies: %s has gone.", signed.id, names[0])
    if len(new) > _MOST_NAMED:
        log.warning("Nor do %d more. `sameas log` marks them all.", len(new) - _MOST_NAMED)
