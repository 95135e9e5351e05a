"""The commands of review: questions and answers, and the reports that come of them."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sameas.cli.command import Commands, Outcome, Report, Store
from sameas.cli.options import Author, Encoding, Entity, Json, Overwrite, Signed
from sameas.cli.output import aligned, counted, print_json, say, section, suggest
from sameas.cli.verdicts import recorded

if TYPE_CHECKING:
    from sameas.api.review.learn import Finding
    from sameas.api.review.row_import import Imported

app = Commands("Review")

DocumentId = Annotated[str | None, typer.Option(help="Only this document, by id or by path.")]
Floor = Annotated[
    float | None, typer.Option(help="The cosine from which names are asked about. 1 uses no model.")
]
Again = Annotated[bool, typer.Option("--again", help="Also those that were set aside.")]
TableFile = Annotated[Path, typer.Argument(help="A table, such as CSV or XLSX.")]


@app.add
def questions(
    store: Store,
    limit: Annotated[int, typer.Option(ge=0, help="How many.")] = 5,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write them as a table to fill in.")
    ] = None,
    overwrite: Overwrite = False,
    document: DocumentId = None,
    floor: Floor = None,
    again: Again = False,
) -> Report:
    """The open questions, best first."""
    from sameas.api.review.spreadsheets import questions_file, write_questions

    file = questions_file(store, out, overwrite) if out else None
    best = store.questions(limit + 1, document=document, floor=floor, again=again)
    found = best[:limit]
    if file:
        write_questions(store, found, file)
    yield found
    if out:
        say(f"Wrote {counted(len(found), 'question')} to {out}.")
        suggest(store.name, (f"answers {out}", "once `answer` says same, apart, no or related"))
    elif not best:
        say("No open questions.")
    for question in () if out else found:
        section(f"{question.score:.0%}  {question.left}  =?  {question.right}", question.reasons)
    if len(best) > limit:
        say("\nMore questions are open. Raise --limit for them.", dim=True)


@app.add
def review(
    store: Store,
    document: DocumentId = None,
    floor: Floor = None,
    again: Again = False,
    by: Author = None,
    json: Json = False,
) -> None:
    """Answer questions in the terminal, five at a time. --json lists them and asks nothing."""
    from sameas.cli.terminal_review import TerminalReview, print_connections

    connections = store.connections(document) if document else None
    if json:
        found = store.questions(document=document, floor=floor, again=again)
        print_json({"connections": connections, "questions": found})
        return
    if connections:
        print_connections(connections)
    TerminalReview(store, document, floor, again, by).run()


@app.add
def answers(store: Store, file: TableFile, encoding: Encoding = None, by: Author = None) -> Report:
    """Record the answers in a table that `questions -o` wrote."""
    return _imported(store.import_answers(file, encoding=encoding, by=by))


@app.add
def aliases(store: Store, file: TableFile, encoding: Encoding = None, by: Author = None) -> Report:
    """Import a list of `alias` and `canonical`, with an optional `type`."""
    return _imported(store.import_aliases(file, encoding=encoding, by=by))


def _imported(result: "Imported") -> Report:
    yield Outcome(result, failed=result.refused)
    unchanged = counted(result.unchanged, "row")
    say(f"Recorded {counted(result.recorded, 'verdict')}; {unchanged} changed nothing.")
    section("Refused", result.refused, None)


@app.add
def learn(
    store: Store,
    signed: Signed,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
) -> Report:
    """Fit a correction to the answers so far, and join the entities that it is sure of."""
    result = store.learn(dry_run=dry_run, **signed)
    yield result
    findings = [each for each in result.findings if each.validation or not result.advice]
    for finding in findings:
        title = f"{counted(finding.answers, 'answer')} on {finding.subject}, {finding.yes:,} yes"
        section(title, list(_findings(finding)), None)
    if result.advice:
        say(("\n" if findings else "") + f"{result.advice} Nothing was changed.")
        return
    rows = ((f"{j.score:.0%}", j.survivor.name, "=", j.other.name) for j in result.joins[::-1])
    joins = f"{'It would join' if dry_run else 'Joined'} {counted(len(result.joins), 'pair')}"
    section(f"{joins}, least sure first", aligned(rows))
    say("" if result.joins else "\nIt is sure of no open question.")
    if result.verdict:
        say(f"This is verdict {result.verdict}.", dim=True)
        suggest(store.name, (f"undo {result.verdict}", "to take it all back"))
    else:
        say("This was a dry run. Nothing was changed.")


def _findings(finding: "Finding") -> Iterator[str]:
    if not (checked := finding.validation):
        yield "These are too few to learn from."
        return
    yield (
        f"By cross-validation, {checked.right_after:,} are foretold rightly, against "
        f"{checked.right_before:,} by the shipped model."
    )
    yield f"The log loss goes from {checked.loss_before} to {checked.loss_after}."
    rightly = f"{checked.would_join_rightly:,} rightly"
    yield f"It would have joined {checked.would_join:,} of them unasked, {rightly}."
    if checked.gains:
        yield f"Later runs {'score with' if finding.corrects_scores else 'gain nothing from'} it."
        yield from (f"{weight:+6.2f}  {term}" for term, weight in finding.strongest.items())


@app.add
def near_misses(
    store: Store,
    entity: Annotated[str | None, typer.Argument(help="By default, the closest of all.")] = None,
    limit: Annotated[int, typer.Option(ge=0, help="How many.")] = 20,
    floor: Floor = None,
) -> Report:
    """Names that are close in meaning, but under the floor."""
    found = store.near_misses(entity, limit=limit, floor=floor)
    yield found
    rows = ((f"{q.cosine:.3f}", q.left.name, q.right.name, q.left.id, q.right.id) for q in found)
    say("\n".join(aligned(rows)) or "No near misses.")
    if found:
        suggest(store.name, ("merge ID ID", "if two are one thing; the first survives"))


@app.add
def calibrate(
    store: Store,
    apply: Annotated[bool, typer.Option("--apply", help="Keep the recommended floor.")] = False,
) -> Report:
    """The rate of yes by score, from the answers so far, and the floor that they recommend."""
    result = store.calibrate(apply=apply)
    yield result
    say(f"{counted(result.answers, 'answer')}. The floor is {result.floor}.", bold=True)
    for title, bands in (("By score", result.by_score), ("By cosine", result.by_cosine)):
        rows = (
            (f"{b.low:.2f} to {b.high:.2f}", f"{b.rate:.0%}", f"{b.yes} of {b.answers}")
            for b in bands
        )
        section(title, aligned(rows))
    say(f"\n{result.advice}")
    if result.recommended_floor not in (None, result.floor):
        say(f"Recommended floor: {result.recommended_floor}. Pass --apply to keep it.", bold=True)


@app.add
def wish(
    store: Store,
    left: Entity,
    right: Entity,
    note: Annotated[str, typer.Argument(help='How they are related, such as "sponsors".')],
    by: Author = None,
) -> Report:
    """Note that two entities are related where no type fits. It makes no edge."""
    return recorded(store.wish(left, right, note, by=by))


@app.add
def wishes(store: Store) -> Report:
    """The link wishes, grouped, to design the relation vocabulary from."""
    groups = store.wishes()
    yield groups
    say(f"{counted(len(groups), 'kind')} of link wished for.")
    for group in groups:
        types = ", ".join(f"{a or 'untyped'} → {b or 'untyped'}" for a, b in group.types)
        lines = [f"{left.name} → {right.name}" for left, right in group.pairs]
        section(f"{group.note or '(no note)'}  ({len(lines)}×; {types})", lines)


@app.add
def drift(
    store: Store,
    queue: Annotated[bool, typer.Option("--queue", help="Make questions of them.")] = False,
    by: Author = None,
) -> Report:
    """Where the pinned graph differs from a fresh one."""
    result = store.drift(queue=queue, by=by)
    yield Outcome(result, failed=result.differences)
    queued = f"; {counted(result.queued, 'question')} queued" if result.queued else ""
    say(f"{counted(len(result.differences), 'difference')} from a fresh start{queued}.", bold=True)
    for kind in ("merge", "split", "rename", "retype"):
        lines = [
            "  →  ".join(
                " + ".join(f"{ref.name} ({ref.type or 'untyped'})" for ref in side)
                for side in (found.pinned, found.fresh)
            )
            for found in result.differences
            if found.kind == kind
        ]
        section(f"It would {kind}", lines)
