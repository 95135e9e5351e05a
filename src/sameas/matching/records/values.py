"""Reading cells, whatever their formatting. A cell that says nothing reads as "" or None."""

import html
import re
from contextlib import suppress
from functools import lru_cache

from anyascii import anyascii

from sameas.matching.names.wordlists import NUMBER_WORDS

_BLANKS = frozenset(
    {"na", "n a", "nan", "none", "null", "nil", "unknown", "missing", "tbd", "tba", "pending"}
)
_WORD = re.compile(r"[a-z0-9]+")
_ADDRESS_PART = re.compile(r"\d+[a-z]{0,2}\b|\d+|[a-z]+")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th|o)$")
# People put any of these, or a #, before the number of a flat or an office.
_UNITS = frozenset({"apartment", "apt", "flat", "suite", "ste", "unit", "no", "nr"})
_EMAIL = re.compile(r"[^\s@<>:;,]+@[^\s@<>;,]+\.\w+")
_URL_START = re.compile(r"^(https?://)?(www\.)?", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=\d)\s*(x|ext\.?|#)\s*\d+$", re.IGNORECASE)
_NUMBER = re.compile(r"(?:[A-Z]{3} )?([^\w\s+]{0,2}) ?(\d[\d.,' ]*) ?(?:[^\w\s]|[A-Z]{3}|kr|zł)?")
_NUMERIC_DATE = re.compile(r"(\d{4}|\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?:[ T]\d\d?:.*)?")
_PACKED_DATE = re.compile(r"((?:18|19|20)\d\d)(0\d|1[0-2])([0-3]\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORDED_DATE = re.compile(
    rf"(?:(\d\d?)(?:st|nd|rd|th)? )?({'|'.join(_MONTHS)})[a-z]* (?:(\d\d?)[a-z]* )?(\d{{4}}|\d\d)"
)
_STREET_WORDS = {
    "street": "st", "road": "rd", "avenue": "ave", "av": "ave", "boulevard": "blvd", "lane": "ln",
    "drive": "dr", "place": "pl", "square": "sq", "court": "ct", "highway": "hwy",
    "north": "n", "south": "s", "east": "e", "west": "w", "ulica": "ul",
}  # fmt: skip
EITHER_WAY = "?"
_FIRST_OF_LAST_CENTURY = 30
# The first or last day that some database or spreadsheet knows, which it writes for "unknown".
_EPOCHS = frozenset(
    {
        "00000000",
        "00010101",
        "17530101",
        "18991230",
        "18991231",
        "19000100",
        "19000101",
        "19700101",
        "99991231",
    }
)
_ROUNDED = re.compile(r"\d([.,]\d{1,9})?E\+\d+|\d{3,}0{6}", re.IGNORECASE)
_DUMMY_MAIL = re.compile(
    r"((do[._-]?)?not?|sin|sans|sem|keine?|geen)[._-]?(e?-?mail|correo|reply|given|provided)?\d*@"
    r"|(test|dummy|declined|refused|x+)\d*@|(?P<twice>\w{1,5})@(?P=twice)\."
)


@lru_cache(maxsize=1 << 16)
def words(cell: str) -> str:
    """The words of a cell, in lower-case ASCII."""
    return " ".join(_WORD.findall(anyascii(html.unescape(cell)).lower()))


def text(cell: str) -> str:
    found = words(cell)
    return "" if found in _BLANKS else found


def address(cell: str) -> str:
    parts: list[str] = _ADDRESS_PART.findall(text(cell).replace("strasse", "str"))
    numbered = (_ORDINAL.sub("", NUMBER_WORDS.get(part, part)) for part in parts)
    return " ".join(_STREET_WORDS.get(part, part) for part in numbered if part not in _UNITS)


def identifier(cell: str) -> str:
    """A code without its separators and leading zeros. One that was rounded identifies nothing."""
    code = text(_URL_START.sub("", cell.strip().removesuffix(".0"))).replace(" ", "")
    is_dummy = (len(code) > 3 and len(set(code)) == 1) or _ROUNDED.fullmatch(cell.strip())
    return "" if is_dummy else code.lstrip("0")


def email(cell: str) -> str:
    """One whose @ or dot was lost is kept, as it is still only a slip from the right one."""
    found = _EMAIL.search(cell)
    address = (found[0] if found else cell.strip() if len(cell.split()) == 1 else "").casefold()
    is_dummy = _DUMMY_MAIL.match(address) or not text(address.partition("@")[0])
    return "" if is_dummy or len(address) < 6 else address


def is_email(cell: str) -> bool:
    return bool(_EMAIL.search(cell))


def phone(cell: str) -> str:
    """The national number, without the code of its country or the nought for a trunk call."""
    written = anyascii(_EXTENSION.sub("", cell.strip().removesuffix(".0")))
    digits = re.sub(r"\D", "", written)
    if written.lstrip("(").startswith(("+", "00")):
        import phonenumbers

        with suppress(phonenumbers.NumberParseException):
            digits = str(phonenumbers.parse("+" + digits.lstrip("0")).national_number)
    # Real digits do not just count up or down, as in 123-456-7890 or 111-222-3333.
    core = list(digits.strip("0"))
    is_dummy = core in (sorted(core), sorted(core)[::-1]) or _ROUNDED.fullmatch(cell.strip())
    return "" if is_dummy or len(digits) < 5 else digits.lstrip("0")


def gender(cell: str) -> str:
    """Its first letter, so that F is Female."""
    return "" if (found := text(cell)) == "u" else found[:1]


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
    """Eight digits, the year first. `EITHER_WAY` follows if day and month may be swapped."""
    order = ""
    if found := _NUMERIC_DATE.fullmatch(cell.strip()) or _PACKED_DATE.fullmatch(cell.strip()):
        year, month, day = found.groups()
        if len(year) < 4:
            year, day = day, year
            if int(month) > 12:
                month, day = day, month
            elif int(day) <= 12:
                order = EITHER_WAY
    elif found := _WORDED_DATE.fullmatch(text(cell)):
        year, month, day = found[4], str(_MONTHS.index(found[2]) + 1), found[1] or found[3] or "0"
    else:
        return ""
    century = 0 if len(year) > 2 else 2000 if int(year) < _FIRST_OF_LAST_CENTURY else 1900
    digits = f"{century + int(year):04}{int(month):02}{int(day):02}"
    return "" if digits in _EPOCHS else digits + order
