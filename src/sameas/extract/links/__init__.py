"""Local links: the short forms that one document uses for its own fuller names."""

from collections.abc import Iterator, Mapping, Sequence

from sameas.core.evidence import LocalLink, Mention
from sameas.extract.links.local_names import MOST_BEARERS, LocalName, is_written_within, local_names
from sameas.extract.links.rules import LinkProposal, by_rules
from sameas.extract.links.weighed import by_weight
from sameas.matching.names.acronyms import is_acronym
from sameas.matching.names.code_names import is_code, may_both_be_code


def propose_links(mentions: Sequence[Mention], text: str) -> tuple[LocalLink, ...]:
    """Link each short form that has one reading in this document."""
    if len(mentions) < 2:
        return ()
    names = local_names(mentions)
    proposals: dict[int, LinkProposal] = {}
    for proposal in by_rules(names, text):
        proposals.setdefault(proposal.short.at, proposal)
    proposals |= {it.short.at: it for it in by_weight(names, text, proposals)}
    links = {
        at: LocalLink(at, full.at, proposal.reason)
        for at, proposal in sorted(proposals.items())
        if (full := _one_reading(proposal.readings)) and not _are_code(proposal.short, full)
    }
    return tuple(_to_the_fullest(links))


def _one_reading(readings: Sequence[LocalName]) -> LocalName | None:
    """The best of the names, if they are all ways to write one."""
    if not 0 < len(readings) <= MOST_BEARERS:
        return None
    longest = max(readings, key=lambda name: (len(name.words), len(name.spelling)))
    if not all(is_written_within(name, longest) for name in readings):
        return None
    return min(readings, key=lambda name: (len(name.parts.affixes), -name.mentions, name.at))


def _are_code(short: LocalName, full: LocalName) -> bool:
    """No host or key is short for another, and the end of one is no surname."""
    is_part = is_code(full.spelling) and not is_acronym(short.spelling)
    return is_part or may_both_be_code(short.spelling, full.spelling)


def _to_the_fullest(links: Mapping[int, LocalLink]) -> Iterator[LocalLink]:
    """A name that is short for a short form stands for what that one does. A ring has no links."""
    for link in links.values():
        full, passed = link.full, {link.short}
        while full in links and full not in passed:
            passed.add(full)
            full = links[full].full
        if full not in links:
            yield LocalLink(link.short, full, link.reason)
