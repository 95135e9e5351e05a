"""One record for each entity."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import msgspec

from sameas.graph.model import Ref
from sameas.sources.table.columns import ADDED, ColumnLayout, unused
from sameas.sources.table.formats import Table


def golden_records(
    table: Table, layout: ColumnLayout, entities: Sequence[Ref | None]
) -> tuple[Table, int]:
    """Each column's commonest non-empty value, and how many records had a conflict.

    A tie goes to the fuller value, so the order of the rows does not matter.
    """
    rows: defaultdict[Ref, list[int]] = defaultdict(list)
    for index, entity in enumerate(entities):
        if entity is not None:
            rows[entity].append(index)
    of_one_row = (layout.id, layout.doc, layout.start, layout.end, *ADDED)
    columns = [column for column in table.columns if column not in of_one_row]
    texts = {column: table.texts(column) for column in columns}
    values: dict[str, list[object]] = {column: [] for column in columns}
    for batch in table.batches(columns):
        for its, more in zip(values.values(), batch, strict=True):
            its += more
    count, conflicts = (unused(heading, columns) for heading in ("rows", "conflicts"))

    records: list[dict[str, object]] = []
    for entity in sorted(rows, key=lambda entity: (entity.name, entity.id)):
        record: dict[str, object] = {"entity_id": entity.id, "canonical_name": entity.name}
        differing: dict[str, list[str]] = {}
        for column in columns:
            given = {texts[column][at]: values[column][at] for at in rows[entity]}
            tally = Counter(texts[column][at] for at in rows[entity] if texts[column][at])
            ranked = sorted(tally, key=lambda text: (-tally[text], -len(text), text))
            record[column] = given[ranked[0]] if ranked else None
            if len(ranked) > 1 and column not in (*layout.name.columns, layout.source):
                differing[column] = ranked
        record[count] = len(rows[entity])
        record[conflicts] = msgspec.json.encode(differing).decode() if differing else None
        records.append(record)
    golden = Table.of([*ADDED, *columns, count, conflicts], records)
    return golden, sum(record[conflicts] is not None for record in records)
