"""The report as HTML, with no script and nothing to fetch."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

from sameas.matching.records.summary import FittedComparison
from sameas.sources.table.formats import Table
from sameas.sources.table.report.findings import Findings, ShownGroup
from sameas.sources.table.request import ColumnRole

_ROWS_SHOWN = 8
_CELL_LENGTH = 120
_BINS = 20
_LONGEST_BAR = 12


def render(table: Table, roles: Sequence[ColumnRole], entities: int, found: Findings) -> str:
    cells = {column: table.texts(column) for column in table.columns}

    def groups(shown: Sequence[ShownGroup]) -> str:
        return "".join(_group(group, cells) for group in shown) or "<p>There are none.</p>"

    return Template(Path(__file__).with_suffix(".html").read_text("utf-8")).substitute(
        table=escape(table.name),
        rows=f"{len(table.rows):,}",
        entities=f"{entities:,}",
        left_open=f"{len(found.left_open):,}",
        precision="–" if found.precision is None else f"{found.precision:.1%}",
        roles=_table(("Column", "Role", "Why"), ((r.column, r.role, r.why) for r in roles)),
        weights="".join(map(_weights, found.comparisons))
        or "<p>Only the names were compared, by the weights that are shipped.</p>",
        scores="".join(_histogram(found.joined, found.left_open)),
        largest=groups(found.largest),
        weakest=groups(found.weakest),
    )


def _weights(comparison: FittedComparison) -> str:
    lines = (
        f"<tr><td>{escape(grade.label)}<td class=number>{grade.share:.0%}"
        f"{_bar(grade.not_unrelated)}{_bar(grade.not_related)}"
        for grade in comparison.grades
    )
    return (
        f"<section><h3>{escape(comparison.label)}</h3><p>{escape(comparison.remark)}</p><table>"
        "<tr><th>Agreement<th class=number>Duplicates<th>Against strangers<th>Against relatives"
        f"{''.join(lines)}</table></section>"
    )


def _bar(weight: float | None) -> str:
    if weight is None:
        return "<td>"
    side, width = "for" if weight > 0 else "against", min(abs(weight) / _LONGEST_BAR, 1) / 2
    bar = f'<i class={side} style="width:{width:.1%}"></i>'
    return f"<td class=bar>{bar}<b class={side}>{weight:+z.1f}</b>"


def _histogram(joined: Sequence[float], left_open: Sequence[float]) -> Iterator[str]:
    bins = [Counter(min(int(s * _BINS), _BINS - 1) for s in its) for its in (joined, left_open)]
    most = max((bins[0] + bins[1]).values(), default=1)
    for at in range(_BINS):
        # On a square-root scale, or the sure joins would leave nothing else to see.
        count = bins[0][at] + bins[1][at]
        parts = (
            f'<i class={kind} style="height:{(count / most) ** 0.5 * its[at] / count:.1%}"></i>'
            for kind, its in zip(("for", "open"), bins, strict=True)
            if its[at]
        )
        yield f"<div>{''.join(parts)}<small>{f'{count:,}' if count else ''}</small></div>"


def _group(group: ShownGroup, cells: dict[str, list[str]]) -> str:
    shown = group.rows[:_ROWS_SHOWN]
    columns = [column for column, its in cells.items() if any(its[row] for row in shown)]
    rows = ([_cut_short(cells[column][row]) for column in columns] for row in shown)
    facts = f"{len(group.rows):,} rows"
    if len(shown) < len(group.rows):
        facts += f", of which {len(shown)} are shown"
    if group.weakest is not None:
        reasons = (
            f"{r.why} ({r.weight:+.1f})" for r in group.reasons if r.is_specific and r.weight
        )
        facts += f". The weakest join scores {group.weakest:.2f}: {'; '.join(reasons)}"
    title = f"<bdi>{escape(group.entity.name or 'No name')}</bdi> <code>{group.entity.id}</code>"
    return f"<section><h3>{title}</h3><p>{escape(facts)}.</p>{_table(columns, rows)}</section>"


def _cut_short(cell: str) -> str:
    return cell if len(cell) <= _CELL_LENGTH else cell[:_CELL_LENGTH] + "…"


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f"<th>{escape(heading)}" for heading in headings)
    body = ("<tr>" + "".join(f"<td>{escape(cell)}" for cell in row) for row in rows)
    return f"<div class=wide><table><tr>{head}{''.join(body)}</table></div>"
