"""HTML pages and fragments, less what the markup calls navigation, hides or strikes out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain, count, groupby
from typing import NamedTuple

from lxml import etree
from msgspec.structs import replace

from sameas.core.dates import is_date_key
from sameas.core.errors import Unreadable
from sameas.core.evidence import Content
from sameas.text.encoding import read_with
from sameas.text.readers import front_matter, links, markup, tables
from sameas.text.readers.css import STRUCK_STYLE, Element, Selector, Struck, struck_by

_UNREAD_TAGS = {
    "annotation", "del", "iframe", "nav", "rt", "script", "select", "style", "svg", "template",
    "title",
}  # fmt: skip
_UNREAD_ROLES = {"banner", "contentinfo", "doc-noteref", "doc-pagebreak", "navigation", "search"}
_UNREAD_EPUB_TYPES = {"noteref", "pagebreak"}
_BLOCK_TAGS = {
    "address", "article", "aside", "blockquote", "button", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "main",
    "ol", "p", "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_METADATA = ("author", "description", "keywords")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_FRAMEWORK_SHEET = ".line-through, .text-decoration-line-through {text-decoration: line-through}"
"""Tailwind's and Bootstrap's."""
_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^<>]*(?:charset|encoding)=["']?([\w-]+)""", re.IGNORECASE
)
_ITEM = re.compile(r"\A\n- ")
_VERBATIM = "\ud803"
"""Stands on both sides of a code block, whose spacing matters. No parser yields it."""


class _Row(NamedTuple):
    element: Element
    text: str
    children: list[str]


def read(data: bytes, encoding: str = "", linked: Collection[Selector] = ()) -> Content:
    """`linked` is what the style sheets outside the page strike out."""
    declared = _CHARSET.search(data, endpos=4096)
    parse = partial(_with_front_matter, linked=linked)
    return read_with(parse, data, encoding, declared[1].decode() if declared else "")


def _with_front_matter(source: str, linked: Collection[Selector]) -> Content:
    """Static site generators put it above HTML too."""
    page = front_matter.split(source)
    return page.describe(from_source(page.unparsed + page.body, linked))


def from_source(source: str, linked: Collection[Selector] = ()) -> Content:
    page = _parse(source)
    title = page.findtext("head/title") or ""
    named = {
        (meta.get("name") or meta.get("property") or "").lower(): meta.get("content", "")
        for meta in page.iter("meta")
    }
    metadata = {
        name: value for name, value in named.items() if name in _METADATA or is_date_key(name)
    }
    mains = [main for main in page.iter("main") if next(main.iterancestors("main"), None) is None]
    struck = _struck(page, linked)
    text = markup.paragraphs(_render(main, struck) for main in mains) or _render(page, struck)
    return replace(links.resolved(text), title=title, metadata=metadata, lists=("keywords",))


def from_fragment(source: str) -> str:
    """All of a fragment's text, with its links still marked."""
    page = _parse(source)
    return _render(page, _struck(page))


def _parse(source: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Unlike a browser, the parser drops what follows </html>, and ends an <s> at a paragraph.
    source = re.sub(r"</(?:body|html)\s*>", "", source, flags=re.IGNORECASE)
    source = re.sub(r"(</?)(?:s|strike)(?=[\s>])", r"\1del", source, flags=re.IGNORECASE)
    page = etree.fromstring(source.encode(errors="replace") + b"<p>", parser)  # Never empty.
    if parser.error_log.filter_from_fatals():
        raise Unreadable("its tags nest over 2,048 deep; close the ones that are left open")
    return page


def _struck(page: Element, linked: Collection[Selector] = ()) -> Struck:
    sheets = [_FRAMEWORK_SHEET, *(sheet.text or "" for sheet in page.iter("style"))]
    return Struck(chain(linked, *map(struck_by, sheets)))


def _render(root: Element, struck: Struck) -> str:
    """Children before parents, without recursion: unclosed tags can nest very deep."""
    for element in [each for each in root.iter() if _is_unread(each, struck)]:
        element.text = None  # The element stays, as an empty cell still holds its place.
        del element[:]
    rendered: dict[Element, str] = {}
    rows: defaultdict[Element | None, list[_Row]] = defaultdict(list)
    for element in reversed(list(root.iter())):
        children = [rendered.pop(child) for child in element]
        inner = _inner(element, children)
        if element in rows:
            inner += _table(rows.pop(element)[::-1])
        if element.tag == "tr":
            rows[_table_of(element)].append(_Row(element, inner, children))
        rendered[element] = "" if element.tag == "tr" else _mark_up(element, inner)
    pieces = rendered[root].split(_VERBATIM)
    pieces[::2] = map(_tidy, pieces[::2])
    return markup.paragraphs(pieces)


def _is_unread(element: Element, struck: Struck) -> bool:
    tag, style = element.tag, element.get("style", "")
    if tag in _UNREAD_TAGS:
        return True
    if tag in ("html", "body"):
        return False
    if element in struck:
        return True
    return bool(element.attrib) and (
        element.get("role") in _UNREAD_ROLES
        or not _UNREAD_EPUB_TYPES.isdisjoint(element.get("epub:type", "").split())
        or {"hreflang", "lang"}.issubset(element.keys())  # A link to this page in another language.
        or element.get("hidden") in ("", "hidden", "true")
        or bool(_HIDDEN_STYLE.search(style) or STRUCK_STYLE.search(style))
    )


def _inner(element: Element, children: Sequence[str]) -> str:
    if element.tag == "ol":
        numbers = count(_number(element, "start"))
        children = [_ITEM.sub(lambda _: f"\n{next(numbers)}. ", text) for text in children]
    return _flowed(element.text) + "".join(
        text + _flowed(child.tail) for child, text in zip(element, children, strict=True)
    )


def _mark_up(element: Element, inner: str) -> str:
    match element.tag:
        case "br":
            return "\n"
        case "a":
            return inner if _VERBATIM in inner else links.link(inner, element.get("href", ""))
        case "code" | "kbd" | "samp" | "tt":
            return markup.code(inner)
        case "sup" if any(a.get("href", "").startswith("#") for a in element.iterchildren("a")):
            return ""  # A footnote's mark, which would become part of the word before it.
        case "pre":
            return _code_block(element)
        case "li":
            is_block = inner.lstrip().startswith((_VERBATIM, "| ", "# ", "##"))
            return inner if is_block else f"\n{markup.list_item(inner)}"
        case str(tag) if tag in _HEADING_TAGS:
            return f"\n\n{markup.heading(inner, int(tag[1]))}\n\n"
        case tag:
            return f"\n\n{inner}\n\n" if tag in _BLOCK_TAGS else inner


def _table_of(row: Element) -> Element | None:
    return next(
        (each for each in row.iterancestors() if each.tag not in ("thead", "tbody", "tfoot")), None
    )


def _table(rows: Sequence[_Row]) -> str:
    has_columns = any(_filled_cells(row) > 1 or row.element.find("th") is not None for row in rows)
    is_layout = _needs_lines if _is_header(rows[0]) else _is_layout
    blocks: list[str] = []
    for is_data, run in groupby(rows, lambda row: has_columns and not is_layout(row)):
        if is_data:
            blocks.append(tables.table(_cells(list(run))))
        else:
            blocks += (row.text for row in run)
    return f"\n\n{markup.paragraphs(blocks)}\n\n"


def _filled_cells(row: _Row) -> int:
    return sum(bool(text.strip()) for text in row.children)


def _is_layout(row: _Row) -> bool:
    """Mail and older pages arrange whole articles in tables."""
    if _filled_cells(row) == 1 and "\n\n" in row.text.strip():
        return True
    return next(row.element.iterdescendants("table", "pre", *_HEADING_TAGS), None) is not None


def _is_header(row: _Row) -> bool:
    return row.element.find("td") is None and _filled_cells(row) > 1 and not _is_layout(row)


def _needs_lines(row: _Row) -> bool:
    """Under a header every row is data, unless it holds a table or several lines of code."""
    blocks = row.text.split(_VERBATIM)[1::2]
    return row.element.find(".//table") is not None or any(b.count("\n") > 2 for b in blocks)


def _as_cell(text: str) -> str:
    pieces = re.sub(r"\n\n#{1,6} ", "\n\n", text).split(_VERBATIM)
    pieces[1::2] = (markup.code(block.strip("`")) for block in pieces[1::2])
    return "".join(pieces)


def _cells(rows: Sequence[_Row]) -> Iterator[list[tables.Cell]]:
    """A cell reaches no further down than its group of rows, and that far if its span is 0."""
    for _, members in groupby(rows, lambda row: row.element.getparent()):
        group = list(members)
        for rows_left, row in zip(range(len(group), 0, -1), group, strict=True):
            yield [
                tables.Cell(
                    _as_cell(text),
                    min(_number(cell, "rowspan") or rows_left, rows_left),
                    _number(cell, "colspan"),
                )
                for cell, text in zip(row.element, row.children, strict=True)
                if cell.tag in ("td", "th") or text.strip()
            ]


def _number(element: Element, attribute: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", element.get(attribute, ""))
    return int(digits[1]) if digits else 1


def _code_block(element: Element) -> str:
    for line_break in element.iter("br"):
        line_break.text = "\n"
    block = markup.code_block("".join(element.itertext()))
    return block and f"{_VERBATIM}{block}{_VERBATIM}"


def _flowed(text: str | None) -> str:
    return text.replace("\n", " ").replace("\u200b", " ") if text else ""


def _tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(markup.one_line, text.split("\n"))))
