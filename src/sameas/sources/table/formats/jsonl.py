"""JSON Lines: one object on each line."""

import json
from array import array
from collections.abc import Iterator
from decimal import Decimal
from itertools import starmap
from typing import BinaryIO

import msgspec

from sameas.core.errors import Unreadable
from sameas.sources.table.formats.cells import as_displayed, native, spell, to_json
from sameas.sources.table.formats.lines import Lines
from sameas.sources.table.formats.table import RowStream, Table
from sameas.text.limits import MAX_DEPTH, is_too_deep

_JSON_TYPES: tuple[type, ...] = (type(None), int, list, tuple, dict)
_AS_THEY_ARE = frozenset[type]({str, *_JSON_TYPES})
_FIX = 'write one object on each line, such as {"name": "Acme"}'
_TOO_DEEP = f"is nested too deeply, over {MAX_DEPTH} levels"


def _number(digits: str) -> float | Decimal:
    """A float, unless that would change the number."""
    number = float(digits)
    return number if Decimal(repr(number)) == Decimal(digits) else Decimal(digits)


_DECODER = msgspec.json.Decoder(float_hook=_number)


def read(lines: Lines, name: str) -> Table:
    # Not at every kind of line end: a JSON string may hold U+2028 and the like as they are.
    newline = "\n" if next(lines("\n"), "").endswith("\n") else "\r"

    def filled() -> Iterator[tuple[int, str]]:
        return (pair for pair in enumerate(lines(newline), 1) if pair[1].strip())

    columns, positions = dict[str, object](), array("q")
    for number, line in filled():
        columns |= _parse(number, line)
        positions.append(number)
    rows = RowStream(lambda: starmap(_parse, filled()), len(positions))
    return Table(list(columns), rows, name, "line", positions)


def write(table: Table, file: BinaryIO) -> None:
    formats = table.layout.number_formats
    for index, row in enumerate(table.rows):
        record = row.copy()
        if not _AS_THEY_ARE.issuperset(map(type, row.values())):
            record = {key: v if isinstance(v, str) else _portable(v) for key, v in row.items()}
        for column in formats:
            if number_format := formats[column].get(index):
                record[column] = _portable(as_displayed(row[column], number_format))
        file.write(to_json(record) + b"\n")


def _portable(value: object) -> object:
    """The value itself if JSON has a type for it, and otherwise its text."""
    value = native(value)
    if isinstance(value, float | Decimal):
        return value if Decimal(value).is_finite() else spell(value)
    return value if isinstance(value, _JSON_TYPES) else spell(value)


def _parse(number: int, line: str) -> dict[str, object]:
    try:
        row: object = _DECODER.decode(line)
    except (ValueError, ArithmeticError, RecursionError):
        row = _parse_leniently(line, number)
    may_be_deep = len(line) > 2 * MAX_DEPTH and line.count("{") + line.count("[") > MAX_DEPTH
    if may_be_deep and is_too_deep(row):
        raise Unreadable(f"line {number} {_TOO_DEEP}; {_FIX}")
    if not isinstance(row, dict):
        raise Unreadable(f"line {number} is not a JSON object; {_FIX}")
    return row  # pyright: ignore[reportUnknownVariableType]


def _parse_leniently(line: str, number: int) -> object:
    """Python's own encoder writes NaN and lone surrogates, which strict JSON forbids."""
    try:
        return json.loads(line.lstrip("\ufeff").removesuffix("\n"), parse_float=_number)
    except json.JSONDecodeError as error:
        cause = f"is not JSON (see character {error.pos + 1})"
    except RecursionError:
        cause = _TOO_DEEP
    except (ValueError, ArithmeticError):
        cause = "has a number that is too long"
    raise Unreadable(f"line {number} {cause}; {_FIX}")
