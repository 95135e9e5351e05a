"""The HTTP API of one store: a route for each operation, and the page that describes them."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import fastapi_offline
import msgspec
from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sameas.core.errors import SameasError
from sameas.core.filter import Filter, where_of
from sameas.library import Store
from sameas.operations.catalogue import OPERATIONS
from sameas.operations.operation import Operation
from sameas.web.guard import READ_ONLY
from sameas.web.openapi import openapi
from sameas.web.replies import decoded, json_app, json_reply, refusal
from sameas.web.users import user_of

_SWAGGER_UI = Path(fastapi_offline.__file__).parent / "static"
_DOCS_PAGE = Path(__file__).parent / "templates" / "openapi.html"
_DOCS_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; frame-ancestors 'none'"
)


def create_api(store: Store) -> Starlette:
    # A writer may wait long behind an ingest, and must not take up the readers' threads.
    writers = cache(lambda: CapacityLimiter(4))

    async def call(operation: Operation, request: Request) -> Response:
        user = user_of(request)
        if operation.writes and not user.may_write:
            return refusal(403, READ_ONLY)
        if request.method != "POST":
            arguments = operation.parse(
                _from_query(operation, request.query_params), from_text=True
            )
        elif request.query_params:  # A filter there must not pass for one that was applied.
            raise SameasError(
                "A POST takes its arguments as JSON in the body, and none in the URL."
            )
        else:
            arguments = operation.parse(decoded(await request.body() or b"{}", "The body"))
        limiter = writers() if operation.writes else None
        return json_reply(
            await run_sync(operation.call, store, arguments, user.name, limiter=limiter)
        )

    def description(request: Request) -> Response:
        prefix = request.scope["root_path"].removesuffix("/api")
        return json_reply(openapi() | {"servers": [{"url": prefix or "/"}]})

    def docs(_: Request) -> Response:
        return FileResponse(_DOCS_PAGE, headers={"Content-Security-Policy": _DOCS_POLICY})

    def route(operation: Operation) -> Route:
        endpoint: Callable[..., Any] = partial(call, operation)
        methods = ["POST"] if operation.writes else ["GET", "POST"]
        return Route(f"/{operation.name}", endpoint, methods=methods)

    return json_app(
        [
            *map(route, OPERATIONS),
            Route("/openapi.json", description),
            Route("/docs", docs),
            Mount("/swagger", StaticFiles(directory=_SWAGGER_UI)),
        ]
    )


def _from_query(operation: Operation, query: QueryParams) -> dict[str, Any]:
    """A list is a name given several times, and a filter's fields stand beside the others."""
    given, conditions = dict[str, Any](), dict[str, Any]()
    is_filtered = "filter" in operation.arguments.__struct_fields__
    for name in query:
        values = query.getlist(name)
        if is_filtered and name == "where":
            conditions[name] = where_of(values)
        elif is_filtered and name in Filter.__struct_fields__:
            conditions[name] = values if len(values) > 1 else values[0]
        else:
            is_list = len(values) > 1 or name in _lists(operation.arguments)
            given[name] = values if is_list else values[0]
    if "filter" in given:
        fields = ", ".join(Filter.__struct_fields__)
        raise SameasError(f"In a URL, give the filter's fields themselves: {fields}.")
    return given | {"filter": conditions} if conditions else given


@cache
def _lists(arguments: type[msgspec.Struct]) -> set[str]:
    fields = msgspec.structs.fields(arguments)
    return {field.name for field in fields if field.default_factory is list}
