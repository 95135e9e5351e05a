"""Who is asking: the holder of a token."""

from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from starlette.requests import HTTPConnection


class User(NamedTuple):
    name: str | None
    """The author of their verdicts. None stands for whoever started the server."""
    may_write: bool
    stores: tuple[str, ...] = ()
    """The names of the only stores that they may use. If there are none, they may use all."""

    def may_use(self, store: str) -> bool:
        return not self.stores or store in self.stores


def user_of(request: "HTTPConnection") -> User:
    """The user whom the guard let in."""
    return request.scope["user"]


def token_digest(token: str) -> str:
    """A token is long and random, so a quick hash is enough to keep it."""
    return sha256(token.encode(errors="replace")).hexdigest()


def reconciliation_key(digest: str) -> str:
    """What stands for a token in a URL. It opens only reconciliation, and ends with its token."""
    return token_digest(f"reconcile {digest}")[:32]
