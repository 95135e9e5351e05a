"""Which characters stored text may hold."""

import re

_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*[mK]|[\x00-\x08\x0e-\x1f\x7f\xad\ufeff\ufffe\uffff]")


def storable(text: str) -> str:
    """One kind of newline, no control or colour codes, and surrogates paired up or replaced."""
    if text.replace("\n", "").isprintable():  # Most text, and far quicker to see.
        return text
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text))


def encodable(text: str) -> str:
    """A shell hands over bytes that are not UTF-8 as lone surrogates, which no store can take."""
    return text.encode(errors="replace").decode()
