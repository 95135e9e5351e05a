"""Who may reach a route: the holder of a token, and never another site through their browser.

A program sends its token in a header. A browser gives it once, and has a cookie from then on.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from hmac import compare_digest
from typing import Literal
from urllib.parse import parse_qs

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sameas.core.errors import SameasError
from sameas.web.plain_pages import plain_page, wants_page
from sameas.web.replies import refusal
from sameas.web.tokens import TokenFile
from sameas.web.users import User, reconciliation_key, token_digest

log = logging.getLogger(__name__)

LARGEST_BODY = 2_000_000
READ_ONLY = "Nothing was recorded. This token may only read."

_LARGEST_SIGN_IN = 1000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Gate:
    """The server's port, and who may come in."""

    port: int
    tokens: Mapping[str, User] | TokenFile
    """A team's file, or else tokens that were made for this run, on this machine alone."""

    @property
    def is_team(self) -> bool:
        return isinstance(self.tokens, TokenFile)

    @property
    def cookie(self) -> str:
        return f"sameas-{self.port}"  # A browser has one set of cookies for all a host's ports.

    def users(self) -> Mapping[str, User]:
        """By the digest of their token."""
        if isinstance(self.tokens, TokenFile):
            return self.tokens.users()
        return {token_digest(token): user for token, user in self.tokens.items()}


class _Stopped(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


@dataclass(frozen=True)
class Guard:
    """Lets a request through to `app` with its user, its key and a body within the limit."""

    app: ASGIApp
    gate: Gate
    kind: Literal["pages", "api", "keyed"]
    """Pages change things by any POST, while an API's routes check the right to write themselves.
    What is keyed has a reconciliation key as the first part of its path, and takes no cookie."""
    store: str | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope, receive)
        try:
            await self._admit(request)
            unread = [{"type": "http.request", "body": await _body(request)}]
        except _Stopped as stop:
            return await stop.response(scope, receive, send_with_headers)
        except ClientDisconnect:
            return None

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, receive_again, send_with_headers)

    async def _admit(self, request: Request) -> None:
        port = self.gate.port
        # Any other is a name that another site has pointed at this machine. A team's server has
        # names of its own, and such a site has neither a token nor the cookie.
        local = (f"127.0.0.1:{port}", f"localhost:{port}")
        if not self.gate.is_team and request.headers.get("host") not in local:
            raise _Stopped(refusal(403, f"Open http://127.0.0.1:{port}/ instead."))
        try:
            users = self.gate.users()
        except SameasError as error:
            log.error("%s", error)
            raise _Stopped(refusal(503, "The tokens cannot be read. See the log.")) from None

        if self.kind == "keyed":
            digest = _digest_by_key(request, users)
        else:
            digest = token_digest(await self._token(request, users))
        if (user := users.get(digest)) is None:
            raise _Stopped(self._locked(request))
        if self.store is not None and not user.may_use(self.store):
            message = f"This token opens only: {', '.join(user.stores)}."
            if wants_page(request):
                raise _Stopped(plain_page("refused", 403, message=message))
            raise _Stopped(refusal(403, message))
        if self.kind == "pages" and not (user.may_write or _only_reads(request)):
            raise _Stopped(refusal(403, READ_ONLY))
        request.scope["user"], request.scope["key"] = user, reconciliation_key(digest)

    async def _token(self, request: Request, users: Mapping[str, User]) -> str:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        origin = request.headers.get("origin")
        if origin and origin.partition("://")[2] != request.headers.get("host"):
            raise _Stopped(refusal(403, "Requests from other origins are refused."))
        if _is_from_another_site(request):
            raise _Stopped(refusal(403, "Other sites are refused. Type or paste the address."))
        if scheme.lower() == "bearer":
            return bearer.strip()
        if not (origin or _only_reads(request)):
            return ""  # A browser names the origin of every POST, so the cookie does not count.
        if self.gate.is_team:
            offered = await _token_in_form(request)
        else:
            offered = request.query_params.get("token") if request.method == "GET" else None
        if offered is None:
            return request.cookies.get(self.gate.cookie, "")
        if token_digest(offered) in users:
            raise _Stopped(self._signed_in(request, offered))
        return ""

    def _signed_in(self, request: Request, token: str) -> Response:
        """No page is shown at an address with the token, so no Referer or bookmark holds it."""
        url = request.url.remove_query_params("token")
        response, cookie = RedirectResponse(url, 303), self.gate.cookie
        response.set_cookie(cookie, token, secure=url.is_secure, httponly=True, samesite="strict")
        return response

    def _locked(self, request: Request) -> Response:
        is_team = self.gate.is_team
        if self.kind == "keyed":
            return refusal(401, "This address has ended. Open /reconcile for the present one.")
        if wants_page(request) or (self.kind == "pages" and _only_reads(request)):
            failed = not _only_reads(request)
            return plain_page("sign_in" if is_team else "locked", 403, failed=failed)
        if self.kind == "pages":
            link = "Open the link that `sameas serve` printed when it started."
            fix = "Reload the page, and sign in." if is_team else link
            return refusal(403, f"Nothing was recorded. {fix}")
        message = "The token is missing or unknown. Send `Authorization: Bearer TOKEN`."
        return refusal(401, message, {"WWW-Authenticate": "Bearer"})


def _only_reads(request: Request) -> bool:
    return request.method in ("GET", "HEAD")


async def _token_in_form(request: Request) -> str | None:
    kind, length = (request.headers.get(f"content-{name}", "") for name in ("type", "length"))
    is_short = length.isdecimal() and int(length) <= _LARGEST_SIGN_IN
    if not (is_short and kind.startswith("application/x-www-form-urlencoded")):
        return None
    form = parse_qs((await request.body()).decode(errors="replace"))
    return form["token"][0].strip() if "token" in form else None


def _is_from_another_site(request: Request) -> bool:
    """A link that is followed to a page does not count, since its site cannot read the page."""
    headers = request.headers
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    return is_foreign and not (is_link and "token" not in request.query_params)


def _digest_by_key(request: Request, users: Mapping[str, User]) -> str:
    path: str = request.scope["path"].removeprefix(request.scope["root_path"])
    key = path.split("/")[1].encode(errors="replace")
    return next((d for d in users if compare_digest(reconciliation_key(d).encode(), key)), "")


async def _body(request: Request) -> bytes:
    """One that declares too great a length is refused unread."""
    message = f"The body is over the limit of {LARGEST_BODY:,} bytes. Send it in smaller parts."
    declared, body = request.headers.get("content-length", ""), bytearray()
    if declared.isdecimal() and int(declared) > LARGEST_BODY:
        raise _Stopped(refusal(413, message))
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            raise _Stopped(refusal(413, message))
    return bytes(body)
