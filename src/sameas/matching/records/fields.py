"""Fields: the columns that are read as one value, such as the lines of an address."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sameas.matching.records.kinds import Kind, heading_words, read

_PART_OF_AN_ADDRESS = re.compile(
    r"\b(add?r\w*|str\w*|line|h[aou]+[is]\w*|building|n[or]|num\w*|name|apt|apartment|suite)\b|\d"
)
_AXIS = re.compile(r"\b(lat|lon|lng)\w*")


def fields_of(kinds: Mapping[str, Kind]) -> list[list[str]]:
    """The headings of each field. A billing address and a shipping address stay two."""
    fields: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for heading, kind in sorted(kinds.items()):
        part = {Kind.ADDRESS: _PART_OF_AN_ADDRESS, Kind.COORDINATE: _AXIS}.get(kind)
        whose = part.sub("", heading_words(heading)).split() if part else [heading]
        fields[kind, *whose].append(heading)
    return list(fields.values())


def read_field(kind: Kind, columns: Sequence[Sequence[str]]) -> list[str]:
    """Each row's value, from its cells in the field's columns."""
    readings: list[list[str]] = []
    for cells in columns:
        reading = {cell: read(kind, cell) for cell in set(cells)}
        readings.append([reading[cell] for cell in cells])
    if len(readings) == 1:
        return readings[0]
    rows = zip(*readings, strict=True)
    if kind is Kind.COORDINATE:
        return [" ".join(axes) if all(axes) else "" for axes in rows]
    return [" ".join(filter(None, parts)) for parts in rows]
