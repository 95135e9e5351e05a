"""The passages that answer a query."""

from pathlib import Path

from msgspec import Struct

from sameas.core.errors import SameasError, Unreadable
from sameas.core.filter import Filter
from sameas.core.progress import Progress
from sameas.graph.model import Ref
from sameas.pipeline.run import current
from sameas.pipeline.similar_names import similar_entities
from sameas.pipeline.visible import Visible
from sameas.sources.table.formats import jsonl
from sameas.sources.table.formats.lines import lines_in
from sameas.store.database import Database
from sameas.text.characters import encodable

_FORMAT = 'Give a UTF-8 file with an object on each line, such as {"query": "Who runs Acme?"}.'
LONGEST_QUERY = 10_000
_MOST_SUGGESTED = 5


class Hit(Struct, frozen=True):
    id: str
    """The passage's, as in an export and the change feed."""
    document: str
    title: str
    start: int
    end: int
    text: str
    score: float
    via: Ref | None
    """The entity that led here from a better match, if it was found mostly that way."""
    entity_ids: tuple[str, ...]
    metadata: dict[str, str]
    """The document's front matter or mail headers."""
    date: str | None
    """The document's, such as 2024-03-15. Only the month or the year may be known."""
    superseded: bool
    superseded_by: list[str]
    """The documents that supersede it, as far as they are known."""


class Results(Struct, frozen=True):
    query: str
    passages: list[Hit]
    total: int
    """How many passages match at all."""
    suggestions: list[Ref] = []
    """If none does, the entities whose names are like the query."""


def search(
    store: Database,
    query: str,
    *,
    limit: int = 10,
    dense: bool = False,
    rerank: bool = False,
    filter: Filter | None = None,
    progress: Progress | None = None,
) -> Results:
    """The best passages, by their words and the graph. `dense` and `rerank` each add a model.

    The first search after a change brings the stored index up to date.
    """
    from sameas.api.searcher import searcher
    from sameas.search.ranking import rank

    query = _checked(query)
    if limit < 1:
        raise SameasError(f"A limit of {limit} leaves no passages. Give 1 or more.")
    with current(store) as tx:
        seen, loaded = Visible(tx, filter), searcher(store, tx)
        if loaded.is_empty:
            raise SameasError(
                f"The store {store.name} holds no text to search. Add documents with "
                "`sameas ingest FOLDER`, or look a name up with `sameas show NAME`."
            )
        if not (index := loaded.index(seen)).size:
            return Results(query, [], 0)
        meaning = loaded.meaning(store, tx, index, progress) if dense else None
        reader = None
        if rerank:
            from sameas.models.reranker import load_reranker

            reader = load_reranker().scores
        ranked, total = rank(index, query, limit, meaning, reader)
        if not ranked:
            near = similar_entities(tx, " ".join(query.split()), seen)[:_MOST_SUGGESTED]
            return Results(query, [], 0, [entity.ref for _, entity in near])
        covers = index.kept("covers", (found.passage.document for found in ranked), seen.covers)
        superseded = index.superseded()

    hits: list[Hit] = []
    for p, score, via in ranked:
        cover, old = covers[p.document], superseded.get(p.document)
        passage = p.id, p.document, p.title, p.start, p.end, p.text
        document = dict(cover.metadata), cover.date, bool(old), [*old.successors] if old else []
        hits.append(Hit(*passage, score, via, p.entity_ids, *document))
    return Results(query, hits, total)


def _checked(query: str) -> str:
    if not query.strip():
        raise SameasError("The query is empty. Give a question, some words or a name.")
    if len(query) > LONGEST_QUERY:
        raise SameasError(f"The query has over {LONGEST_QUERY:,} characters. Give a shorter one.")
    return encodable(query)


def read_queries(path: Path) -> list[str]:
    """The `query` of each JSON line, as it is written. All are checked before any is run."""
    try:
        table = jsonl.read(lines_in(path.read_text(encoding="utf-8-sig")), str(path))
    except OSError as error:
        raise SameasError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (UnicodeDecodeError, Unreadable) as error:
        cause = str(error).partition(";")[0]
        raise SameasError(f"Cannot read {path}: {cause}. {_FORMAT}") from error
    queries: list[str] = []
    for index, row in enumerate(table.rows):
        query = row.get("query")
        if not isinstance(query, str) or not query.strip():
            raise SameasError(f"{path} has no query in {table.place(index)}. {_FORMAT}")
        queries.append(query)
    return queries
