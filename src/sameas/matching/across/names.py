"""Pairing the names of documents and lists with the rows that bear them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import json

from sameas.core.evidence import Name
from sameas.ledger.entries import Join, Pin, Rule
from sameas.matching.across.namesakes import MOST_NAMESAKES, Pairing, by_name, core_key, types_agree
from sameas.matching.across.rows import Handle
from sameas.matching.keys import key
from sameas.matching.names.vetoes import veto
from sameas.matching.usage import Topic, Usage

RowsByCore = Mapping[str, Mapping[Name, bool]]
"""The rows of each name, and whether each is in a table of people."""

_decode = json.Decoder(tuple[Name, bool]).decode


def indexed_rows(usage: Usage, names: Iterable[Name]) -> RowsByCore:
    """A sample of the rows that have these names, from the index, which loads no table."""
    if not usage.has_uses:
        return {}
    cores = {core_key(name.spelling) for name in names if not name.tenant}
    found = usage.of(Topic.ROW, cores)
    return {core: dict(_decode(use.value) for use in uses) for core, uses in found.items()}


def is_bare_row(pin: Pin | None) -> bool:
    """Whether it is the pin of a row that has only its name, and is matched as that name."""
    return isinstance(pin, Join) and pin.rule is Rule.KEY


def with_rows(
    names: Sequence[Name], rows: RowsByCore, handle: Handle, bare: Collection[Name]
) -> Iterator[Pairing]:
    """Each name with one row of each entity that bears it, its own entity included."""
    for name in names:
        its: Mapping[Name, bool] = {} if name.tenant else rows.get(core_key(name.spelling), {})
        fitting = [row for row in its if row not in bare and not veto(name, row)]
        fitting.sort(key=lambda row: (key(row.spelling) != key(name.spelling), row), reverse=True)
        best = sorted({handle(row): row for row in fitting}.values())
        of_its_type = sum(types_agree(name, row) for row in best)
        for row in best[:MOST_NAMESAKES]:
            rivals = of_its_type - types_agree(name, row)
            yield by_name(name, row, rivals=rivals, of_people=its[row])
