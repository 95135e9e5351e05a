"""Mail: the subject, the body with its quotes unwrapped, forwarded mails and attachments."""

import codecs
import re
from base64 import b64decode
from contextlib import suppress
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError, InvalidBase64LengthDefect
from email.header import decode_header
from email.message import EmailMessage
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from sameas.core.errors import Skipped, Unreadable
from sameas.core.evidence import Content
from sameas.text.attachments import Attachments
from sameas.text.encoding import decode, read_with
from sameas.text.kinds import IMAGE, kind_of, why_unsupported
from sameas.text.limits import MAX_DEPTH
from sameas.text.readers import markup, quotes
from sameas.text.readers.mailboxes import mailboxes

MAX_ATTACHED_DEPTH = 5
"""Of mails that are attached as files, each of which must be decoded and parsed again."""

_PEOPLE = ("from", "sender", "reply-to", "to", "cc", "bcc", "delivered-to")
_LISTS = (*_PEOPLE, "keywords", "x-gmail-labels")
_HEADERS = (*_LISTS, "date", "subject", "sensitivity", "message-id", "in-reply-to", "list-id")
_LIST_ID = re.compile(r".*<([^<>]++)>", re.DOTALL)
_GARBLED = re.compile("[\x80-\x9f\udc80-\udcff\ufffd]")
_CORRUPT = "corrupt; ask for it to be sent again"
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
_KINDS = {
    "application/pdf": "pdf",
    "message/rfc822": "eml",
    "text/html": "html",
    "text/markdown": "markdown",
    "text/plain": "text",
}
"""For an attachment whose name shows no kind."""


class _Part(EmailMessage):
    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise Unreadable(f"its parts nest over {MAX_DEPTH} deep; save the inner mail by itself")
        super().attach(payload)


def read(data: bytes, encoding: str = "") -> Content:
    message, attachments = _parse(data), Attachments()
    content = _MailReader(attachments, encoding).mail(message)
    metadata = {name: _header(message, name, encoding) for name in _HEADERS}
    if described := _LIST_ID.fullmatch(metadata["list-id"]):
        metadata["list-id"] = described[1]
    metadata |= attachments.metadata()
    lists = (*_LISTS, "attachments")
    return replace(content, title=metadata["subject"], metadata=metadata, lists=lists)


def _parse(data: bytes) -> EmailMessage:
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).text.encode()  # It was saved from an editor.
    return message_from_bytes(data.lstrip(), _Part, policy=policy.default)


def _header(message: EmailMessage, name: str, encoding: str) -> str:
    """A list may go on in a second header of the same name."""
    raws = [value for key, value in message.raw_items() if key.lower() == name]
    texts = (_decoded(message, raw, encoding) for raw in (raws if name in _LISTS else raws[:1]))
    return ", ".join(filter(None, map(mailboxes, texts) if name in _PEOPLE else texts))


def _decoded(message: EmailMessage, raw: str, encoding: str) -> str:
    """The parser garbles bare bytes that are not UTF-8, and words in a misnamed character set."""
    # As free text, since the parsers of addresses and ids drop what they do not expect.
    text = str(policy.default.header_fetch_parse("comments", raw))
    if not _GARBLED.search(text):
        return text
    usual = next(filter(None, message.get_charsets()), "")
    data = b" ".join(raw.encode("ascii", "surrogateescape").split())
    with suppress(Unreadable, HeaderParseError):
        if not data.isascii():
            return decode(data, encoding, usual).text
        return "".join(
            word if isinstance(word, str) else decode(word, encoding, charset or usual).text
            for word, charset in decode_header(data.decode())
        )
    return text


class _MailReader:
    def __init__(self, attachments: Attachments, encoding: str, depth: int = 0) -> None:
        self._attachments, self._encoding, self._depth = attachments, encoding, depth

    def mail(self, message: EmailMessage) -> Content:
        if message.get_content_type() in _ENCRYPTED:
            raise Unreadable("encrypted or sealed with S/MIME or PGP; save a decrypted copy")
        return _under(_header(message, "subject", self._encoding), self._part(message))

    def _part(self, part: EmailMessage) -> Content:
        type = part.get_content_type()
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            return self._multipart(part)
        if type in ("text/plain", "text/html") and not (
            part.is_attachment() or part.get_filename()
        ):
            return self._body(part)
        # What is left is a receipt, or an invitation or a logo that goes with the body.
        is_document = type in _KINDS or part.get_content_maintype() == "application"
        is_given = part.get_filename() or part.is_attachment() or is_document
        return self._attachment(part) if is_given else Content()

    def _multipart(self, part: EmailMessage) -> Content:
        children = cast(list[EmailMessage], part.get_payload())
        if _has(part, CloseBoundaryNotFoundDefect):
            self._attachments.pass_over("(the end of the mail)", "cut off; save the mail again")
        match part.get_content_subtype():
            case "alternative":  # The plainest comes first, and is often a stub.
                forms = map(self._part, reversed(children))
                return next((form for form in forms if form.text.strip()), Content())
            case "signed":
                return self._part(children[0])
            case _:
                return markup.joined(map(self._part, children))

    def _body(self, part: EmailMessage) -> Content:
        parse = quotes.from_html
        if part.get_content_type() == "text/plain":
            parse = partial(
                quotes.from_plain,
                flowed=str(part.get_param("format")).lower() == "flowed",
                delete_space=str(part.get_param("delsp")).lower() == "yes",
            )
        return read_with(parse, _bytes(part), self._encoding, part.get_content_charset(""))

    def _attachment(self, part: EmailMessage) -> Content:
        if name := markup.one_line(part.get_filename() or ""):
            self._attachments.names.append(name)
        try:
            if part.is_multipart() and not _is_base64(part):
                return self.mail(cast(list[EmailMessage], part.get_payload())[0])
            return self._file(name, part)
        except (Skipped, Unreadable) as error:
            self._attachments.pass_over(name or f"({part.get_content_type()})", error)
            return Content()

    def _file(self, name: str, part: EmailMessage) -> Content:
        # Mail programs call any text "plain", so its type counts only where the name has no suffix.
        type = part.get_content_type()
        kind = kind_of(name) or ("" if type == "text/plain" and "." in name else _KINDS.get(type))
        if not kind:
            raise Skipped(IMAGE if type.startswith("image/") else why_unsupported(name))
        data = _bytes(part)
        if kind == "eml":
            if self._depth == MAX_ATTACHED_DEPTH:
                raise Unreadable(f"attached over {MAX_ATTACHED_DEPTH} deep; save it by itself")
            return _MailReader(self._attachments, self._encoding, self._depth + 1).mail(
                _parse(data)
            )
        guessed = ""
        if type.startswith("text/") and (declared := part.get_content_charset()):
            decoded = decode(data, self._encoding, declared)
            data, guessed = decoded.text.encode(), decoded.guessed
        content = self._attachments.read(data, kind, self._encoding)
        return _under(name, replace(content, guessed_encoding=guessed or content.guessed_encoding))


def _under(heading: str, content: Content) -> Content:
    return markup.joined([Content(markup.heading(heading)), content])


def _is_base64(part: EmailMessage) -> bool:
    return str(part.get("content-transfer-encoding", "")).strip().lower() == "base64"


def _has(part: EmailMessage, defect: type[Exception]) -> bool:
    return any(isinstance(each, defect) for each in part.defects)


def _bytes(part: EmailMessage) -> bytes:
    if not part.is_multipart():
        data = cast(bytes, part.get_payload(decode=True))
        if _has(part, InvalidBase64LengthDefect):  # The parser hands back the code as it is.
            raise Unreadable(_CORRUPT)
        return data
    # The standard forbids encoding a forwarded mail, so the parser took the code for its body.
    inner = cast(list[EmailMessage], part.get_payload())[0]
    try:
        return b64decode(_bytes(inner))
    except ValueError:
        raise Unreadable(_CORRUPT) from None
