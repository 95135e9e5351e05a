"""What makes questions alike enough to be answered together."""

from sameas.matching.learning.differences import difference
from sameas.matching.learning.pairs import AGAINST, FOR, subject_of
from sameas.matching.questions.candidates import Candidate


def way_of_differing(candidate: Candidate) -> str:
    """A phrase that all like questions share. It is empty if there is nothing to go by."""
    left, right, terms = candidate.left, candidate.right, dict(candidate.terms)
    if candidate.joined:
        return ""
    if left.scope and right.scope and terms:
        sides = (
            (label, [term.removesuffix(ending) for term in terms if term.endswith(ending)])
            for label, ending in (("for", FOR), ("against", AGAINST))
        )
        listed = (f"{label}: {', '.join(sorted(its))}" for label, its in sides if its)
        return "; ".join((subject_of(left, right), *listed))
    if "acronym" in terms:
        return "one has the other's initials"
    shape, words = difference(left.spelling, right.spelling)
    if words or left.type == right.type:
        return ", and ".join(words) or shape
    return "one name, as {} and as {}".format(*sorted(n.type or "untyped" for n in (left, right)))
