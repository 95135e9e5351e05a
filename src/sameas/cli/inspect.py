"""The commands that only read."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import asdict

from sameas.cli.command import Commands, Report, Store
from sameas.cli.filters import Filters, blaming_a_misspelt
from sameas.cli.options import Entity
from sameas.cli.output import aligned, counted, one_line, say, section
from sameas.core.evidence import NO_NAME

if TYPE_CHECKING:
    from sameas.api.show import ShownRelation
    from sameas.graph.model import Citation

app = Commands("Inspect")

_SHOWN = 10
_SIGNS = {"added": "+", "changed": "~", "removed": "-"}


@app.add
def status(store: Store) -> Report:
    """What the store holds, its settings, and the files that were left out."""
    result = store.status()
    yield result
    say(f"{result.store}: version {result.version} {result.updated}".rstrip(), bold=True)
    totals = {
        "document": result.documents,
        "entity": result.entities,
        "mention": result.mentions,
        "edge": result.edges,
        "verdict": result.verdicts,
    }
    say(", ".join(counted(number, noun) for noun, number in totals.items()))
    settings = result.settings
    models = {
        "joint": settings.joint_model,
        "ner": settings.model,
        "gliner2": settings.gliner2_model,
    }
    model = f" ({models[settings.extractor]})" if settings.extractor in models else ""
    rows = {
        "extractor": settings.extractor + model,
        "policy": settings.policy,
        "redact": ", ".join(sorted(settings.redact)) or "none",
        **({"weights": settings.weights} if settings.weights else {}),
    }
    section("Settings", aligned(rows.items()))
    section("Sources", aligned((s.name, s.kind, s.location) for s in result.sources))
    problems = sorted((p for s in result.sources for p in s.problems), key=lambda p: p.outcome)
    section("Left out", [f"{p.outcome}  {p.document}: {p.reason}" for p in problems])


@app.add
def show(
    store: Store,
    entity: Entity,
    filter: Filters,
    sentences: Annotated[int, typer.Option(ge=0, help="How many mentions to quote.")] = 10,
) -> Report:
    """An entity's names, relations, and sentences with their documents."""
    with blaming_a_misspelt(store, filter):
        view = store.show(entity, sentences=sentences, filter=filter)
    yield view
    say(f"{view.name or NO_NAME}  ({view.type or 'untyped'}, {view.id})", bold=True)
    say(f"{counted(view.mentions, 'mention')} in {counted(len(view.documents), 'document')}")
    uses: Counter[str] = Counter()
    why: dict[str, str] = {}
    for use in view.names:
        spelling = use.name.spelling or NO_NAME
        uses[spelling] += use.mentions
        through = f', through "{use.through.spelling or NO_NAME}"' if use.through else ""
        why.setdefault(spelling, use.why + through)
    section("Names", aligned((name, f"{uses[name]:,}×", why[name]) for name in uses))
    section("Relations", [with_grounds(r) for r in view.relations if not r.inferred])
    section("Inferred relations", [with_grounds(r) for r in view.relations if r.inferred])
    section("Sentences", [f"{s.quote()}  [{s.document}]" for s in view.sentences], None)


def with_grounds(relation: "ShownRelation") -> str:
    if relation.inferred:
        return f"{_arrow(relation)}\n      from {'; '.join(map(_arrow, relation.premises))}"
    sure = "" if relation.confidence is None else f", confidence {relation.confidence:.2f}"
    dates = " to ".join(dict.fromkeys(filter(None, (relation.first_stated, relation.last_stated))))
    details = f"{len(relation.evidence)}×{sure}{dates and ', stated '}{dates}"
    return f"{_arrow(relation)}  ({details})\n      {quoted(relation.evidence[0])}"


def quoted(cited: "Citation") -> str:
    return f"{one_line(cited.sentence)}  [{cited.document}]".lstrip()


def _arrow(relation: "ShownRelation") -> str:
    return f"{relation.source.name} —{relation.type}→ {relation.target.name}"


@app.add
def explain(store: Store, left: Entity, right: Entity) -> Report:
    """Why two names are one entity, or why they are not."""
    result = store.explain(left, right)
    yield result
    if result.same:
        say(f"One entity: {result.left}", bold=True)
    else:
        say(f"Two entities: {result.left} and {result.right}", bold=True)
    for step in result.steps:
        score = "" if step.score is None else f" {step.score:.2f}"
        lines = [r.why if r.weight is None else f"{r.weight:+6.2f}  {r.why}" for r in step.reasons]
        sign = "=" if result.same else "≠"
        section(f"{step.left} {sign} {step.right}  [{step.rule}{score}]", lines, None)


@app.add
def diff(
    store: Store,
    since: Annotated[int | None, typer.Argument(help="By default, the version before.")] = None,
    version: Annotated[int | None, typer.Argument(help="By default, the latest.")] = None,
) -> Report:
    """The documents, entities and edges that changed between two versions."""
    result = store.diff(since, version)
    yield result
    changed = result.documents or result.entities or result.edges
    say(f"Version {result.since} to {result.version}{'' if changed else ': no change'}", bold=True)
    section("Documents", [f"{_SIGNS[d.change]} {d.id}" for d in result.documents])
    entities = [
        (_SIGNS[e.change], e.name or NO_NAME, e.type, ", ".join(e.details)) for e in result.entities
    ]
    section("Entities", aligned(sorted(entities, key=lambda row: (not row[3], row[0], row[1]))))
    edges = [f"{_SIGNS[e.change]} {e.source.name} —{e.type}→ {e.target.name}" for e in result.edges]
    section("Edges", sorted(edges))


@app.add
def profile(store: Store) -> Report:
    """Counts, languages, types, the commonest pairs, and signs of trouble."""
    result = store.profile()
    yield result
    say("Counts", bold=True)
    for what, number in asdict(result.counts).items():
        say(f"  {number:>9,}  {what.replace('_', ' ')}")
    section("Languages", _tallied(result.languages))
    section("Entity types", _tallied(result.entity_types))
    section("Relation types", _tallied(result.relation_types))
    pairs = [(f"{p.sentences:,}×", p.left.name, p.right.name) for p in result.commonest_pairs]
    section("Commonest pairs in a sentence", aligned(pairs), _SHOWN)
    central = [(f"{c.centrality:.1f}", c.entity.name, c.entity.type) for c in result.most_central]
    section("Most central", aligned(central), _SHOWN)
    for trouble in result.troubles:
        title = f"Sign of trouble: {trouble.sign} ({trouble.count:,})"
        section(title, [trouble.advice, *(f"  {example}" for example in trouble.examples)])


def _tallied(counts: Mapping[str, int]) -> list[str]:
    return [f"{number:>9,}  {what or 'untyped'}" for what, number in counts.items()]
