"""PowerPoint slides: title, shapes, tables, diagrams, chart labels, then the speaker's notes."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace
from pptx import Presentation
from pptx.slide import Slide

from sameas.core.evidence import Content
from sameas.text.readers import links, markup, office, tables
from sameas.text.readers.office import Element, is_on, outermost, parse, unpack

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"

_LINKED_PARTS = ("diagramData", "chart", "notesSlide")
_TITLES = ("title", "ctrTitle")
_PAGE_FURNITURE = ("sldNum", "dt")


def read(data: bytes, encoding: str = "") -> Content:
    slides = Presentation(package := unpack(data)).slides
    text = markup.paragraphs(block for slide in slides for block in _slide(slide))
    return replace(links.resolved(text), metadata=office.dates(package))


def _slide(slide: Slide) -> Iterator[str]:
    for part in (slide.part, *office.related_parts(slide.part, *_LINKED_PARTS)):
        root = parse(part.blob)
        yield from _blocks(root, office.link_targets(part))
        labels = (label.text or "" for label in root.iterfind(f".//{C}strCache//{C}v"))
        yield tables.table([dict.fromkeys(labels)])


def _blocks(parent: Element, targets: Mapping[str, str]) -> Iterator[str]:
    found = outermost(parent, f"{P}sp", f"{A}tbl", f"{A}p")
    for element in sorted(found, key=lambda shape: _placeholder(shape) not in _TITLES):
        if element.tag == f"{A}p":
            yield _paragraph(element, targets)
        elif element.tag == f"{A}tbl":
            rows = element.iter(f"{A}tr")
            yield tables.table(_cells(row, targets) for row in rows)
        elif _placeholder(element) in _TITLES:
            yield markup.heading(" ".join(_blocks(element, targets)))
        elif _placeholder(element) not in _PAGE_FURNITURE:
            yield from _blocks(element, targets)


def _placeholder(shape: Element) -> str:
    found = shape.find(f"{P}nvSpPr/{P}nvPr/{P}ph")
    return "" if found is None else found.get("type", "")


def _cells(row: Element, targets: Mapping[str, str]) -> Iterator[tables.Cell]:
    for cell in row.iterchildren(f"{A}tc"):
        if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
            text = " ".join(_blocks(cell, targets))
            yield tables.Cell(text, int(cell.get("rowSpan", 1)), int(cell.get("gridSpan", 1)))


def _paragraph(paragraph: Element, targets: Mapping[str, str]) -> str:
    return markup.inline(
        markup.Run(
            "\n" if run.tag == f"{A}br" else run.findtext(f"{A}t", ""),
            _is_code(run),
            targets.get(_property(run, f"{A}rPr/{A}hlinkClick", office.RELATIONSHIP), ""),
        )
        for run in paragraph.iterchildren(f"{A}r", f"{A}fld", f"{A}br")
        if _property(run, f"{A}rPr", "strike") in ("", "noStrike")
    )


def _is_code(run: Element) -> bool:
    return bool(markup.CODE_FONT.search(_property(run, f"{A}rPr/{A}latin", "typeface")))


def _property(run: Element, path: str, attribute: str) -> str:
    found = run.find(path)
    return "" if found is None else found.get(attribute, "")
