"""A name's form, described in one line of text.

A form is what the scorer compares. Names share one if they differ only in case, punctuation,
inflection, degrees, the spelling of an umlaut or a legal form, or whether a surname comes first.
"""

from sameas.core.evidence import Name
from sameas.core.hashing import hash63
from sameas.matching.names.acronyms import is_acronym
from sameas.matching.names.code_names import is_code, is_slug
from sameas.matching.names.endings import Stemmer
from sameas.matching.names.legal_forms import ANY_COMPANY
from sameas.matching.names.nouns import american, singular
from sameas.matching.names.numerals import with_digits
from sameas.matching.names.parts import take_apart
from sameas.matching.names.romanisation import with_umlauts_spelled_out
from sameas.matching.names.wordlists import PERSON

FIELDS = 7
"""Core, qualifier, legal form, generation, affixes, acronym mark and type, between tabs."""
SIZE_SHIFT = 55
_LONGEST_INITIALS = 4
"""A longer word in capitals is as likely a name: MÜLLER."""


def describe(name: Name, stem: Stemmer) -> str:
    core, qualifier, legal_forms, generation, affixes = take_apart(name.spelling, name.type)
    if len(core) > 1 and len(core[-1]) == 1 and _is_spelled_out(core):
        core = ["".join(core)]
    acronym = len(core) == 1 and is_acronym(name.spelling)
    core = words = with_digits(core, name.type)
    # The plural of a name of code names something else.
    if stem.inflects and not acronym:
        core = core if _is_written_as_code(name) else list(map(stem, core))
    elif name.type != PERSON and has_lower_case_end(name) and not (qualifier or legal_forms):
        core = core if _is_written_as_code(name) else [american(singular(word)) for word in core]
    if not (name.spelling.isascii() or (acronym and len(core[0]) <= _LONGEST_INITIALS)):
        core = with_umlauts_spelled_out(core, words, name.spelling)
    if len(legal_forms) > 1:
        legal_forms = sorted(set(legal_forms) - {ANY_COMPANY}) or legal_forms[:1]
    return (
        f"{' '.join(core)}\t{' '.join(qualifier)}\t{' '.join(legal_forms)}\t{generation}\t"
        f"{' '.join(affixes)}\t{'A' * acronym}\t{name.type.replace(chr(9), ' ')}"
    )


def form_id(description: str, tenant: str) -> int:
    """A hash under the form's size, so that postings can be ranked without loading the forms."""
    core, qualifier, _ = description.split("\t", 2)
    words = f"{core} {qualifier}" if qualifier else core
    size = min(len(words) + 4 * words.count(" ") + 4, 255)
    return size << SIZE_SHIFT | hash63(description + tenant) >> (63 - SIZE_SHIFT)


def acronym_in(description: str) -> str:
    """Its letters, or "" if the form is no acronym."""
    core, *_, is_one, _ = description.split("\t")
    return is_one and core


def has_lower_case_end(name: Name) -> bool:
    """Whether it is written as a common noun is: "heat exchanger", "Wilson disease"."""
    return name.spelling.rpartition(" ")[2].islower()


def _is_written_as_code(name: Name) -> bool:
    return is_code(name.spelling) or is_slug(name.spelling)


def _is_spelled_out(words: list[str]) -> bool:
    return all(len(word) == 1 and word.islower() for word in words)
