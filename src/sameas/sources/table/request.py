"""Whether a table's rows are records or mentions of names, and what each column does."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from sameas.core.errors import SameasError
from sameas.core.settings import Redaction
from sameas.ledger.naming import name_mentions
from sameas.ledger.state import Ledger
from sameas.matching import records
from sameas.sources.table.columns import Named, layout_of, rules_of
from sameas.sources.table.evidence import TableEvidence, as_mentions, as_records
from sameas.sources.table.formats import Table
from sameas.sources.table.formats.headings import listed
from sameas.text.pseudonyms import pseudonymised


class ColumnRole(Struct, frozen=True):
    column: str
    role: str
    why: str = ""


class TableRequest:
    def __init__(
        self,
        table: Table,
        named: Named,
        match_on: Iterable[str],
        ignore: Iterable[str],
        unique_within: str | None,
        texts: Mapping[str, str],
    ) -> None:
        ignore = [ignore] if isinstance(ignore, str) else list(ignore)
        layout = layout_of(table, named, ignore)
        layout, rules = rules_of(table, layout, match_on, ignore, unique_within)
        if not (layout.name.columns or (layout.attributes and not texts and not layout.start)):
            raise SameasError(
                f"{table.name} has no names, and no column to match on instead. Its columns are "
                f"{listed(table.columns)}. Say which holds the names with --name-column."
            )
        if texts and not (layout.doc and texts.keys() & set(table.texts(layout.doc))):
            raise SameasError(
                f"No row of {table.name} names one of the documents. Each row needs its "
                "document's id in a `doc` column, or in the one that --doc-column names."
            )
        self.table, self.layout, self._rules, self._texts = table, layout, rules, texts

    def evidence(self, redact: Collection[Redaction]) -> tuple[TableEvidence, list[ColumnRole]]:
        table, layout, rules, texts = self.table, self.layout, self._rules, self._texts
        name = layout.name
        roles = [ColumnRole(column, "name", name.why) for column in name.columns]
        structure = ((c, role) for role, c in layout._asdict().items() if isinstance(c, str))
        roles += (ColumnRole(*found) for found in structure if found[0] not in layout.attributes)
        others = [column for column in layout.attributes if column not in name.parts]
        in_text = bool(texts or layout.start) and not (rules.match_on or rules.unique_within)
        if others and not in_text:
            rows = as_records(table, layout, rules, redact)
            naming = name_mentions(rows.documents, {}, Ledger())
            for found in records.find_tables(rows.documents, naming):
                if not (found.names_only and layout.doc and name.columns):
                    judged = (
                        ColumnRole(c, *found.roles[pseudonymised(c, redact)])
                        for c in sorted(others)
                    )
                    return rows, [*roles, *map(self._with_its_use_as_name, judged)]
        why = "the rows are mentions in documents"
        roles += (ColumnRole(column, records.Kind.IGNORED, why) for column in others)
        return as_mentions(table, layout, texts, redact), roles

    def _with_its_use_as_name(self, role: ColumnRole) -> ColumnRole:
        if role.column not in self.layout.name.otherwise:
            return role
        return replace(role, why=f"{role.why}; it also names the rows that have no other name")
