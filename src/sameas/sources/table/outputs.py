"""The files that `resolve` writes, and what each may replace."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from sameas.core.errors import SameasError
from sameas.export.receipts import Receipt
from sameas.graph.model import Ref
from sameas.sources.outputs import OutputFile, Outputs, is_same_file, remade_file
from sameas.sources.table.columns import ADDED, was_resolved
from sameas.sources.table.formats import Table, check_writable, format_of, read_table, write_table
from sameas.sources.table.golden import golden_records
from sameas.sources.table.request import TableRequest


class TableOutputs:
    """Made before the work, so that a refusal changes nothing."""

    def __init__(
        self,
        outputs: Outputs,
        table: Table,
        origin: Path | None,
        out: str | Path | None,
        golden: str | Path | None,
        report: str | Path | None,
    ) -> None:
        """`origin` is the file that `table` was read from."""
        for file in filter(None, (out, golden)):
            check_writable(file)
        wanted = {"the rows": out, "the golden records": golden, "the report": report}
        for (one, file), (other, same) in combinations(wanted.items(), 2):
            if file and same and is_same_file(Path(file), Path(same)):
                raise SameasError(
                    f"{one.capitalize()} and {other} both go to {file}. Name two files."
                )
        self._rows = self._golden = None
        self._in_place = False
        if out and origin and is_same_file(Path(out), origin):
            self._in_place = format_of(Path(out)) == format_of(origin)
        spared = replace(outputs, inputs=[*outputs.inputs, *filter(None, [origin])])
        if out and self._in_place:
            self._rows = _rewritten(outputs, Path(out), table)
        elif out:
            columns = {*table.columns, *(f"original_{column}" for column in ADDED)}
            self._rows = remade_file(spared, out, "rows", lambda old: _is_ours(old, columns))
        if golden:
            fields = {*table.columns, "rows", "conflicts"}
            self._golden = remade_file(
                spared, golden, "golden records", lambda old: _is_ours(old, fields, ["conflicts"])
            )
        self.report = remade_file(spared, report, "report") if report else None

    def write_rows(self, resolved: Table) -> None:
        """This comes last, as it may replace the file that the table is read from."""
        if self._rows:
            with self._rows.replacing() as draft:
                write_table(resolved, draft, keep_encoding=self._in_place)

    def write_golden(self, request: TableRequest, entities: Sequence[Ref | None]) -> int | None:
        """Return how many golden records had a conflict, if those are wanted."""
        if not self._golden:
            return None
        records, conflicts = golden_records(request.table, request.layout, entities)
        with self._golden.replacing() as draft:
            write_table(records, draft, for_spreadsheet=True)
        return conflicts


def _rewritten(outputs: Outputs, file: Path, table: Table) -> OutputFile:
    """The input, written back. Its receipt says that it is no result which could be remade."""
    receipt = Receipt(file, "input")
    read = file.stat().st_mtime_ns

    def loss(path: Path) -> str | None:
        if path.stat().st_mtime_ns != read:
            return "was changed during the run"
        if table.left_out:
            return f"has more than its table: {table.left_out}"
        if format_of(path) == "xlsx" and not receipt.matches(any_kind=True):
            return "is a workbook, and only its values and number formats would be written back"
        encoding = table.layout.encoding
        if encoding.is_guess and not encoding.is_reversible:
            return f"was guessed to be {encoding.name}, which --encoding can confirm"
        return None

    return OutputFile(outputs, file, loss, receipt)


def _is_ours(file: Path, columns: Collection[str], expect: Collection[str] = ()) -> bool:
    """Whether the file has our ids, and neither a column nor anything else of the user's."""
    try:
        old = read_table(file, expect=[*ADDED, *expect])
    except SameasError:
        return False
    return was_resolved(old) and not old.left_out and set(old.columns) <= {*columns, *ADDED}
