"""Plain text, and the decoding that every textual kind shares."""

import codecs
import math

from charset_normalizer import from_bytes

from sameas.errors import Unreadable
from sameas.evidence import Content

# In order of preference. Left to choose among every code page, the library misreads short text.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
_OFTEN_MISDECLARED = ("utf-8", "utf-16", "utf-32", "ascii", "iso8859-1", "cp1252")
_GIBBERISH = 1.0


def read(data: bytes) -> Content:
    return Content(decode(data))


def decode(data: bytes, declared: str = "") -> str:
    """`declared` is the character set that a web page or a mail names for itself."""
    if _is_credible(declared):
        return data.decode(declared, "replace")
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    if best is None or (best.encoding == "cp1252" and best.chaos > _GIBBERISH):
        raise Unreadable("not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return str(best)


def _is_credible(charset: str) -> bool:
    try:
        name = codecs.lookup(charset).name
    except LookupError:
        return False
    return name.removesuffix("-le").removesuffix("-be") not in _OFTEN_MISDECLARED
