"""Questions out, and answers back, as a table."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection

from sameas.api.review.answers import Reply, reply_lines
from sameas.api.review.cards import cards
from sameas.api.review.questions import Question
from sameas.api.review.row_import import Imported, importing, rows_of, try_rows
from sameas.core.errors import SameasError
from sameas.core.evidence import Name
from sameas.graph.model import Entity
from sameas.ledger.entries import Join, Rename, Signature, Verdict, Wish
from sameas.pipeline.find import around, find_entity, names_spelled
from sameas.pipeline.run import current
from sameas.pipeline.verdicts import append_verdicts, sign
from sameas.sources.outputs import FOREIGN, OutputFile, Outputs
from sameas.sources.table.formats import Table, check_writable, read_table, write_table
from sameas.store.database import Database
from sameas.store.graph import MEMBERS
from sameas.store.ledger import load_verdicts

_REPLIES = {reply.value: reply for reply in Reply} | {
    **dict.fromkeys(("yes", "y", "true", "1"), Reply.SAME),
    **dict.fromkeys(("n", "false", "0", "not the same"), Reply.NO),
}
_COLUMNS = (
    *("left", "right", "answer", "name", "note", "reasons", "left_example", "right_example"),
    *("left_type", "right_type", "score", "cosine", "left_id", "right_id"),
)
_NEEDED = ("answer", "left_id", "right_id")


def export_questions(
    store: Database, questions: Sequence[Question], file: str | Path, *, overwrite: bool = False
) -> None:
    """Write a table with an empty `answer` column, for `import_answers` to read back."""
    write_questions(store, questions, questions_file(store, file, overwrite))


def questions_file(store: Database, file: str | Path, overwrite: bool) -> OutputFile:
    """An earlier table may be replaced once the store has all that was filled in."""
    check_writable(file)
    return OutputFile(Outputs(store, overwrite), file, lambda path: _loss(store, path))


def write_questions(store: Database, questions: Sequence[Question], file: OutputFile) -> None:
    rows: list[dict[str, object]] = []
    for question in questions:
        row: dict[str, object] = {"score": question.score, "cosine": question.cosine}
        for side, card in zip(("left", "right"), cards(store, question), strict=True):
            example = card.sentences[0].quote() if card.sentences else ""
            row |= {side: card.entity.name, f"{side}_example": example}
            row |= {f"{side}_type": card.entity.type, f"{side}_id": card.entity.id}
        rows.append(row | {"reasons": "; ".join(question.reasons)})
    with file.replacing() as draft:
        write_table(Table.of(_COLUMNS, rows), draft, for_spreadsheet=True)


def import_answers(
    store: Database, file: str | Path, *, encoding: str | None = None, by: str | None = None
) -> Imported:
    """Record each row whose `answer` is same (or yes), apart, no, skip or related."""
    table = read_table(file, expect=_NEEDED, encoding=encoding)
    rows = rows_of(table, _COLUMNS)
    for index, row in enumerate(rows):
        if row["answer"] and row["answer"].casefold() not in _REPLIES:
            raise SameasError(
                f"{table.name}, {table.place(index)}: {row['answer']!r} is no answer. "
                f"Write one of: {', '.join(Reply)}; or leave it empty."
            )
    with importing(store) as tx:
        return try_rows(
            table, rows, lambda row, act: append_verdicts(tx, _lines(tx, row, act)).verdict, by
        )


def _lines(tx: Connection, row: dict[str, str], signed: Signature) -> Sequence[Verdict]:
    """What a row adds, by the graph as it stood before the first: one merge must blur no other."""
    if not row["answer"]:
        return []
    left, right = (find_entity(tx, row[f"{side}_id"]) for side in ("left", "right"))
    names = left.first_name, right.first_name
    if left == right:
        names = _within(tx, left, row["left"], row["right"])
    joined = row["left_id"] == row["right_id"]
    score, cosine = (_number(row[column]) for column in ("score", "cosine"))
    question = Question(left.ref, right.ref, score, (), names, cosine, joined)
    reply = _REPLIES[row["answer"].casefold()]
    wishes = load_verdicts(tx).of_kind(Wish) if reply is Reply.RELATED else ()
    if any((wish.left, wish.right) == names and wish.signed.note == signed.note for wish in wishes):
        return []
    name = row["name"]
    if name and left == right:  # A row that is read again must not undo a later rename.
        renames = around(tx, names).ledger.of_kind(Rename)
        name = (
            ""
            if renames and name in (row["left"], row["right"], *(r.to for r in renames))
            else name
        )
    return reply_lines(tx, question, reply, name, signed)


def _within(tx: Connection, entity: Entity, left: str, right: str) -> tuple[Name, Name]:
    """Two names of one entity. Of rows that are spelled alike, those of the weakest join."""
    pins = (member.pin for member in MEMBERS.where(tx, "entity_id", [entity.id]))
    joins = [
        (pin.score, pin.through, pin.name)
        for pin in pins
        if isinstance(pin, Join) and pin.score and pin.name.scope
        if (pin.through.spelling, pin.name.spelling) == (left, right)
    ]
    if joins:
        return min(joins)[1:]
    return names_spelled(tx, entity, left)[0], names_spelled(tx, entity, right)[0]


def _loss(store: Database, file: Path) -> str | None:
    try:
        table = read_table(file, expect=_NEEDED)
    except SameasError:
        return FOREIGN
    ours = {table.find_column(column) for column in _COLUMNS}
    added = [f"the column {column!r}" for column in table.columns if column not in ours]
    if more := table.left_out or next(iter(added), ""):
        return f"has more than its questions: {more}"
    with current(store) as tx:
        ledger = load_verdicts(tx)
        notes = {"", *(verdict.signed.note for verdict in ledger.verdicts)}
        names = {"", *(rename.to for rename in ledger.of_kind(Rename))}
        for index, row in enumerate(rows_of(table, _COLUMNS)):
            named = row["name"] in names or row["name"] in (row["left"], row["right"])
            if not (named and row["note"] in notes and _is_recorded(tx, row)):
                return (
                    f"has answers that the store lacks, as in {table.place(index)}, "
                    "which `sameas answers` can record"
                )
    return None


def _is_recorded(tx: Connection, row: dict[str, str]) -> bool:
    if not row["answer"]:
        return not (row["name"] or row["note"])
    try:
        return row["answer"].casefold() in _REPLIES and not _lines(tx, row, sign(None, row["note"]))
    except SameasError:
        return False


def _number(cell: str) -> float | None:
    """A spreadsheet may have saved it with a decimal comma."""
    text = cell.replace(",", ".")
    return float(text) if text.replace(".", "", 1).isdecimal() and float(text) <= 1 else None
