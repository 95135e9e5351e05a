"""One spelling for each value, whichever format or library it came from."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, cast

import msgspec

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# What a failed formula leaves: Excel's and Google's codes, #N/A in the commonest other languages,
# and LibreOffice's numbered errors.
_SPREADSHEET_ERROR = re.compile(
    r"#(?:N/A|NV|N/D|N/B|Н/Д|NAME\?|GETTING_DATA"
    r"|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR)!)|Err:\d{3}"
)
_EXACT_INTEGERS = 2**53
# A number format made only of digit places and fixed text: 00000, 000-00-0000, "ID-"000.
_MASK_PART = re.compile(r'(0)|"([^"]*)"|\\(.)|([-+() ])')
_MASK = re.compile(f"(?:{_MASK_PART.pattern})+")


def text(value: object) -> str:
    """The value as trimmed text that is fit to compare and to store. An error is empty."""
    if not isinstance(value, str):
        value = native(value)
        if isinstance(value, list | tuple):
            return ", ".join(filter(None, map(text, cast(Iterable[object], value))))
        if isinstance(value, set | frozenset):
            return text(sorted(map(text, cast(Iterable[object], value))))
        if isinstance(value, Mapping):
            items = cast(Mapping[object, object], value).items()
            return text(sorted(f"{key}: {said}" for key, item in items if (said := text(item))))
        value = spell(value)
    clean = (value if value.isprintable() else _UNSTORABLE.sub("", value)).strip()
    return "" if clean[:1] in "#E" and _SPREADSHEET_ERROR.fullmatch(clean) else clean


def texts(values: Sequence[Any]) -> Iterator[str]:
    """The `text` of each. Most columns show all at once that they need only be trimmed."""
    whole = " ".join(values) if {*map(type, values)} == {str} else "#"
    is_plain = whole.isprintable() and "#" not in whole and "Err:" not in whole
    return map(str.strip if is_plain else text, values)


def spell(value: object) -> str:
    """The whole value, for a cell that can hold only text. What is nested becomes JSON."""
    if isinstance(value, str):
        return value
    match value := native(value):
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer() and abs(value) <= _EXACT_INTEGERS:
            return str(int(value))
        case datetime() if value.tzinfo is None:
            return value.isoformat().removesuffix("T00:00:00")
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | tuple() | set() | dict():
            return to_json(cast(object, value)).decode()
        case _:
            return str(value)


def native(value: Any) -> object:
    """Python's own value for one of NumPy's or pandas', and None for every kind of missing."""
    kind = type(cast(object, value)).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if hasattr(value, "tolist"):
        # At nanosecond precision, NumPy would give a time as an integer.
        value = (value.astype("M8[us]") if kind == "datetime64" else value).tolist()
    return None if isinstance(value, float | Decimal) and value != value else value


def to_json(value: object) -> bytes:
    try:
        return _ENCODER.encode(value)
    except UnicodeEncodeError:
        # Half of a surrogate pair exists only as an escape, which msgspec will not write.
        return json.dumps(value, default=spell, separators=(",", ":")).encode()


def _encodable(value: object) -> object:
    plain = native(value)
    return spell(value) if plain is value else plain


_ENCODER = msgspec.json.Encoder(enc_hook=_encodable, decimal_format="number")


def as_displayed(value: object, number_format: str) -> object:
    """The code that a spreadsheet shows for a whole number: 7 under `000` is "007"."""
    if type(value) is not int or value < 0 or not _MASK.fullmatch(number_format):
        return value
    parts: list[tuple[str, ...]] = _MASK_PART.findall(number_format)
    places = [index for index, part in enumerate(parts) if part[0]]
    if not places or number_format == "0":
        return value
    shown = ["".join(part) for part in parts]
    digits = str(value).zfill(len(places))
    spare = len(digits) - len(places)
    for place, digit in zip(places, [digits[: spare + 1], *digits[spare + 1 :]], strict=True):
        shown[place] = digit
    return "".join(shown)
