"""The titles before a person's name and the degrees after it. All are written folded."""

import re

from sameas.matching.keys import fold, split_words
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.legal_forms import is_legal_form
from sameas.matching.names.wordlists import BODIES, GENERATIONS, SURNAME_PARTICLES, word_set

_TITLES = word_set(
    """mr mrs ms miss mx dr prof professor sir dame rev revd reverend hon sen rep gov gen col capt
    lt sgt herr frau mme mlle monsieur madame sra srta senor senora signor signora dott dottor
    dottoressa dra drs doktor docteur professeur dipl mgr mudr judr phdr rndr mvdr проф"""
)
_SHORTENED_TITLES = word_set("ing inz mag lic doc avv arch ir bc priv univ assoc asst pd pr fr sr")
"""These are titles only with a full stop: ING Bank is no engineer."""
_OFFICES = word_set(
    """president senator representative governor mayor judge justice chancellor minister prime
    premier secretary general colonel captain lieutenant sergeant admiral coach ceo chairman
    doctor"""
)
"""These are titles only of a known person: General Motors Europe is no general."""
_FACULTIES = word_set(
    """med dent vet phil jur iur rer nat pol soc oec techn theol sc habil hab mult doz kfm psych
    inf ssa n"""
)
"""What follows a title, as in "Dr. rer. nat." and "Dipl.-Kfm."."""

_DEGREE = re.compile(
    r"""[bmd](sc|phil|litt|tech|pharm) | (ph|pharm|psy)d
    | [mf]rc[a-z]{1,5} | fa(cs|cp|cc|cog|ap|an) | ll[bmd] | [mocdk]be
    | md | rn | qc | kc | mp | dds | dmd | dvm | esq | mba | mph | mbbs | mbchb | drph
    | bsn | msn | dnp | aprn | crna | fnp | lpn | lcsw | msw | dpt | dpm | cpa | cfa | cfp | pmp
    | cissp | csc | drsc | acca | frs | mfa | mpa | mep""",
    re.VERBOSE,
)
_SHORT_DEGREES = word_set(
    "ma ms ba bs do od jd pe pa np dc nd pt rd pac meng beng med edd scd mres ceng peng"
)
"""These are also names, words or initials, so they need a comma, or capitals as in MEng."""
STATES = word_set("md ma ms pa dc nd")
_LAST_WORD = re.compile(r"(?P<rest>.*[^\s,/])(?P<gap>[\s,/]+)\(?(?P<word>[^\s,/()]+)\)?[\s,]*")
_DISTINCTION = re.compile(r" ?\((?:Hons|Oxon|Cantab)\.?\)|(?<=[A-Z])\(C\)")
_REGIONS = word_set("usa uae prc emea apac latam")
_PARTED_DEGREE = re.compile(r"\b(Ph|[BMD])\. (?=D\b|Sc\b|Eng\b|Phil\b)")


def take_titles(words: list[str], text: str, *, is_person: bool) -> list[str]:
    """Remove the titles from the folded words of `text`, and return them.

    Of a name that may be no person's, two words must be left.
    """
    titles: list[str] = []
    while len(words) > 2 - is_person and words[1] not in ("of", "for", "and"):
        word = words[0]
        if titles and words[:2] == ["h", "c"] and "h.c." in text.replace(" ", "") and words[3:]:
            titles.append("hc")
            del words[:2]
        elif (
            word in _TITLES
            or (word in _OFFICES and is_person)
            or (word in _SHORTENED_TITLES and f"{word}." in text)
            or (word in _FACULTIES and titles and (f"{word}." in text or f".{word}" in text))
        ):
            titles.append(words.pop(0))
        else:
            break
    return titles


def without_degrees(spelling: str, *, is_person: bool) -> tuple[str, list[str]]:
    """The spelling less its degrees, and any that may be a state instead, as MD may."""
    end = spelling.rpartition(" ")[2]
    if end[1:].islower() and end.isalpha() and not _DEGREE.fullmatch(end.lower()):
        return spelling, []  # Most names.
    name = _DISTINCTION.sub("", _PARTED_DEGREE.sub(r"\1.", spelling))
    taken: list[re.Match[str]] = []
    while (last := _LAST_WORD.fullmatch(name)) and _may_be_letters(last):
        name = last["rest"]
        taken.append(last)
    # A known degree vouches for all that follows it, and for letters between it and a comma.
    for at, last in reversed(list(enumerate(taken))):
        vouched = "," in last["gap"] and any(_DEGREE.fullmatch(_letters(it)) for it in taken[:at])
        if _is_a_name(last, is_person) and (vouched or _is_degree(last, is_person)):
            is_state = not (at or is_person) and "," in last["gap"] and _letters(last) in STATES
            return last["rest"], [_letters(last)] * is_state
    return spelling, []


def _letters(last: re.Match[str]) -> str:
    return "".join(split_words(fold(last["word"])))


def _may_be_letters(last: re.Match[str]) -> bool:
    letters = _letters(last)
    is_short = letters.isalpha() and len(letters) <= 7 and letters not in GENERATIONS
    in_capitals = sum(map(str.isupper, last["word"])) > 1
    is_no_surname = "," in last["gap"] or letters == "esq" or set(letters).isdisjoint("aeiou")
    stands_out = in_capitals or (is_no_surname and bool(_DEGREE.fullmatch(letters)))
    return is_short and stands_out and " " in last["rest"]


def _is_a_name(last: re.Match[str], is_person: bool) -> bool:
    words = split_words(fold(last["rest"]))
    is_plain = all(word.isalpha() for word in words) and BODIES.isdisjoint(words[-1:])
    return is_person or (is_plain and "of" not in words)


def _is_degree(last: re.Match[str], is_person: bool) -> bool:
    letters, rest = _letters(last), last["rest"]
    if "," not in last["gap"]:
        is_mixed = letters in _SHORT_DEGREES and not last["word"].isupper()
        return is_mixed or bool(_DEGREE.fullmatch(letters))
    if rest.split()[0].lower() in SURNAME_PARTICLES and len(rest.split()) == 2:
        return False  # Van Dalen, M.A.
    if letters in _SHORT_DEGREES or _DEGREE.fullmatch(letters):
        return True
    # No list is whole, so other capitals count too where they follow what is plainly a person.
    if len(letters) < 3 or "." in last["word"] or rest.isupper():
        return False
    is_a_firm = letters in _REGIONS or is_legal_form(letters)
    return is_person or (not is_a_firm and bool(nicknames_of(fold(rest.split()[0]))))
