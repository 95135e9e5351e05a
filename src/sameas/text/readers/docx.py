"""Word documents, with tracked changes accepted and without what is struck out.

python-docx opens the package. The text comes from the XML, since its paragraphs leave out text
boxes, content controls, insertions and footnotes.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docx import Document
from docx.opc.part import Part
from msgspec.structs import replace

from sameas.core.evidence import Content
from sameas.text.limits import MAX_DEPTH
from sameas.text.readers import links, markup, office, tables
from sameas.text.readers.office import Element, is_on, outermost, parse, unpack

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_SIDE_PARTS = ("footnotes", "endnotes", "comments", "header", "footer")
_CHARACTERS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"title|heading ([1-9])", re.IGNORECASE)
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\]+))?(?:\s*\\l\s+"([^"]*)")?')


class _Style(NamedTuple):
    name: str = ""
    is_struck: bool | None = None
    """None where it leaves that open."""


class _Context(NamedTuple):
    """What the XML of a part refers to by id."""

    styles: dict[str, _Style]
    targets: dict[str, str]

    def style(self, element: Element, path: str) -> _Style:
        return self.styles.get(_property(element, path), _Style())


def read(data: bytes, encoding: str = "") -> Content:
    document = Document(package := unpack(data))
    styles = _styles(document.styles.element)

    def blocks(part: Part) -> Iterator[str]:
        return _blocks(parse(part.blob), _Context(styles, office.link_targets(part)))

    # Each section repeats its header and footer.
    sides = office.related_parts(document.part, *_SIDE_PARTS)
    notes = dict.fromkeys(block for part in sides for block in blocks(part))
    content = links.resolved(markup.paragraphs([*blocks(document.part), *notes]))
    return replace(content, metadata=office.dates(package))


def _styles(sheet: Element) -> dict[str, _Style]:
    by_id = {style.get(f"{W}styleId", ""): style for style in sheet.iterchildren(f"{W}style")}

    def is_struck(style: Element | None) -> bool | None:
        for _ in range(MAX_DEPTH):  # Styles can be based on each other in a circle.
            if style is None:
                break
            if (own := _is_struck(style)) is not None:
                return own
            style = by_id.get(_property(style, "basedOn"))
        return None

    return {id: _Style(_property(style, "name"), is_struck(style)) for id, style in by_id.items()}


def _blocks(parent: Element, context: _Context) -> Iterator[str]:
    for block in outermost(parent, f"{W}p", f"{W}tbl"):
        if block.tag == f"{W}tbl":
            yield tables.grid(_rows(block, context))
        else:
            yield _paragraph(block, context)
            yield from _blocks(block, context)  # Text boxes.


def _rows(table: Element, context: _Context) -> list[tables.Row]:
    """Word gives a merged cell no height: each cell below it says that it goes on."""
    rows: list[tables.Row] = []
    starts: dict[int, tuple[int, dict[int, tables.Cell]]] = {}
    for number, row in enumerate(outermost(table, f"{W}tr")):
        cells: dict[int, tables.Cell] = {}
        column = int(_property(row, "trPr/gridBefore") or 0)
        for cell in outermost(row, f"{W}tc"):
            text = " ".join(_blocks(cell, context))
            goes_on = _property(cell, "tcPr/vMerge", default="continue") == "continue"
            if goes_on and column in starts and not text.strip():
                first, above = starts[column]
                above[column] = above[column]._replace(rows=number - first + 1)
            else:
                cells[column], starts[column] = tables.Cell(text), (number, cells)
            column += max(int(_property(cell, "tcPr/gridSpan") or 1), 1)
        rows.append((number, cells))
    return rows


def _paragraph(paragraph: Element, context: _Context) -> str:
    style = context.style(paragraph, "pPr/pStyle")
    text = markup.inline(_runs(paragraph, style, context))
    if heading := _HEADING_STYLE.fullmatch(style.name):
        return markup.heading(text, int(heading[1] or 1))
    if (outline := _property(paragraph, "pPr/outlineLvl")) not in ("", "9"):
        return markup.heading(text, int(outline) + 1)
    is_numbered = paragraph.find(f"{W}pPr/{W}numPr") is not None
    return markup.list_item(text) if is_numbered or style.name.startswith("List") else text


def _runs(paragraph: Element, outer: _Style, context: _Context) -> Iterator[markup.Run]:
    field = ""  # The instruction of the field that the run is in.
    for run in outermost(paragraph, f"{W}r", f"{W}del", f"{W}moveFrom"):
        if run.tag != f"{W}r":
            continue
        field += run.findtext(f"{W}instrText", "")
        style = context.style(run, "rPr/rStyle")
        choices = (_is_struck(run), style.is_struck, outer.is_struck)
        if not next((choice for choice in choices if choice is not None), False):
            font = _property(run, "rPr/rFonts", "ascii")
            is_code = bool(markup.CODE_FONT.search(f"{style.name} {font}"))
            yield markup.Run(_text(run), is_code, _target(run, field, context))
        if _property(run, "fldChar", "fldCharType") == "end":
            field = ""


def _target(run: Element, field: str, context: _Context) -> str:
    """Word writes a link as an element around its runs, or as a field."""
    around = next(run.iterancestors(f"{W}hyperlink", f"{W}fldSimple", f"{W}p"))
    address = context.targets.get(around.get(office.RELATIONSHIP, ""), "")
    anchor = around.get(f"{W}anchor")
    if found := _LINK_FIELD.match(around.get(f"{W}instr", field)):
        address, anchor = found[1] or found[2] or "", found[3]
    return f"{address}#{anchor}" if anchor else address


def _text(run: Element) -> str:
    return "".join(
        child.text or "" if child.tag == f"{W}t" else _CHARACTERS.get(str(child.tag), "")
        for child in run
    )


def _is_struck(element: Element) -> bool | None:
    """What a run or a style itself says, if anything."""
    switches = [_property(element, path, default="on") for path in ("rPr/strike", "rPr/dstrike")]
    return any(map(is_on, switches)) if any(switches) else None


def _property(element: Element, path: str, attribute: str = "val", default: str = "") -> str:
    """`default` is what a property means that is there, but has no value."""
    found: Element | None = element
    for name in path.split("/"):
        if (found := next(found.iterchildren(W + name), None)) is None:
            return ""
    return found.get(W + attribute, default)
