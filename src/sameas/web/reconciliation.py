"""The W3C Reconciliation API 0.2, by which OpenRefine matches a column against the graph.

OpenRefine can send no header, so the service's address holds a key in place of the token. Only
that address is open to other origins, and a page that lacks the key learns nothing.
"""

from contextlib import suppress
from importlib.metadata import version
from typing import Annotated, Any
from urllib.parse import parse_qs

import msgspec
from anyio.to_thread import run_sync
from msgspec import Meta, Struct
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sameas.api.entities import FoundEntity
from sameas.core.errors import Conflict, SameasError
from sameas.library import Store
from sameas.pipeline.corpus import schema_in
from sameas.schema import Schema
from sameas.schema.types import canonical_types
from sameas.sources.facts.model import LONGEST_NAME
from sameas.web.plain_pages import plain_page, wants_page
from sameas.web.replies import decoded, json_app, json_reply, refusal

LARGEST_BATCH = 50
_MOST_CANDIDATES = 100
_SUGGESTED = 10
_OTHER_TYPE = 0.8
"""What is left of the score of a candidate that has another type than was asked for."""


class _ReconciliationQuery(Struct):
    """Its `properties` and `type_strict` are taken, and not used."""

    query: str = ""
    type: str | Annotated[list[str], Meta(max_length=20)] | None = None
    limit: Annotated[float, Meta(ge=0)] | None = None


def create_reconciliation(store: Store, name: str) -> tuple[Starlette, Starlette]:
    """The service at /reconcile, for those with a token, and at /reconcile/KEY."""

    async def service(request: Request) -> Response:
        form = parse_qs((await request.body()).decode(errors="replace"))
        if (queries := form.get("queries", [request.query_params.get("queries")])[0]) is not None:
            return await run_sync(_reconcile, store, queries)
        if request.method == "POST":
            raise SameasError(
                "Send the batch as JSON in the field `queries` of a URL-encoded form."
            )
        if "key" not in request.path_params and wants_page(request):
            return plain_page("reconcile", endpoint=_addresses(request)[1])
        return json_reply(await run_sync(_manifest, store, name, *_addresses(request)))

    def suggest_entities(request: Request) -> Response:
        prefix, cursor = _suggest_query(request)
        found = store.entities(prefix, limit=_SUGGESTED, offset=cursor).entities
        return json_reply({"result": [_described(e) | {"notable": _types(e.type)} for e in found]})

    def suggest_types(request: Request) -> Response:
        prefix, cursor = _suggest_query(request)
        fitting = (type for type in _schema(store).types if type.startswith(prefix.casefold()))
        return json_reply({"result": _types(*fitting)[cursor:]})

    def preview(request: Request) -> Response:
        entity = store.show(request.path_params["id"], sentences=2)
        return plain_page("preview", framed=True, entity=entity)

    keyed = [
        Route("/{key}", service, methods=["GET", "POST"]),
        Route("/{key}/suggest/entity", suggest_entities),
        Route("/{key}/suggest/type", suggest_types),
        Route("/{key}/preview/{id}", preview),
    ]
    cors = Middleware(CORSMiddleware, ["*"], allow_methods=["GET", "POST"], allow_headers=["*"])
    return json_app([Route("/reconcile", service, methods=["GET", "POST"])]), json_app(keyed, cors)


def _addresses(request: Request) -> tuple[str, str]:
    """That of the store's pages, and that of the service with the user's key."""
    prefix: str = request.scope["root_path"]
    prefix = prefix.removesuffix("/reconcile") if "key" in request.path_params else prefix
    pages = f"{request.url.scheme}://{request.url.netloc}{prefix}"
    return pages, f"{pages}/reconcile/{request.scope['key']}"


def _manifest(store: Store, name: str, pages: str, endpoint: str) -> dict[str, Any]:
    return {
        "versions": ["0.2"],
        "name": f"sameas: {name}",
        "serviceVersion": version("sameas"),
        "identifierSpace": f"{pages}/entities/",
        "schemaSpace": "https://schema.org/Thing",
        "defaultTypes": _types(*_schema(store).types),
        "batchSize": LARGEST_BATCH,
        "view": {"url": pages + "/entities/{{id}}"},
        "preview": {"url": endpoint + "/preview/{{id}}", "width": 420, "height": 200},
        "suggest": {
            kind: {"service_url": endpoint, "service_path": f"/suggest/{kind}"}
            for kind in ("entity", "type")
        },
    }


def _reconcile(store: Store, queries: str) -> Response:
    try:
        batch = msgspec.convert(decoded(queries, "`queries`"), dict[str, _ReconciliationQuery])
    except msgspec.ValidationError as error:
        raise SameasError(f'{error}. A batch looks like {{"q0": {{"query": "Acme"}}}}.') from None
    if len(batch) > LARGEST_BATCH:
        return refusal(413, f"A batch has at most {LARGEST_BATCH} queries. Send smaller ones.")
    return json_reply({id: {"result": _candidates(store, query)} for id, query in batch.items()})


def _candidates(store: Store, query: _ReconciliationQuery) -> list[dict[str, Any]]:
    """Only the entity that the name would surely join is a match, and only it scores 100."""
    text = query.query.strip()
    if not 0 < len(text) <= LONGEST_NAME:  # One such cell must not fail its whole batch.
        return []
    labels = [query.type] if isinstance(query.type, str) else query.type or []
    types = {*canonical_types(labels, _schema(store)).values()} - {""} if labels else set[str]()
    sure = set[str]()
    with suppress(Conflict):
        sure = {found.id for type in types or [None] if (found := store.lookup(text, type))}
    near = store.entities(text, limit=_MOST_CANDIDATES).entities
    near += (store.entities(id, limit=1).entities[0] for id in sure - {e.id for e in near})

    def candidate(entity: FoundEntity) -> dict[str, Any]:
        is_match = text == entity.id or sure == {entity.id}
        fit = _OTHER_TYPE if types and entity.type and entity.type not in types else 1
        score = 100 if is_match else round(99 * entity.likeness * fit, 1)
        return _described(entity) | {"type": _types(entity.type), "score": score, "match": is_match}

    ranked = sorted(map(candidate, near), key=lambda each: -each["score"])
    return ranked[: int(min(query.limit or 5, _MOST_CANDIDATES))]


def _suggest_query(request: Request) -> tuple[str, int]:
    prefix, cursor = (request.query_params.get(name, "") for name in ("prefix", "cursor"))
    if len(prefix) > LONGEST_NAME or (cursor and not (cursor.isdecimal() and len(cursor) < 10)):
        raise SameasError(f"`prefix` has up to {LONGEST_NAME} characters, and `cursor` is a count.")
    return prefix, int(cursor or 0)


def _described(entity: FoundEntity) -> dict[str, Any]:
    also = f"; also {', '.join(entity.aliases[:3])}" if entity.aliases else ""
    description = f"{entity.type or 'untyped'}; mentions: {entity.mentions:,}{also}"
    return {"id": entity.id, "name": entity.name, "description": description}


def _schema(store: Store) -> Schema:
    with store.reading() as tx:
        return schema_in(tx)


def _types(*names: str) -> list[dict[str, str]]:
    return [{"id": name, "name": name} for name in names if name]
