"""Reading cells, whatever their formatting. A cell that says nothing reads as "" or None."""

import html
import re
from functools import lru_cache

from anyascii import anyascii

_BLANKS = frozenset(
    {"na", "n a", "nan", "none", "null", "nil", "unknown", "missing", "tbd", "tba", "pending"}
)
_WORD = re.compile(r"[a-z0-9]+")
_ADDRESS_PART = re.compile(r"\d+[a-z]{0,2}\b|\d+|[a-z]+")
_EMAIL = re.compile(r"[^\s@<>:;,]+@[^\s@<>;,]+\.\w+")
_URL_START = re.compile(r"^(https?://)?(www\.)?", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=\d)\s*(x|ext\.?|#)\s*\d+$", re.IGNORECASE)
_NUMBER = re.compile(r"(?:[A-Z]{3} )?([^\w\s+]{0,2}) ?(\d[\d.,' ]*) ?(?:[^\w\s]|[A-Z]{3}|kr|zł)?")
_NUMERIC_DATE = re.compile(r"(\d{4}|\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?:[ T]\d\d?:.*)?")
_PACKED_DATE = re.compile(r"((?:19|20)\d\d)(0\d|1[0-2])([0-3]\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORDED_DATE = re.compile(
    rf"(?:(\d\d?)(?:st|nd|rd|th)? )?({'|'.join(_MONTHS)})[a-z]* (?:(\d\d?)[a-z]* )?(\d{{4}}|\d\d)"
)
_STREET_WORDS = {
    "street": "st", "road": "rd", "avenue": "ave", "av": "ave", "boulevard": "blvd", "lane": "ln",
    "drive": "dr", "place": "pl", "square": "sq", "court": "ct", "highway": "hwy", "suite": "ste",
    "apartment": "apt", "north": "n", "south": "s", "east": "e", "west": "w", "ulica": "ul",
}  # fmt: skip
# The digits that a phone number keeps with or without its country and trunk prefixes.
_LOCAL_DIGITS = 8


@lru_cache(maxsize=1 << 16)
def words(cell: str) -> str:
    """The words of a cell, in lower-case ASCII."""
    return " ".join(_WORD.findall(anyascii(html.unescape(cell)).lower()))


def text(cell: str) -> str:
    found = words(cell)
    return "" if found in _BLANKS else found


def address(cell: str) -> str:
    parts: list[str] = _ADDRESS_PART.findall(text(cell).replace("strasse", "str"))
    return " ".join(_STREET_WORDS.get(part, part) for part in parts)


def identifier(cell: str) -> str:
    """A code without its separators and leading zeros. One like 000-000 is a placeholder."""
    code = text(_URL_START.sub("", cell.strip().removesuffix(".0"))).replace(" ", "")
    return "" if len(code) > 3 and len(set(code)) == 1 else code.lstrip("0")


def email(cell: str) -> str:
    found = _EMAIL.search(cell)
    return found[0].casefold() if found else ""


def phone(cell: str) -> str:
    digits = re.sub(r"\D", "", anyascii(_EXTENSION.sub("", cell.strip().removesuffix(".0"))))
    local = digits[-_LOCAL_DIGITS:]
    return local if len(local) > 4 and len(set(local)) > 1 else ""


def number(cell: str) -> float | None:
    """A quantity, with or without a currency, and with either decimal mark."""
    found = _NUMBER.fullmatch(cell.strip())
    if not found:
        return None
    digits = re.sub("[' ]", "", found[2])
    whole, fraction = re.findall(r"^(.*?)(?:[.,](\d*))?$", digits)[0]
    if len(fraction) == 3 and whole != "0" and (digits[-4] == "," or digits[-4] in whole):
        whole, fraction = whole + fraction, ""
    magnitude = float(f"{re.sub('[.,]', '', whole)[:30]}.{fraction}0")
    return -magnitude if "-" in found[1] else magnitude


def date(cell: str) -> str:
    """A date as six digits. Cells differ on the order of day and month, so the lower is first."""
    if found := _NUMERIC_DATE.fullmatch(cell.strip()) or _PACKED_DATE.fullmatch(cell.strip()):
        year, *rest = found.groups() if len(found[1]) == 4 else found.groups()[::-1]
    elif found := _WORDED_DATE.fullmatch(text(cell)):
        year, rest = found[4], [found[1] or found[3] or "0", str(_MONTHS.index(found[2]) + 1)]
    else:
        return ""
    return "".join(f"{part:02}" for part in (int(year) % 100, *sorted(map(int, rest))))
