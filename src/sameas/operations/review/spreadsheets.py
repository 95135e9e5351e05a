"""Questions out and answers back as a table, and a team's list of aliases."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from sameas.connectors.tables import Table, read_table, write_table
from sameas.errors import SameasError
from sameas.evidence import Name
from sameas.graph.model import Entity
from sameas.ledger.entries import Rename, Same, Signature, Verdict
from sameas.ledger.overlay import Overlay
from sameas.operations.finding import entities_named, find_entity, names_spelled
from sameas.operations.recording import append_verdicts, sign
from sameas.operations.review.answers import Reply, reply_lines
from sameas.operations.review.cards import cards
from sameas.operations.review.questions import Question
from sameas.operations.run import catch_up, schema_in
from sameas.schema.types import canonical_types
from sameas.store.database import Database
from sameas.store.ledger import load_verdicts

_REPLIES = {reply.value: reply for reply in Reply} | {
    **dict.fromkeys(("yes", "y", "true", "1"), Reply.SAME),
    **dict.fromkeys(("n", "false", "0", "not the same"), Reply.NO),
}
_COLUMNS = (
    *("left", "right", "answer", "name", "note", "reasons", "left_example", "right_example"),
    *("left_type", "right_type", "score", "cosine", "left_id", "right_id"),
)


class Imported(Struct, frozen=True):
    recorded: int
    unchanged: int
    """Rows that were left blank, or that said what stood already."""
    refused: list[str]


def export_questions(store: Database, questions: Sequence[Question], file: str | Path) -> None:
    """Write a table with an empty `answer` column, for `import_answers` to read back."""
    rows: list[dict[str, object]] = []
    for question in questions:
        row: dict[str, object] = {"score": question.score, "cosine": question.cosine}
        for side, card in zip(("left", "right"), cards(store, question), strict=True):
            example = card.sentences[0].quote() if card.sentences else ""
            row |= {side: card.entity.name, f"{side}_example": example}
            row |= {f"{side}_type": card.entity.type, f"{side}_id": card.entity.id}
        rows.append(row | {"reasons": "; ".join(question.reasons)})
    write_table(Table.of(_COLUMNS, rows), file, for_spreadsheet=True)


def import_answers(store: Database, file: str | Path, *, by: str | None = None) -> Imported:
    """Record each row whose `answer` is same (or yes), apart, no, skip or related."""
    table = read_table(file, expect=["answer", "left_id", "right_id"], for_spreadsheet=True)
    rows = _rows(table, _COLUMNS)
    for index, row in enumerate(rows):
        if row["answer"] and row["answer"].casefold() not in _REPLIES:
            raise SameasError(
                f"{table.name}, {table.place(index)}: {row['answer']!r} is no answer. "
                f"Write one of: {', '.join(Reply)}; or leave it empty."
            )

    # By the graph as it stood before the first row, since one merge must not blur the next.
    def draft(tx: Connection, row: dict[str, str], signed: Signature) -> Sequence[Verdict]:
        if not row["answer"]:
            return []
        left, right = (find_entity(tx, row[f"{side}_id"]) for side in ("left", "right"))
        names = left.first_name, right.first_name
        if left == right:
            names = (
                names_spelled(tx, left, row["left"])[0],
                names_spelled(tx, left, row["right"])[0],
            )
        joined = row["left_id"] == row["right_id"]
        score, cosine = (_number(row[column]) for column in ("score", "cosine"))
        question = Question(left.ref, right.ref, score, (), names, cosine, joined)
        return reply_lines(tx, question, _REPLIES[row["answer"].casefold()], row["name"], signed)

    return _import(store, table, rows, draft, by)


def import_aliases(store: Database, file: str | Path, *, by: str | None = None) -> Imported:
    """Merge each `alias` into its `canonical`, of an optional `type`. Neither need exist yet."""
    table = read_table(file, expect=["alias", "canonical"])
    brought: dict[tuple[str, str], Name] = {}
    """The names that earlier rows made up, which the graph does not show yet."""

    def known(tx: Connection, text: str, type: str) -> tuple[Name, str] | None:
        if entity := _one_entity(tx, text, type):
            return entity.first_name, entity.type
        name = brought.get((text, type)) or brought.get((text, ""))
        return (name, name.type) if name and type in ("", name.type or type) else None

    def draft(tx: Connection, row: dict[str, str], signed: Signature) -> Sequence[Verdict]:
        if not (row["alias"] and row["canonical"]):
            raise SameasError("it needs both an alias and a canonical name.")
        type = canonical_types([row["type"]], schema_in(tx))[row["type"]]
        canonical, alias = (known(tx, row[column], type) for column in ("canonical", "alias"))
        type = type or next((side[1] for side in (canonical, alias) if side), "")
        left = canonical[0] if canonical else Name(row["canonical"], type)
        right = alias[0] if alias else Name(row["alias"], type)
        for name, side in ((left, canonical), (right, alias)):
            if not side:
                brought[name.spelling, type] = name
                brought.setdefault((name.spelling, ""), name)
        if Overlay({}, load_verdicts(tx)).groups.together(left, right):
            return []
        if alias and not canonical:  # The entity that exists keeps its id.
            return [Same(right, left, signed), Rename(right, left.spelling, signed)]
        return [Same(left, right, signed)]

    return _import(store, table, _rows(table, ("alias", "canonical", "type", "note")), draft, by)


def _import(
    store: Database,
    table: Table,
    rows: Sequence[dict[str, str]],
    draft: Callable[[Connection, dict[str, str], Signature], Sequence[Verdict]],
    by: str | None,
) -> Imported:
    """Each row is a verdict of its own, to be undone alone. A row that is refused is named."""
    if store.exists():
        catch_up(store)
    recorded = 0
    refused: list[str] = []
    with store.writing() as tx:
        for index, row in enumerate(rows):
            try:
                lines = draft(tx, row, sign(by, row["note"]))
                recorded += append_verdicts(tx, lines).verdict is not None
            except SameasError as error:
                refused.append(f"{table.name}, {table.place(index)}: {error}")
    catch_up(store)
    return Imported(recorded, len(rows) - recorded - len(refused), refused)


def _rows(table: Table, columns: Sequence[str]) -> list[dict[str, str]]:
    cells = {c: table.texts(c) if table.find_column(c) else [""] * len(table.rows) for c in columns}
    return [{c: " ".join(cells[c][at].split()) for c in columns} for at in range(len(table.rows))]


def _number(cell: str) -> float | None:
    """A spreadsheet may have saved it with a decimal comma."""
    text = cell.replace(",", ".")
    return float(text) if text.replace(".", "", 1).isdecimal() and float(text) <= 1 else None


def _one_entity(tx: Connection, text: str, type: str) -> Entity | None:
    found = [e for e in entities_named(tx, text) if not (type and e.type) or e.type == type]
    if len(found) > 1:
        raise SameasError(f'"{text}" could be any of {len(found)} entities. Add a `type` column.')
    return found[0] if found else None
