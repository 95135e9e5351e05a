"""Bytes as text, for documents and tables alike."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from sameas.core.errors import SameasError, Unreadable
from sameas.core.evidence import Content

# Longest first, as UTF-32's little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# UTF-16 without a mark, and ISO-2022, can be valid UTF-8 too. UTF-16 has a NUL by the end of its
# first line, so one that comes only later is a stray character.
_EARLY_NUL, _ISO_2022 = re.compile(rb"[^\n\0]*+\n?\0"), b"\x1b$"
# What is labelled ISO has Windows' curly quotes, and UTF-16 would have had a mark.
_AS_BROWSERS_READ = {
    **dict.fromkeys(("iso88591", "latin1"), "cp1252"),
    **dict.fromkeys(("iso88599", "latin5"), "cp1254"),
    **dict.fromkeys(("iso885911", "tis620"), "cp874"),
    "utf16": "",
}
_REMEDY = "save it as UTF-8, or name its encoding with --encoding"


class Decoded(NamedTuple):
    text: str
    encoding: str
    """Python's name for the codec."""
    is_guess: bool = False

    @property
    def guessed(self) -> str:
        """The encoding if it was guessed, or else ""."""
        return self.encoding if self.is_guess else ""


def decode(data: bytes, encoding: str = "", declared: str = "") -> Decoded:
    """Decode a file, or raise `Unreadable`. No byte is ever replaced or dropped.

    Unicode shows itself. Other text is read in the character set that a page or mail has
    `declared`, if that fits; else in the user's `encoding`; else in the one that chardet guesses.
    """
    for mark, name in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return _strictly(data, name)
    evident = [] if _is_unlike_utf8(data) else ["utf-8"]
    for name in [*evident, _as_browsers_read(declared)]:
        with suppress(LookupError, ValueError):
            return Decoded(data.decode(name), codecs.lookup(name).name)
    if encoding:
        return _strictly(data, codec_name(encoding))
    guess = _strictly(data, "utf-8" if _is_mostly_utf8(data) else _guess(data))
    return guess._replace(is_guess=True)


def read_with(
    from_source: Callable[[str], Content], data: bytes, encoding: str, declared: str = ""
) -> Content:
    """Decode and parse a file, and note its encoding if that was guessed."""
    decoded = decode(data, encoding, declared)
    return replace(from_source(decoded.text), guessed_encoding=decoded.guessed)


def codec_name(encoding: str) -> str:
    """Python's name for an encoding that the user gave."""
    try:
        "".encode(encoding)  # Unlike a lookup, this refuses codecs such as base64.
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise SameasError(
            f"{encoding!r} is not an encoding. Name one such as cp1252, cp1250, gbk or shift_jis."
        ) from None


def _as_browsers_read(declared: str) -> str:
    return _AS_BROWSERS_READ.get(re.sub(r"[\W_]", "", declared.lower()), declared)


def _is_unlike_utf8(data: bytes) -> bool:
    return _ISO_2022 in data or bool(_EARLY_NUL.match(data))


def _is_mostly_utf8(data: bytes) -> bool:
    """UTF-8 with a few stray bytes. Any guess would garble all its other letters."""
    text = data.decode("utf-8", "ignore")
    return len(text) - len(text.encode("ascii", "ignore")) > len(data) - len(text.encode())


def _guess(data: bytes) -> str:
    import chardet

    # Pages of ASCII would outweigh the few foreign names that tell the encoding.
    if not _is_unlike_utf8(data):
        data = b"\n".join(line for line in data.splitlines() if not line.isascii())
    # Among the DOS, Mac and mainframe code pages, short Western text finds a false match.
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data), prefer_superset=True)
    if not found["encoding"]:
        raise Unreadable(f"not text in any known encoding; {_REMEDY}")
    return found["encoding"]


def _strictly(data: bytes, encoding: str) -> Decoded:
    name = codecs.lookup(encoding).name
    try:
        return Decoded(data.decode(name), name)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(name, "replace").count("\n") + 1
        raise Unreadable(f"line {line} is not {name} text; {_REMEDY}") from None
    except UnicodeError:
        raise Unreadable(f"not {name} text; {_REMEDY}") from None
