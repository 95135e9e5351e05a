"""What DOCX, PPTX and XLSX share: a zip archive of XML parts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from shutil import copyfileobj
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from sameas.core.errors import Unreadable
from sameas.text.limits import MAX_PARTS, MAX_ROWS, MAX_UNPACKED_BYTES, enforce

Element = etree._Element  # pyright: ignore[reportPrivateUsage]
Row = TypeVar("Row")

RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
"""The attribute by which an element refers to a link's target."""
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def unpack(data: bytes) -> BytesIO:
    """An uncompressed copy, so that no parser inflates more than the archive declares."""
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED_STREAM in data:
            raise Unreadable("encrypted; save a copy without the password")
        raise Unreadable("in the Office 97-2003 format; save it in the current one")
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as packed, ZipFile(copy, "w") as unpacked:
        parts = packed.infolist()
        enforce(len(parts), MAX_PARTS, "parts")
        enforce(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "bytes decompressed")
        for part in parts:
            if part.flag_bits & 1:
                raise Unreadable("encrypted; save a copy without the password")
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("Office uses no other compression")
            with packed.open(part) as source, unpacked.open(part.filename, "w") as target:
                copyfileobj(source, target)
    return copy


def dates(package: BytesIO) -> dict[str, str]:
    """When it was created and last saved, as its properties say."""
    with ZipFile(package) as archive, suppress(KeyError, etree.XMLSyntaxError):
        properties = parse(archive.read("docProps/core.xml"))
        return {name: properties.findtext(f"{{*}}{name}", "") for name in ("created", "modified")}
    return {}


def parse(xml: bytes) -> Element:
    """A part's tree, less the second copy of each drawing that is kept for older programs."""
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    etree.strip_elements(root, _FALLBACK)
    return root


def limited(rows: Iterable[Row]) -> Iterator[Row]:
    """openpyxl makes up the empty rows before one that claims any number."""
    for number, row in enumerate(rows, 1):
        enforce(number, MAX_ROWS, "rows in a sheet")
        yield row


def outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """The descendants that have one of `tags` and lie in no other such descendant."""
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from outermost(child, *tags)


def is_on(switch: str | None) -> bool:
    return switch in ("1", "true", "on")


def link_targets(part: Any) -> dict[str, str]:
    return {id: link.target_ref for id, link in part.rels.items() if link.is_external}


def related_parts(part: Any, *kinds: str) -> Iterator[Any]:
    """The parts of the archive that this one refers to, kind by kind."""
    inner = [link for link in part.rels.values() if not link.is_external]
    return (link.target_part for k in kinds for link in inner if link.reltype.endswith(f"/{k}"))
