"""PDF: the text layer as printed lines, which `reflow` makes into paragraphs."""

# pypdfium2 ships no type information.
# pyright: reportMissingTypeStubs=false, reportUnknownMemberType=false
# pyright: reportUnknownVariableType=false, reportUnknownArgumentType=false

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from statistics import median_high

from pypdfium2 import PdfDocument, PdfiumError, PdfPage, PdfTextPage, raw

from sameas.documents.limits import MAX_PAGES, enforce
from sameas.documents.readers import markup
from sameas.documents.readers.reflow import HYPHEN, Line, reflow
from sameas.errors import Skipped, Unreadable
from sameas.evidence import Content

_PRINTED_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_BOLD_FONT = re.compile(r"bold|black|heavy|-medi$|cmbx|sfbx", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read(data: bytes) -> Content:
    with closing(_open(data)) as document:
        enforce(len(document), MAX_PAGES, "pages")
        text = markup.paragraphs(reflow([list(_lines(page)) for page in _pages(document)]))
        if not text and any(map(_has_image, _pages(document))):
            raise Skipped("a scan: it has images but no text; run OCR on it first")
        fields = document.get_metadata_dict()
        return Content(text, fields["Title"], {"author": fields["Author"]})


def _open(data: bytes) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted; save a copy without the password") from error
        raise


def _pages(document: PdfDocument) -> Iterator[PdfPage]:
    for page in document:
        with closing(page):
            yield page


def _has_image(page: PdfPage) -> bool:
    return any(True for _ in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))


def _lines(page: PdfPage) -> Iterator[Line]:
    layer = page.get_textpage()
    # One character at a time, so that offsets into the text are PDFium's own indices.
    codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
    text = "".join(chr(min(code, sys.maxunicode)) for code in codes)
    for match in _PRINTED_LINE.finditer(text):
        first, last = match.start(), match.start() + len(match[0].rstrip()) - 1
        fonts = list(_fonts(layer, text, range(*match.span())))
        left, bottom, _, _ = layer.get_charbox(first, loose=True)
        yield Line(
            text=markup.inline(zip(match[0], map(_is_code, fonts), strict=True)).translate(
                _LIGATURES
            ),
            size=median_high(_size(layer, index) for index in (first, (first + last) // 2, last)),
            bold=all(map(_BOLD_FONT.search, set(fonts))),
            left=left,
            right=layer.get_charbox(last, loose=True)[2],
            bottom=bottom,
        )


def _fonts(layer: PdfTextPage, text: str, indices: range) -> Iterator[str]:
    """The font of each character. A space has none of its own, and takes the one before it."""
    name = ctypes.create_string_buffer(256)
    for index in indices:
        if not text[index].isspace():
            raw.FPDFText_GetFontInfo(layer.raw, index, name, len(name), None)
        yield name.value.decode("latin-1")


@lru_cache
def _is_code(font: str) -> bool:
    return bool(markup.CODE_FONT.search(font))


def _size(layer: PdfTextPage, index: int) -> float:
    """The size as printed: many programs set every font at 1 point, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer.raw, index, matrix)
    return round(raw.FPDFText_GetFontSize(layer.raw, index) * math.hypot(matrix.c, matrix.d), 1)
