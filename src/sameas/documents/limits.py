"""How large an input may be. Each limit is well above ordinary use."""

from sameas.errors import Unreadable

MB = 1_000_000

MAX_FILE_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 300 * MB
MAX_PARTS = 50_000
MAX_PAGES = 10_000
MAX_CHARACTERS = 50_000_000


def enforce(found: int, limit: int, unit: str) -> None:
    if found > limit:
        raise Unreadable(f"over the limit of {limit:,} {unit}; split it into smaller files")
