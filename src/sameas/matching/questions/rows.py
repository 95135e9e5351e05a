"""Questions about the rows of tables. A table's model is fitted to all its rows at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from sameas.core.evidence import Corpus, Name
from sameas.ledger.entries import Join, Rule
from sameas.ledger.naming import name_mentions
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.matching.judge_answers import pair
from sameas.matching.learning.pairs import JOINED, terms_of
from sameas.matching.matcher import Match, strongest_first
from sameas.matching.questions.candidates import Candidate, benefit, recheck
from sameas.matching.questions.explanations import explained
from sameas.matching.records import find_tables
from sameas.matching.unsupported_joins import loose_parts

_STILL_LIKELY = 0.3
_WEAK = 0.9
_WEAKLY_JOINED = 'they are one entity now, on a low score, and only "apart" parts them'


def row_candidates(corpus: Corpus, pins: Pins) -> Iterator[Candidate]:
    """They take the entities as the pins alone have them, so that no verdict outdates them."""
    naming = name_mentions(corpus, pins, Ledger())
    overlay, counts = Overlay(pins, Ledger()), naming.borne(pins)
    handle, tables = overlay.groups.handle, find_tables(corpus, naming)
    rows: defaultdict[Name, list[Name]] = defaultdict(list)
    exclusive: defaultdict[Name, set[str]] = defaultdict(set)
    for name in counts:
        rows[handle(name)].append(name)
    for row, value in (item for table in tables for item in table.unique_within.items()):
        exclusive[handle(row)].add(value)

    support: list[Match] = []
    for table in (table for table in tables if not table.names_only):
        matcher, best = table.matcher(), dict[tuple[Name, Name], Match]()
        for match in strongest_first(matcher.matches(table.rows.keys() & counts.keys())):
            a, b = pair(handle(match.left), handle(match.right))
            if a != b and exclusive[a].isdisjoint(exclusive[b]):
                best.setdefault((a, b), match)
            elif match.score >= _STILL_LIKELY:
                support.append(match)
        every = matcher.reasons([(match.left, match.right) for match in best.values()])
        for (ends, match), reasons in zip(best.items(), every, strict=True):
            ranked = sorted((-len(rows[end]), overlay.identity(end).first_name) for end in ends)
            (most, left), (fewest, right) = ranked
            priority = round(match.score * benefit(-most, -fewest, -fewest), 6)
            asked = left, right, round(match.score, 3), explained(match, reasons)
            compared = (match.left,), (match.right,)
            yield Candidate(*asked, None, False, priority, compared, terms_of(reasons), True)

    def doubted(join: Join) -> bool:
        return join.rule is Rule.SCORE and bool(join.name.scope)

    for part in loose_parts(overlay, Ledger(), counts, doubted, support):
        yield recheck(part.kept, part.names[0])
    yield from _weak_joins(overlay, counts)


def _weak_joins(overlay: Overlay, counts: Mapping[Name, int]) -> Iterator[Candidate]:
    """The rows that joined on a low score. Such a question mends something if it gets a no."""
    followers = Counter[Name]()
    for name in counts:
        while name in overlay.joins:
            followers[name] += 1
            name = overlay.joins[name].through
    for join in overlay.joins.values():
        left, right, score = join.through, join.name, join.score or 1
        if (
            join.rule is Rule.SCORE
            and score < _WEAK
            and right.scope
            and {left, right} <= counts.keys()
        ):
            sides = followers[right], len(overlay.groups.members(right)) - followers[right]
            priority = round((1 - score) * benefit(*sides, fewest_mentions=min(sides)), 6)
            reasons = (
                _WEAKLY_JOINED,
                *explained(Match(left, right, score, sure=False), join.reasons),
            )
            asked, terms = (left, right, round(score, 3), reasons), terms_of(join.reasons)
            yield Candidate(
                *asked, None, True, priority, ((left,), (right,)), ((JOINED, 1), *terms)
            )
