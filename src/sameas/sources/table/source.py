"""A table as a source: its rows go in, and come back with their entities."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.evidence import Mention, Name
from sameas.core.packed import lone_names, without_lone_names
from sameas.graph.model import Ref
from sameas.matching.row_identity import FollowedRows
from sameas.schema.types import canonical_types
from sameas.sources.protocol import (
    Applied,
    Edition,
    Judged,
    Losses,
    RunContext,
    Source,
    WriteBack,
    mentions_in,
)
from sameas.sources.table.columns import ADDED, unused, was_resolved
from sameas.sources.table.editions import likeness
from sameas.sources.table.formats import Table, like
from sameas.sources.table.outputs import TableOutputs
from sameas.sources.table.request import ColumnRole, TableRequest
from sameas.store.documents import TABLE
from sameas.store.scopes import scopes_of

_IN_MEMORY = "rows"


class ResolveReport(Struct, frozen=True):
    """`new`, `changed` and `gone` count entities, against the source's last run."""

    version: int | None
    source: str | None
    rows: int
    unnamed: int
    """Rows that have no entity, as they hold nothing to go on or their name is ignored."""
    purged: int
    """Rows that have no entity, as they were purged."""
    by_content: int
    """Rows that were told by their content, as their ids have changed or been used again."""
    above_header: int
    """Rows that stood above the header, such as a title, and are not written back."""
    guessed_encoding: str | None
    entities: int
    new: int
    changed: int
    gone: int
    conflicts: int | None
    """How many golden records had differing values to choose from."""
    columns: list[ColumnRole]
    judged: Judged | None
    nameless: int = 0
    """Rows that have no name, or only a placeholder, and were matched on the rest."""
    sheet: str | None = None
    """The sheet that was read, if the workbook has several."""


class Resolved(NamedTuple):
    rows: Any
    """The rows with `entity_id` and `canonical_name`: a frame for a frame, else a list of dicts."""
    report: ResolveReport


class TableSource(Source[Resolved]):
    kind = TABLE
    reports_reasons = False

    def __init__(
        self, given: Any, path: Path | None, request: TableRequest, out: TableOutputs
    ) -> None:
        """`given` is the table as the user has it, or None if they do not want its rows back."""
        self._given, self._path, self._request, self._out = given, path, request, out
        self.write_back = WriteBack(self._write)

    def read(self, tx: Connection | None, run: RunContext) -> Edition:
        rows, self._roles = self._request.evidence(run.settings.redact)
        self._request.table.forget_texts()
        source = run.source_at(self._path, TABLE, partial(likeness, tx, rows), _IN_MEMORY)
        self._to_draw, self._weights = rows if self._out.report else None, run.settings.weights
        corpus, self._ids, self._names = rows.under(source.name)
        others = without_lone_names(corpus)
        self._texts = {id for id, evidence in others.items() if not evidence.record}
        """The documents that may hold several names. Any other is one row, known by its id."""
        self._earlier = earlier = mentions_in(tx, source)

        def losses(followed: FollowedRows) -> Losses:
            """A name is not lost if its row stays, under another."""
            had = {found.name.spelling for found in earlier}
            lost = had - {name.spelling for id, name in self._places() if id}
            bearing = [found for found in earlier if found.name.spelling in lost]
            staying = {*followed.earlier.values(), *lone_names(corpus), *self._texts}
            scopes = scopes_of(tx, (found.document for found in bearing)) if tx else {}
            lost -= {m.name.spelling for m in bearing if scopes[m.document] in staying}
            return Losses(len(lost), len(had), "names")

        return Edition(source, corpus, is_redacted=True, losses=losses if earlier else None)

    def _places(self) -> Iterator[tuple[str, Name | Mention]]:
        return zip(self._ids, self._names, strict=True)

    def report(self, applied: Applied, run: RunContext) -> Resolved:
        table, changes, places = self._request.table, applied.changes, self._places
        had = {m.entity_id for m in self._earlier}
        touched = {m.entity_id for m in self._earlier if m.document in changes.documents}
        found, texts = dict[object, Ref](), self._texts
        for m, entity in applied.mentions():
            id = m.document
            found[(id, m.name.spelling, m.name.type) if id in texts else id] = entity
            if m.entity_id in had and id in changes.documents:
                touched.add(m.entity_id)
        types = canonical_types({name.type for name in self._names}, run.schema)
        keys = ((id, n.spelling, types[n.type]) if id in texts else id for id, n in places())
        entities = list(map(found.get, keys))
        del found
        self._entities = entities
        self._resolved = table.with_columns(_added_columns(table, entities))

        ids = {e.id for e in entities if e}
        without = (id for id, entity in zip(self._ids, entities, strict=True) if id and not entity)
        purged = sum(id not in applied.documents for id in without)
        nameless = (id for id, name in places() if id and not name.spelling)
        encoding = table.layout.encoding
        report = ResolveReport(
            applied.version and applied.version.number,
            applied.version and applied.source,
            rows=len(entities),
            unnamed=sum(not entity for entity in entities) - purged,
            purged=purged,
            by_content=applied.by_content,
            above_header=table.passed_over,
            guessed_encoding=encoding.name if encoding.is_guess else None,
            entities=len(ids),
            new=len(ids - had),
            changed=sum(id in touched or id in changes.entities for id in ids & had),
            gone=len(had - ids),
            conflicts=None,
            columns=self._roles,
            judged=applied.judged,
            nameless=sum(id in applied.documents for id in nameless),
            sheet=table.layout.sheet if table.left_out == "other sheets" else None,
        )
        return Resolved(None if self._given is None else like(self._given, self._resolved), report)

    def _write(self, result: Resolved) -> Resolved:
        conflicts = self._out.write_golden(self._request, self._entities)
        if self._out.report and self._to_draw:
            # NumPy loads only once there are rows to score.
            from sameas.sources.table.report import findings, page

            found = findings.findings(self._to_draw, self._entities, self._weights)
            html = page.render(self._request.table, self._roles, result.report.entities, found)
            with self._out.report.replacing() as draft:
                draft.write_text(html, "utf-8")
        self._out.write_rows(self._resolved)
        return result._replace(report=replace(result.report, conflicts=conflicts))


def _added_columns(table: Table, entities: list[Ref | None]) -> dict[str, list[Any]]:
    own = [] if was_resolved(table) else [column for column in ADDED if column in table.columns]
    return {
        **{unused(f"original_{column}", table.columns): table.values(column) for column in own},
        "entity_id": [entity and entity.id for entity in entities],
        "canonical_name": [(entity and entity.name) or None for entity in entities],
    }
