"""The rows of a corpus, as tables."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from sameas.core.digests import digest_of
from sameas.core.evidence import ColumnRules, Corpus, Name, Record
from sameas.ledger.naming import Naming
from sameas.matching.matcher import Matcher
from sameas.matching.records import values
from sameas.matching.records.kinds import Kind, are_lists
from sameas.matching.records.roles import Role, assign_roles

_last_roles: dict[str, dict[str, Role]] = {}
"""By a digest of the table. A source asks for its rows' roles, and then the resolver does."""


@dataclass(frozen=True)
class RecordTable:
    """Rows with the same columns and the same rules."""

    rows: dict[Name, Record]
    rules: ColumnRules

    @cached_property
    def unique_within(self) -> dict[Name, str]:
        """Each row's value in the column within which no row has a duplicate."""
        column = self.rules.unique_within
        cells = {row: record.cells.get(column, "").strip() for row, record in self.rows.items()}
        return {row: cell for row, cell in cells.items() if column and cell}

    @cached_property
    def roles(self) -> dict[str, Role]:
        """The role of each column, in order of header."""
        headers = sorted(next(iter(self.rows.values())).cells) if self.rows else []
        # By content, so that ids and the order of rows cannot affect what is sampled.
        rows = sorted(
            (n.spelling, *map(r.cells.__getitem__, headers)) for n, r in self.rows.items()
        )
        if (found := _last_roles.get(key := digest_of((headers, self.rules, rows)))) is None:
            names, *columns = zip(*rows, strict=True) if rows else [()]
            cells = dict(zip(headers, columns, strict=True))
            found = assign_roles(list(map(values.text, names)), cells, self.rules)
            _last_roles.clear()
            _last_roles[key] = found
        return found

    @cached_property
    def compared(self) -> dict[str, Kind]:
        """The columns that carry weight."""
        return {header: kind for header, (kind, _) in self.roles.items() if kind != Kind.IGNORED}

    @cached_property
    def names_are_lists(self) -> bool:
        """Whether the names are all there is, but each is a record in one cell."""
        return not self.compared and are_lists({row.spelling for row in self.rows})

    @property
    def names_only(self) -> bool:
        """Whether the rows are to be resolved as bare names, since they offer nothing more."""
        return not (self.unique_within or self.compared or self.names_are_lists)

    def matcher(self) -> Matcher:
        # NumPy and SciPy load only once there are rows to score.
        from sameas.matching.records.distinct_rows import DistinctRows
        from sameas.matching.records.matcher import RecordMatcher

        return RecordMatcher(DistinctRows(self.rows, self.compared, self.rules))


def find_tables(corpus: Corpus, naming: Naming) -> list[RecordTable]:
    tables: defaultdict[tuple[frozenset[str], ColumnRules], dict[Name, Record]] = defaultdict(dict)
    for document, names in naming.others.items():
        if (record := corpus[document].record) is not None and names:
            tables[frozenset(record.cells), record.rules][names[0]] = record
    return [RecordTable(rows, rules) for (_, rules), rows in tables.items()]
