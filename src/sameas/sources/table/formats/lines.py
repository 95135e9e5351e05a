"""The lines of a text file, which is read each time that they are wanted and never held."""

import gzip
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO, StringIO, TextIOWrapper
from pathlib import Path
from typing import BinaryIO, cast

from sameas.core.errors import SameasError, Unreadable
from sameas.sources.table.formats.table import Encoding
from sameas.text.encoding import decode
from sameas.text.limits import MAX_UNPACKED_BYTES

Lines = Callable[[str], Iterator[str]]
"""Starts from the top. It is given the `newline` of Python's `open`."""

_BINARY_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15", b"\x1f\x8b")
_CHUNK = 1 << 20


def lines_in(text: str) -> Lines:
    return lambda newline: StringIO(text, newline)


class TextFile:
    def __init__(self, path: Path, encoding: str, *, gzipped: bool) -> None:
        """`encoding` is the user's, for a file that is not Unicode."""
        self._path, self._gzipped, self._first_state = path, gzipped, _state(path)
        self._piped = None if path.is_file() else path.read_bytes()
        self.encoding = self._find_encoding(encoding)

    def lines(self, newline: str) -> Iterator[str]:
        with (
            self._opened() as file,
            TextIOWrapper(file, self.encoding.name, newline=newline) as text,
        ):
            yield text.readline().lstrip("\ufeff")
            yield from text

    def _find_encoding(self, named: str) -> Encoding:
        """UTF-8 shows in every chunk. Anything else takes the whole file to tell."""
        if next(self._chunks(), b"").startswith(_BINARY_SIGNATURES):
            raise Unreadable(
                "it is a workbook, Parquet or an archive, not text; correct its suffix"
            )
        with suppress(Unreadable):
            # With an encoding that is named, nothing is guessed, and other text is refused at once.
            first, *later = (decode(chunk, "ascii").encoding for chunk in self._chunks())
            if first in ("utf-8", "utf-8-sig") and set(later) <= {"utf-8"}:
                return Encoding(first)
        data = b"".join(self._chunks())
        text, codec, is_guess = decode(data, named)
        is_reversible = not is_guess or text.lstrip("\ufeff").encode(codec, "replace") == data
        return Encoding(codec, is_guess, is_reversible)

    def _chunks(self) -> Iterator[bytes]:
        """Whole lines, and at least one chunk."""
        with self._opened() as file:
            while True:
                chunk = file.read(_CHUNK)
                chunk += file.readline(MAX_UNPACKED_BYTES if self._gzipped else -1)
                if self._gzipped and file.tell() > MAX_UNPACKED_BYTES:
                    raise Unreadable(
                        f"it unpacks to over {MAX_UNPACKED_BYTES:,} bytes; unpack it first"
                    )
                yield chunk
                if len(chunk) < _CHUNK:
                    return

    @contextmanager
    def _opened(self) -> Generator[BinaryIO]:
        self._refuse_if_changed()
        with self._path.open("rb") if self._piped is None else BytesIO(self._piped) as file:
            try:
                yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if self._gzipped else file
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise Unreadable(
                    f"it is damaged or not gzip ({error}); compress it again"
                ) from error
            finally:
                self._refuse_if_changed()

    def _refuse_if_changed(self) -> None:
        if self._piped is None and _state(self._path) != self._first_state:
            raise SameasError(
                f"{self._path} was changed during the run, which reads it more than once. "
                "Run the command again."
            )


def _state(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
