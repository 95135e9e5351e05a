"""Mail: the subject and the body. Attachments are named in the metadata, and not read."""

from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any, cast

from sameas.documents.limits import MAX_DEPTH
from sameas.documents.readers import html, markup
from sameas.documents.readers.text import decode
from sameas.errors import Unreadable
from sameas.evidence import Content

_HEADERS = ("from", "to", "cc", "date")
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}


class _Part(EmailMessage):
    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise Unreadable(f"its parts nest over {MAX_DEPTH} deep; save the inner mail by itself")
        super().attach(payload)


def read(data: bytes) -> Content:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    message = message_from_bytes(data, _Part, policy=policy.default)
    if message.get_content_type() in _ENCRYPTED:
        raise Unreadable("encrypted or sealed with S/MIME or PGP; save a decrypted copy")
    subject = str(message.get("subject", ""))
    metadata = {name: str(message.get(name, "")) for name in _HEADERS}
    metadata["attachments"] = ", ".join(filter(None, (p.get_filename() for p in message.walk())))
    return Content(
        markup.paragraphs([markup.heading(subject), *_bodies(message)]), subject, metadata
    )


def _bodies(part: EmailMessage) -> Iterator[str]:
    if part.is_multipart():  # A forwarded message counts as such.
        children = cast(list[EmailMessage], part.get_payload())
        texts = [markup.paragraphs(_bodies(child)) for child in children]
        # Alternatives come plainest first, and the plainest is often a stub.
        is_choice = part.get_content_subtype() == "alternative"
        yield from [text for text in texts if text][-1:] if is_choice else texts
    elif not part.is_attachment():
        if part.get_content_type() == "text/html":
            yield html.from_source(_text(part)).text
        elif part.get_content_type() == "text/plain":
            yield _text(part)


def _text(part: EmailMessage) -> str:
    return decode(cast(bytes, part.get_payload(decode=True)), part.get_content_charset(""))
