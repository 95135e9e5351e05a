"""Hosts, paths, keys and packages: names in which every character counts, known by their shape."""

import re

from sameas.matching.names.wordlists import PARTICLES, word_set

_ADDRESS = re.compile(
    r"""
      (?: [a-z]+:// )? [\w@~./-]* \w\w \. [a-z] [\w-]+ (?: [./:] [\w.~/-]* )?  # shop.example/cart
    | [A-Z][\w-]+ (?: \. [A-Z][\w-]+ ){2,} | [A-Z]{3,} \. [A-Z]{2,}            # System.IO.File
    | (?: [~.]{0,2} / | @ | (?= [a-z\d_-]{3} ) ) [\w.-]+ (?: / [\w.{}*-]+ )+ /?  # @types/node
    | [~.]{0,2} / [\w.-]+ /? | [a-z\d]+ :// \S+ | \S* \\ \w \S*
    """,
    re.VERBOSE | re.ASCII,
)
_IDENTIFIER = re.compile(
    r"""
      [$_]* (?: [a-z\d]+ (?: _+ [a-z\d]+ )+ | [A-Z\d]+ (?: _+ [A-Z\d]+ )+ ) _*  # max_age, MAX_AGE
    | [a-z]{3,} (?: [A-Z] [a-z\d]+ [A-Z]* )+                                   # maxAge
    | \w+ (?: :: \w+ )+ | --[a-z][\w-]+
    """,
    re.VERBOSE | re.ASCII,
)
_KEBAB_CASE = re.compile(r"[a-z\d]+(?:-[a-z\d]+)+")
_PASCAL_CASE = re.compile(r"[A-Z]+[a-z\d]+_?[A-Z]\w*|[A-Z]{2,}[a-z]{2,}")
_SIGN_OF_CODE = re.compile(r"[./_:\\][\w.]|--|[a-z][A-Z]")
_PROSE = re.compile(r"(?<!\S)(?:[a-z]+/[a-z]+|[A-Z]+\.[A-Z]+)(?!\S)")
"""Among other words, these are no code: and/or, ASP.NET."""
_BOUND = PARTICLES | word_set("co ex re non pre post anti sub self over up off offs out")
_AROUND = "`'\"()[],;"


def codes_in(spelling: str) -> list[str]:
    """The words of a name that are surely code."""
    if not _SIGN_OF_CODE.search(spelling):
        return [spelling] if spelling.count("-") > 1 and is_slug(spelling) else []
    text = _PROSE.sub(" ", spelling) if " " in spelling else spelling
    words = (word.strip(_AROUND) for word in text.split())
    return [word for word in words if _ADDRESS.fullmatch(word) or _IDENTIFIER.fullmatch(word)]


def is_code(spelling: str) -> bool:
    return " " not in spelling and bool(codes_in(spelling))


def may_both_be_code(left: str, right: str) -> bool:
    """Alone, OrderService could be a brand and billing-worker a word. Two alike are likely code.

    So is one of them beside a part of itself: Order, worker.
    """
    if all(name.count("-") > 1 and " " not in name for name in (left, right)):  # X-Request-Id
        return True
    if _KEBAB_CASE.fullmatch(left) and _KEBAB_CASE.fullmatch(right):
        return is_slug(left) or is_slug(right) or left.count("-") != right.count("-")
    short, long = sorted((left, right), key=len)
    if is_slug(long):
        return short.isalpha() and short.lower() in long
    is_first_part = long.startswith(short) and long[len(short) :][:1].isupper()
    return bool(_PASCAL_CASE.fullmatch(long) and (is_first_part or _PASCAL_CASE.fullmatch(short)))


def is_slug(spelling: str) -> bool:
    """Whether whole words are tied by hyphens: billing-worker, but not e-mail or point-of-sale."""
    words = spelling.split("-") if _KEBAB_CASE.fullmatch(spelling) else ()
    return bool(words) and all(len(w) > 1 and w.isalpha() and w not in _BOUND for w in words)


def are_two_addresses(left: str, right: str) -> bool:
    """Whether both are hosts or paths, and differ if only in punctuation, which keys ignore."""
    if " " in left or not (_ADDRESS.fullmatch(left) and _ADDRESS.fullmatch(right)):
        return False
    ours, theirs = (spelling.lower().strip("./") for spelling in (left, right))
    return ours != theirs
