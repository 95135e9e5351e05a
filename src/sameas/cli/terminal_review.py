"""Review at a prompt."""

from functools import partial

import typer

from sameas.api.review.answers import Reply, answer
from sameas.api.review.batches import Batch, answer_batch, batch
from sameas.api.review.cards import Card, Connections, cards
from sameas.api.review.questions import AT_A_TIME, Question, next_questions
from sameas.api.review.staleness import OutOfDate
from sameas.api.show import Sighting
from sameas.cli.output import aligned, complain, counted, plain, say, section, suggest
from sameas.core.errors import SameasError
from sameas.core.evidence import NO_NAME
from sameas.library import Store
from sameas.matching.learning.answers import examples_in
from sameas.matching.learning.fitting import ENOUGH_ANSWERS
from sameas.pipeline.run import catch_up
from sameas.store.ledger import load_answers

_KEYS = (
    "Enter not the same · y same · 2 same, as the second · r same, under a new name\n"
    "a apart for good · w related · s skip · u undo · q quit"
)
_BATCH_KEYS = "Type the numbers of those that are the same · y all are · Enter none is · b back"
_REPLIES = {
    **dict.fromkeys(("", "n", "no"), Reply.NO),
    **dict.fromkeys(("y", "yes", "1", "2", "r"), Reply.SAME),
    "a": Reply.APART,
    "w": Reply.RELATED,
    "s": Reply.SKIP,
}


def print_connections(found: Connections) -> None:
    known = counted(len(found.connected), "known entity")
    say(f"{found.document}: {known}, {len(found.new):,} new.", bold=True)
    rows = (
        (
            link.entity.name,
            f"as {', '.join(link.names)}",
            f"also in {counted(link.other_documents, 'document')}",
        )
        for link in found.connected
    )
    section("It connected to", aligned(rows))


class TerminalReview:
    def __init__(
        self, store: Store, document: str | None, floor: float | None, again: bool, by: str | None
    ) -> None:
        self._store, self._document, self._by = store, document, by
        self._best = partial(next_questions, store, document=document, floor=floor, again=again)
        self._like = partial(batch, store, document=document, floor=floor, again=again)
        self._answered: list[tuple[Question, str | None]] = []

    def run(self) -> None:
        say("Looking for questions. After many changes, that takes a while.", dim=True)
        catch_up(self._store)
        goal = AT_A_TIME
        try:
            while True:
                question = self._next()
                if question and len(self._answered) < goal:
                    self._ask(question, goal)
                    continue
                more = question is not None and not self._document
                say("" if question else "\nNo open questions.")
                key = (
                    self._answered and _prompt(f"Enter done · {'m more · ' * more}u undo >").lower()
                )
                if key == "u":
                    self._undo()
                elif key == "m" and more:
                    goal += AT_A_TIME
                else:
                    break
        except typer.Abort:
            say()
        catch_up(self._store)
        recorded = sum(verdict is not None for _, verdict in self._answered)
        say(f"{counted(recorded, 'answer')} recorded. `sameas log` lists them.", dim=True)
        if recorded and _has_enough_answers(self._store):
            suggest(self._store.name, ("learn --dry-run", "to see what else the answers settle"))

    def _next(self) -> Question | None:
        seen = {question.names for question, _ in self._answered}
        found = self._best(len(seen) + 1)
        return next((question for question in found if question.names not in seen), None)

    def _ask(self, question: Question, goal: int) -> None:
        say(f"\n── Question {len(self._answered) + 1} of at most {goal} " + "─" * 40, dim=True)
        left, right = (side.name or NO_NAME for side in (question.left, question.right))
        say(f'Is "{left}" the same thing as "{right}"?', bold=True)
        left, right = cards(self._store, question)
        _print_card("1", left)
        _print_card("2", right)
        section(f"Why it is asked (chance of a yes: {question.score or 0:.0%})", question.reasons)
        like, keys = self._like(question), _KEYS
        others = len(like.questions) - 1
        if others:
            keys += f"\nb answer it with {others} more like it ({like.difference})"
        say(f"\n{keys}", dim=True)
        while (key := _prompt(">").lower()) not in (*_REPLIES, "u", "q", *"b"[:others]):
            say(keys)
        if key == "b":
            self._ask_batch(like)
            return
        if key == "q":
            raise typer.Abort
        if key == "u":
            self._undo()
            return
        name = _prompt("Name:") if key == "r" else None
        asked = question.turned() if key == "2" else question
        note = _prompt("How are they related?") if key == "w" else ""
        try:
            recorded = answer(self._store, asked, _REPLIES[key], name=name, by=self._by, note=note)
        except SameasError as error:
            complain(str(error))
            if isinstance(error, OutOfDate) and error.question:
                self._ask(error.question.turned() if key == "2" else error.question, goal)
            else:
                self._answered.append((question, None))
            return
        self._answered.append((question, recorded.verdict))
        for statement in recorded.statements:
            say(f"Recorded: {statement}.")
        if not recorded.verdict:
            say("That stands already. Nothing was recorded.")

    def _ask_batch(self, like: Batch) -> None:
        say(f"\nIn each of these, {like.difference}", bold=True)
        numbered = {str(number): question for number, question in enumerate(like.questions, 1)}
        for number, question in numbered.items():
            say(f"\n{number:>2}  {question.left}  =?  {question.right}")
            for card in cards(self._store, question):
                for sighting in card.sentences[:1]:
                    typer.echo(f"      {_marked(sighting)}")
        say(f"\n{_BATCH_KEYS}", dim=True)
        while not (same := set(_prompt(">").lower().replace(",", " ").split())) <= numbered.keys():
            if same == {"b"}:
                return
            if same == {"y"}:
                same = set(numbered)
                break
            say(_BATCH_KEYS)
        replies = [(q, Reply.SAME if n in same else Reply.NO) for n, q in numbered.items()]
        try:
            recorded = answer_batch(self._store, replies, by=self._by)
        except SameasError as error:
            complain(str(error))
            return
        self._answered.append((like.questions[0], recorded.verdict))
        for statement in recorded.statements:
            say(f"Recorded: {statement}.")

    def _undo(self) -> None:
        verdict = self._answered.pop()[1] if self._answered else None
        undone = verdict and self._store.undo(verdict, by=self._by).verdict
        say("Undone." if undone else "It was undone already." if verdict else "Nothing to undo.")


def _has_enough_answers(store: Store) -> bool:
    with store.reading() as tx:
        return any(len(its) >= ENOUGH_ANSWERS for its in examples_in(load_answers(tx)).values())


def _prompt(text: str) -> str:
    return str(typer.prompt(text, default="", show_default=False, prompt_suffix=" ")).strip()


def _print_card(number: str, card: Card) -> None:
    use = f"{counted(card.mentions, 'mention')} in {counted(card.documents, 'document')}"
    say(
        f"\n{number}  {card.entity.name or NO_NAME}  ({card.entity.type or 'untyped'}; {use})",
        bold=True,
    )
    for sighting in card.sentences:
        typer.echo(f"   {_marked(sighting)}  " + typer.style(plain(sighting.document), dim=True))
    details = {
        "also": card.names if card.names != [card.entity.name] else [],
        "edges": [f"{r.source.name} —{r.type}→ {r.target.name}" for r in card.relations],
        "beside": [neighbour.name for neighbour in card.neighbours],
    }
    for label, items in details.items():
        if items:
            say(f"   {label}: {', '.join(items)}", dim=True)


def _marked(sighting: Sighting) -> str:
    if sighting.at is None:
        return plain(sighting.quote())
    text, (start, end) = plain(sighting.sentence).replace("\n", " "), sighting.at
    return f"{text[:start]}{typer.style(f'«{text[start:end]}»', fg='yellow')}{text[end:]}"
