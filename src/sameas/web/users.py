"""Who is asking: the holder of a token."""

from typing import NamedTuple

from starlette.requests import HTTPConnection


class User(NamedTuple):
    name: str | None
    """The author of their verdicts. None stands for whoever started the server."""
    may_write: bool


def user_of(request: HTTPConnection) -> User:
    """The user whom the guard let in."""
    return request.scope["user"]
