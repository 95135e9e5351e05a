"""Only this page, in the browser of whoever started the server, may read the store or write to it.

A token tells that person from the machine's other users. The printed link carries it once, and a
cookie from then on.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from hmac import compare_digest
from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse

from sameas.web.users import User

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

Next = Callable[[Request], Awaitable[Response]]

_LOCKED = Path(__file__).parent / "templates" / "locked.html"


@dataclass(frozen=True)
class Gate:
    port: int
    users: Mapping[str, User]

    async def check(self, request: Request, call_next: Next) -> Response:
        response = self._stopped(request) or await call_next(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    def _stopped(self, request: Request) -> Response | None:
        """The answer to a request that may not reach a route."""
        if why := self._why_foreign(request):
            return PlainTextResponse(why, 403)
        cookie = f"sameas-{self.port}"  # A browser has one set of cookies for all a host's ports.
        if request.method == "GET" and self._user(token := request.query_params.get("token", "")):
            # No page is shown at an address with the token, so no Referer or bookmark holds it.
            response = RedirectResponse(request.url.remove_query_params("token"), 303)
            response.set_cookie(cookie, token, httponly=True, samesite="strict")
            return response
        user = request.scope["user"] = self._user(request.cookies.get(cookie, ""))
        if user and not user.may_write and request.method not in ("GET", "HEAD"):
            return JSONResponse({"error": "Nothing was recorded. This token may only read."}, 403)
        return None if user else _locked(request)

    def _why_foreign(self, request: Request) -> str | None:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        # Any other is a name that another site has pointed at this machine.
        if host not in (f"127.0.0.1:{self.port}", f"localhost:{self.port}"):
            return f"Open http://127.0.0.1:{self.port}/ instead."
        if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
            return "Requests from other origins are refused."
        if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return "Requests from other sites are refused. Type or paste the address."
        return None

    def _user(self, given: str) -> User | None:
        held = (u for t, u in self.users.items() if compare_digest(given.encode(), t.encode()))
        return next(held, None)


def _locked(request: Request) -> Response:
    if request.method == "POST":
        error = "Nothing was recorded. Open the link that `sameas serve` printed when it started."
        return JSONResponse({"error": error}, 403)
    # The style sheet needs the token too, so this page brings its own.
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return HTMLResponse(_LOCKED.read_bytes(), 403, {"Content-Security-Policy": policy})
