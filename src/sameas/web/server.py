"""The application: each store's pages, API, MCP and reconciliation, each behind the guard."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import Receive, Scope, Send

from sameas.core.errors import MissingExtra
from sameas.library import Store
from sameas.web.app import create_pages
from sameas.web.guard import Gate, Guard
from sameas.web.http_api import create_api
from sameas.web.plain_pages import plain_page
from sameas.web.reconciliation import create_reconciliation
from sameas.web.replies import json_app, json_reply, refusal
from sameas.web.users import user_of


def create_app(stores: Mapping[str, Store], gate: Gate) -> Starlette:
    """Each store is under /stores/NAME. If there is only one, it is at the root too."""

    def index(request: Request) -> Response:
        names = filter(user_of(request).may_use, stores)
        listed = [{"name": name, "path": f"/stores/{name}"} for name in names]
        if request.scope["path"] == "/":
            return plain_page("stores", stores=listed)
        return json_reply({"stores": listed})

    def to_pages(request: Request) -> Response:
        return RedirectResponse(f"{request.scope['path']}/")

    own = [Route("/", index), Route("/api/stores", index)]
    root = Guard(json_app([*own, *(Route(f"/stores/{n}", to_pages) for n in stores)]), gate, "api")
    served = {name: _routes(store, name, gate) for name, store in stores.items()}
    return Starlette(
        routes=[
            Route("/api/stores", root),
            Route("/stores/{name}", root),
            *(Mount(f"/stores/{name}", routes=routes) for name, routes in served.items()),
            Mount("/stores", root),
            *(next(iter(served.values())) if len(served) == 1 else [Mount("", root)]),
        ]
    )


def _routes(store: Store, name: str, gate: Gate) -> list[BaseRoute]:
    reconciliation, keyed = create_reconciliation(store, name)
    return [
        Mount("/api", Guard(create_api(store), gate, "api", name)),
        Route("/mcp", Guard(_Assistants(store), gate, "api", name)),
        Route("/reconcile", Guard(reconciliation, gate, "api", name)),
        Mount("/reconcile", Guard(keyed, gate, "keyed", name)),
        Mount("", Guard(create_pages(store), gate, "pages", name)),
    ]


@dataclass(frozen=True)
class _Assistants:
    """MCP over HTTP, with the rights of each request's user."""

    store: Store

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if find_spec("mcp") is None:
            missing = refusal(501, str(MissingExtra("Serving an assistant", "mcp")))
            return await missing(scope, receive, send)
        from sameas.mcp.server import build_server, serve_request

        user = user_of(Request(scope))
        server = build_server(self.store, user.name, may_write=user.may_write)
        return await serve_request(server, scope, receive, send)
