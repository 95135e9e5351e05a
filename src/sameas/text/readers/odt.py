"""OpenDocument text, with tracked changes accepted and without what is struck out or hidden."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from zipfile import ZipFile

from msgspec.structs import replace

from sameas.core.errors import Unreadable
from sameas.core.evidence import Content
from sameas.text.limits import MAX_DEPTH
from sameas.text.readers import links, markup, tables
from sameas.text.readers.markup import Run
from sameas.text.readers.office import Element, outermost, parse, unpack

DRAW, OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("drawing", "office", "style", "table", "text")
)
_HREF = "{http://www.w3.org/1999/xlink}href"

_UNREAD = {
    f"{TEXT}tracked-changes", f"{TEXT}table-of-content", f"{TEXT}alphabetical-index",
    f"{TEXT}number", f"{TEXT}page-number", f"{TEXT}page-count", f"{TEXT}ruby-text",
    f"{TEXT}hidden-text", f"{TEXT}script", f"{DRAW}object", f"{OFFICE}forms",
}  # fmt: skip
_NOTES = (f"{TEXT}note", f"{OFFICE}annotation")
_CODE_STYLE = re.compile(r"Preformatted_20_Text|Source_20_(?:Code|Text)|Teletype")
_MOST_REPEATS = 64
"""Of a space or a cell, which a few bytes can claim a billion of."""
_PROPERTIES = "title", "creation-date", "date"


class _Format(NamedTuple):
    is_code_style: bool
    is_title: bool
    properties: dict[str, str]
    """Those of its text, by their names without a namespace."""


def read(data: bytes, encoding: str = "") -> Content:
    with ZipFile(unpack(data)) as package:
        if _part(package, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Unreadable("encrypted; save a copy without the password")
        content = parse(package.read("content.xml"))
        shared, meta = _part(package, "styles.xml"), _part(package, "meta.xml")
    body = _Reader(shared, content).blocks(next(content.iter(f"{OFFICE}text")))
    margins = _Reader(shared)  # Each page style repeats its header and footer.
    pages = shared.iter(f"{STYLE}master-page")
    repeated = dict.fromkeys(block for page in pages for block in margins.blocks(page))
    text = markup.paragraphs([*body, *repeated])
    title, created, modified = (meta.findtext(f".//{{*}}{tag}", "") for tag in _PROPERTIES)
    dates = {"created": created, "modified": modified}
    return replace(links.resolved(text), title=title, metadata=dates)


def _part(package: ZipFile, name: str) -> Element:
    return parse(package.read(name) if name in package.namelist() else b"<absent/>")


class _Reader:
    """Reads by the styles of the given parts, of which a later one's replace their namesakes."""

    def __init__(self, *parts: Element) -> None:
        self._styles = {
            (style.get(f"{STYLE}family"), style.get(f"{STYLE}name")): style
            for part in parts
            for style in part.iter(f"{STYLE}style")
        }
        self._formats: dict[tuple[str, str], _Format] = {}

    def blocks(self, parent: Element) -> Iterator[str]:
        for is_code, elements in groupby(parent, self._is_line_of_code):
            if is_code:
                runs = (self._runs(line, {}, []) for line in elements)
                yield markup.code_block("\n".join("".join(r.text for r in line) for line in runs))
            else:
                for element in elements:
                    yield from self._block(element)

    def _block(self, element: Element) -> Iterator[str]:
        if element.tag in _UNREAD or element.get(f"{TEXT}display") == "none":
            return
        if element.tag == f"{TABLE}table":
            yield tables.table(map(self._cells, outermost(element, f"{TABLE}table-row")))
        elif element.tag in (f"{TEXT}p", f"{TEXT}h"):
            asides: list[Element] = []
            yield self._paragraph(element, asides)
            for aside in asides:  # After it, so that none cuts a sentence in two.
                yield from self.blocks(aside)
        else:
            yield from self.blocks(element)

    def _cells(self, row: Element) -> Iterator[tables.Cell]:
        for cell in row.iterchildren(f"{TABLE}table-cell"):
            rows, columns, repeats = (
                int(cell.get(f"{TABLE}number-{name}", 1))
                for name in ("rows-spanned", "columns-spanned", "columns-repeated")
            )
            if text := " ".join(self.blocks(cell)).strip():
                yield from [tables.Cell(text, rows, columns)] * min(repeats, _MOST_REPEATS)
            else:
                yield tables.Cell("", rows, columns * repeats)

    def _paragraph(self, element: Element, asides: list[Element]) -> str:
        format = self._format(element, "paragraph")
        text = markup.inline(self._runs(element, format.properties, asides))
        if element.tag == f"{TEXT}h" or format.is_title:
            return markup.heading(text, max(int(element.get(f"{TEXT}outline-level") or 1), 1))
        item = element.getparent()
        is_item = item is not None and item.tag == f"{TEXT}list-item" and item[0] is element
        return markup.list_item(text) if is_item else text

    def _runs(self, parent: Element, given: dict[str, str], asides: list[Element]) -> Iterator[Run]:
        """`given` are the properties in force. Notes and drawings are added to `asides`."""
        is_struck = given.get("text-line-through-style", "none") != "none"
        is_shown = not is_struck and given.get("display") != "none"
        is_code = markup.CODE_FONT.search(given.get("font-name", "")) is not None

        def run(text: str) -> Run:
            return Run(text if is_shown else "", is_code, given.get("href", ""))

        yield run(_collapsed(parent.text))
        for child in parent:
            if child.tag in _NOTES or str(child.tag).startswith(DRAW):
                asides += [child] * is_shown
            elif child.tag == f"{TEXT}line-break":
                yield run("\n")
            elif child.tag in (f"{TEXT}s", f"{TEXT}tab"):
                yield run(" " * min(int(child.get(f"{TEXT}c", 1)), _MOST_REPEATS))
            elif isinstance(child.tag, str) and child.tag not in _UNREAD:
                format = self._format(child, "text")
                inner = given | format.properties
                inner |= {"font-name": "code"} if format.is_code_style else {}
                inner |= {"href": child.get(_HREF, "")} if child.tag == f"{TEXT}a" else {}
                yield from self._runs(child, inner, asides)
            yield run(_collapsed(child.tail))

    def _is_line_of_code(self, element: Element) -> bool:
        return element.tag == f"{TEXT}p" and self._format(element, "paragraph").is_code_style

    def _format(self, element: Element, family: str) -> _Format:
        key = family, element.get(f"{TEXT}style-name", "")
        if key not in self._formats:
            self._formats[key] = self._inherited(*key)
        return self._formats[key]

    def _inherited(self, family: str, name: str) -> _Format:
        names = [name]
        properties: dict[str, str] = {}
        while (style := self._styles.get((family, names[-1]))) is not None:
            for own in style.iterfind(f"{STYLE}text-properties"):
                properties = {k.rpartition("}")[2]: v for k, v in own.items()} | properties
            if len(names) > MAX_DEPTH:  # Styles may inherit in a circle.
                break
            names.append(style.get(f"{STYLE}parent-style-name", ""))
        is_code_style = any(map(_CODE_STYLE.fullmatch, names))
        return _Format(is_code_style, "Title" in names, properties)


def _collapsed(text: str | None) -> str:
    """White space in the XML is one space. Any other is written as an element."""
    return re.sub(r"[ \t\r\n]+", " ", text or "")
