"""Errors that a user can act on. Each message gives the cause and the fix."""


class SameasError(Exception):
    """The request was refused, and nothing changed."""


class NotFound(SameasError):
    """The store has no such entity, document or verdict."""


class Conflict(SameasError):
    """The request is well formed, but does not fit the store as it is now."""


class Stale(Conflict):
    """What the request speaks of has changed since it was shown."""


class Unreadable(SameasError):
    """One input failed: it is corrupt, encrypted or past a limit. The others still land."""


class Skipped(SameasError):
    """One input holds nothing to read. That is no failure."""


class WouldOverwrite(SameasError):
    """An output would replace a file that holds something that would be lost."""

    def __init__(self, path: object, loss: str) -> None:
        super().__init__(
            f"Writing {path} would lose what it holds: it {loss}. Name another place, "
            "or pass --overwrite (in Python, overwrite=True) to replace it."
        )


class StoreUnavailable(SameasError):
    """The database cannot be reached or written, or another writer has held it for too long."""


class ModelUnavailable(SameasError):
    """A model cannot be downloaded or loaded."""


class MissingExtra(SameasError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs the `{extra}` extra. "
            f"Install it from a checkout of sameas: pip install '.[{extra}]'"
        )
