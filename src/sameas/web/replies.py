"""JSON answers, and the refusals of everything but the pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute

from sameas.core.errors import Conflict, ModelUnavailable, NotFound, SameasError, StoreUnavailable
from sameas.web.plain_pages import plain_page, wants_page

_STATUSES = {NotFound: 404, Conflict: 409, ModelUnavailable: 503, StoreUnavailable: 503}
_DETAILS = ("suggestions", "question")
_ADVICE = {
    404: "There is nothing at this address. /api/docs lists the routes.",
    405: "This address does not take that method. /api/docs lists the routes.",
}


def json_reply(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(msgspec.json.encode(body), status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_reply({"error": message}, status, headers)


def decoded(data: bytes | str, what: str) -> Any:
    try:
        return msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SameasError(f"{what} is not JSON in UTF-8: {error}.") from None


def json_app(routes: Sequence[BaseRoute], *middleware: Middleware) -> Starlette:
    """An application whose every error is a JSON object with an `error`."""
    handlers: dict[Any, Callable[[Request, Any], Response]] = {
        SameasError: _refused,
        HTTPException: _unrouted,
        Exception: _failed,
    }
    return Starlette(routes=routes, middleware=middleware, exception_handlers=handlers)


def _refused(_: Request, error: SameasError) -> Response:
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
    details = {name: value for name, value in vars(error).items() if name in _DETAILS}
    return json_reply({"error": str(error), **details}, status)


def _failed(_: Request, _error: Exception) -> Response:
    return refusal(500, "The server failed. Its log says why.")


def _unrouted(request: Request, error: HTTPException) -> Response:
    if wants_page(request):
        return plain_page("refused", error.status_code, message="No page has this address.")
    return refusal(error.status_code, _ADVICE.get(error.status_code, error.detail), error.headers)
