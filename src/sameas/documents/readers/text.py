"""Plain text."""

from charset_normalizer import from_bytes

from sameas.errors import Unreadable
from sameas.evidence import Content

# Given every code page to choose from, detection misreads short Western text.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read(data: bytes) -> Content:
    return Content(decode(data))


def decode(data: bytes) -> str:
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if best is None:
        raise Unreadable("not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(best)
