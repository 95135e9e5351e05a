"""EPUB 2 and 3: the chapters in reading order, each read as the HTML that it is."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote
from zipfile import ZipFile

from msgspec.structs import replace

from sameas.core.errors import Unreadable
from sameas.core.evidence import Content
from sameas.core.fields import join_items
from sameas.text.readers import css, html, markup
from sameas.text.readers.office import Element, parse, unpack

_METADATA = {
    "author": "creator",
    "description": "description",
    "keywords": "subject",
    "date": "date",
}
_ENCRYPTION = "META-INF/encryption.xml"
_SHEET = re.compile(rb"""<link\s[^<>]{0,200}?href=["']([^"'<>]{1,500})""")


def read(data: bytes, encoding: str = "") -> Content:
    with ZipFile(unpack(data)) as book:
        container = parse(book.read("META-INF/container.xml"))
        path = next(container.iter("{*}rootfile")).attrib["full-path"]
        package = parse(book.read(path))
        chapters = list(dict.fromkeys(_spine(package, posixpath.dirname(path))))
        if missing := set(chapters).difference(book.namelist()):
            raise Unreadable(f"corrupt: it lacks {len(missing)} of its chapters; get another copy")
        if not _encrypted(book).isdisjoint(chapters):
            raise Unreadable("encrypted with DRM; get a copy without it")
        sheets = {name: _struck(book, name) for name in book.namelist() if name.endswith(".css")}
        content = markup.joined(_chapter(book, chapter, sheets) for chapter in chapters)
    values = {name: [*_values(package, tag)] for name, tag in _METADATA.items()}
    lists = tuple(name for name, its in values.items() if len(its) > 1)
    metadata = {n: join_items(its) if n in lists else "".join(its) for n, its in values.items()}
    title = next(_values(package, "title"), "")
    return replace(content, title=title, metadata=metadata, lists=lists)


def _struck(book: ZipFile, sheet: str) -> set[css.Selector]:
    return set(css.struck_by(book.read(sheet).decode("utf-8-sig", "replace")))


def _chapter(book: ZipFile, path: str, sheets: Mapping[str, set[css.Selector]]) -> Content:
    """Only the sheets that it links to apply, as in an anthology their classes share names."""
    data = book.read(path)
    targets = {target.decode(errors="replace") for target in _SHEET.findall(data)}
    linked = (sheets.get(_path(posixpath.dirname(path), target), ()) for target in targets)
    return html.read(data, linked={selector for sheet in linked for selector in sheet})


def _path(folder: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(href)))


def _spine(package: Element, folder: str) -> Iterator[str]:
    """The paths of the chapters, less the table of contents and pages that are only a picture."""
    manifest = {item.get("id"): item for item in package.iter("{*}item")}
    for reference in package.iter("{*}itemref"):
        item = manifest[reference.get("idref")]
        is_contents = "nav" in item.get("properties", "").split()
        if not (is_contents or item.get("media-type", "").startswith("image/")):
            yield _path(folder, item.attrib["href"])


def _encrypted(book: ZipFile) -> set[str]:
    """Fonts are often among them, in a book that is otherwise open."""
    if _ENCRYPTION not in book.namelist():
        return set()
    listed = parse(book.read(_ENCRYPTION)).iter("{*}CipherReference")
    return {unquote(part.get("URI", "")) for part in listed}


def _values(package: Element, tag: str) -> Iterator[str]:
    return (value.text for value in package.iterfind(f"{{*}}metadata//{{*}}{tag}") if value.text)
