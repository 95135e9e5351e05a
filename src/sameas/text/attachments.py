"""The attachments of a mail. Each is read as the file would be, and fails alone."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from zipfile import ZipFile

from sameas.core.evidence import Content
from sameas.core.fields import join_items
from sameas.text import reading
from sameas.text.limits import MAX_CHARACTERS, MAX_UNPACKED_BYTES, MB, enforce

MAX_ATTACHMENTS = 100
MAX_ATTACHMENT_BYTES = 50 * MB
MAX_ATTACHED_CHARACTERS = MAX_CHARACTERS // 2

UNREAD = "unread attachments"
"""The metadata field that has a line for each: its name, a tab, and the reason."""
_enforce = partial(enforce, fix="save it as a file of its own")


class Attachments:
    """Reads those of one mail, and of the mails inside it, within limits that they share."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._unread: list[str] = []
        self._count = self._bytes = self._characters = 0

    def read(self, data: bytes, kind: str, encoding: str) -> Content:
        _enforce(self._count + 1, MAX_ATTACHMENTS, "attachments in one mail")
        _enforce(len(data), MAX_ATTACHMENT_BYTES, "bytes in an attachment")
        size = self._bytes + _unpacked_size(data)
        _enforce(size, MAX_UNPACKED_BYTES, "bytes decompressed in one mail")
        _enforce(self._characters, MAX_ATTACHED_CHARACTERS, "characters attached to one mail")
        self._count, self._bytes = self._count + 1, size
        content = reading.read(data, kind, encoding)
        self._characters += len(content.text)
        _enforce(self._characters, MAX_ATTACHED_CHARACTERS, "characters attached to one mail")
        return content

    def pass_over(self, name: str, reason: object) -> None:
        self._unread.append(f"{name}\t{reason}")

    def metadata(self) -> dict[str, str]:
        return {"attachments": join_items(self.names), UNREAD: "\n".join(self._unread)}


def unread_in(content: Content) -> Iterator[tuple[str, str]]:
    """The name of each attachment that was not read, and why."""
    for line in content.metadata.get(UNREAD, "").splitlines():
        name, _, reason = line.partition("\t")
        yield name, reason


def _unpacked_size(data: bytes) -> int:
    with suppress(Exception), ZipFile(BytesIO(data)) as archive:  # Its reader reports any damage.
        return sum(part.file_size for part in archive.infolist())
    return len(data)
