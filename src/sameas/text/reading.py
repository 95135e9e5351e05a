"""A file's bytes as text, whatever its kind."""

import re
import warnings
from functools import partial
from importlib import import_module

from msgspec.structs import replace

from sameas.core.errors import SameasError, Skipped, Unreadable
from sameas.core.evidence import Content
from sameas.text.characters import storable
from sameas.text.encoding import read_with
from sameas.text.kinds import KINDS
from sameas.text.limits import MAX_CHARACTERS, MAX_FILE_BYTES, enforce

_OPENING_HEADING = re.compile(r"\s*# +(.+)")


def read(data: bytes, kind: str, encoding: str = "") -> Content:
    """Raises `Skipped` if the file holds no text, and `Unreadable` if it cannot be read.

    `encoding` is that of text which is not Unicode and declares none. Without it, it is guessed.
    """
    if kind not in KINDS.values():
        raise Skipped("files of this kind are not read")
    enforce(len(data), MAX_FILE_BYTES, "bytes")
    reader = import_module(f"sameas.text.readers.{kind}")
    parse = getattr(reader, "read", None) or partial(read_with, reader.from_source)
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styling, never text.
            content: Content = parse(data, encoding)
    except SameasError:
        raise
    except MemoryError as error:
        raise Unreadable("too large for the memory at hand; split it into smaller files") from error
    except Exception as error:
        if isinstance(error, RecursionError) or "Excessive depth" in str(error):
            raise Unreadable("nested too deeply; save it again in a simpler form") from error
        # Parsers raise all sorts on damaged input, and their messages may quote unredacted text.
        raise Unreadable(
            f"corrupt, or not a valid {kind.upper()} file ({type(error).__name__}); "
            "check that it opens, and save it again"
        ) from error

    enforce(len(content.text), MAX_CHARACTERS, "characters of text")
    text = storable(content.text)
    if not text.strip():
        raise Skipped("it holds no text")
    heading = _OPENING_HEADING.match(text)
    title = storable(content.title).strip() or (heading[1] if heading else "")
    fields = {storable(name): storable(value).strip() for name, value in content.metadata.items()}
    metadata = {name: value for name, value in fields.items() if value}
    lists = tuple(name for name in map(storable, content.lists) if name in metadata)
    title = " ".join(title.split())
    return replace(content, text=text, title=title, metadata=metadata, lists=lists)
