"""Rows as the scorer sees them. Those that it could not tell apart are scored once."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from sameas.evidence import Name
from sameas.matching.records.arrays import encode
from sameas.matching.records.kinds import Kind


class Profile(NamedTuple):
    key: str
    cells: tuple[str, ...]
    type: str
    source: str
    """The value within which the row has no duplicate, if any."""


class Profiles:
    """Profiles in order of content, which is what every index in this package refers to."""

    def __init__(self, rows: Mapping[Name, Profile], kinds: Mapping[str, Kind], *, names_are_lists: bool) -> None:
        ordered = sorted(rows, key=lambda row: (rows[row], row))
        # Equal rows of one source are rivals, not copies.
        copies = groupby(ordered, key=lambda row: row if rows[row].source else rows[row])
        self.rows = [list(equal) for _, equal in copies]
        self.index = {row: at for at, equal in enumerate(self.rows) for row in equal}
        profiles = [rows[equal[0]] for equal in self.rows]
        self.names = [equal[0].within("") for equal in self.rows]
        self.names_are_lists = names_are_lists
        self.kinds = kinds
        self.filled = [sum(map(bool, profile.cells)) for profile in profiles]
        self.columns = {header: [p.cells[at] for p in profiles] for at, header in enumerate(kinds)}
        _, self.keys = encode(profile.key for profile in profiles)
        _, self.types = encode(profile.type for profile in profiles)
        _, self.sources = encode(profile.source for profile in profiles)
