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
from functools import lru_cache, partial
from itertools import groupby, pairwise
from statistics import median_high

from pypdfium2 import PdfDocument, PdfiumError, PdfPage, PdfTextPage, raw

from sameas.core.dates import parse_date
from sameas.core.errors import Skipped, Unreadable
from sameas.core.evidence import Content
from sameas.text.limits import MAX_PAGES, enforce
from sameas.text.readers import markup
from sameas.text.readers.pdf_strikes import Strikes
from sameas.text.readers.reflow import HYPHEN, PrintedLine, reflow

_PRINTED_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_WORD = re.compile(r"(?![´¨ˆ˜ˇ˘˚˙˝¸](?!\S))\S+")
"""Not a loose accent: TeX prints those apart from their letters, and they land mid-name."""
_GUTTER = 1.4
"""The narrowest gap between table cells, in ems."""
_BOLD_FONT = re.compile(r"bold|black|heavy|-medi$|cmbx|sfbx", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})

_DATES = {"created": "CreationDate", "modified": "ModDate"}


def read(data: bytes, encoding: str = "") -> Content:
    with closing(_open(data)) as document:
        enforce(len(document), MAX_PAGES, "pages")
        text = markup.paragraphs(reflow([list(_lines(page)) for page in _pages(document)]))
        if not text and any(map(_has_image, _pages(document))):
            raise Skipped("a scan: it has images but no text; run OCR on it first")
        fields = document.get_metadata_dict()
        dates = {name: parse_date(fields[key]) or "" for name, key in _DATES.items()}
        return Content(text, fields["Title"], {"author": fields["Author"], **dates})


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


def _lines(page: PdfPage) -> Iterator[PrintedLine]:
    layer = page.get_textpage()
    # One character at a time, so that offsets into the text are PDFium's own indices.
    codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
    text = "".join(chr(min(code, sys.maxunicode)) for code in codes)
    strikes = Strikes(page, layer)
    for printed in _PRINTED_LINE.finditer(text):
        if words := [range(*word.span()) for word in _WORD.finditer(text, *printed.span())]:
            line = _line(layer, strikes, text, words, ends_in_space=printed[0].endswith(" "))
            if line.text:
                yield line


def _line(
    layer: PdfTextPage, strikes: Strikes, text: str, words: list[range], *, ends_in_space: bool
) -> PrintedLine:
    lefts = [layer.get_charbox(word[0], loose=True)[0] for word in words]
    rights = [layer.get_charbox(word[-1], loose=True)[2] for word in words]
    samples = (words[0][0], words[len(words) // 2][0], words[-1][-1])
    size = median_high(_size(layer, index) for index in samples)
    gaps = [(left - right) / (size or 1) for right, left in zip(rights, lefts[1:], strict=False)]
    is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < 0.1 and max(gaps) < 2 * _GUTTER
    is_prose = is_justified or text[words[-1][-1]] == HYPHEN

    separators = [
        _separator(text[before.stop : after.start], gap, is_prose=is_prose)
        for (before, after), gap in zip(pairwise(words), gaps, strict=True)
    ]
    struck = strikes.through(range(words[0].start, words[-1].stop), size, lefts[0], rights[-1])
    runs: list[markup.Run] = []
    fonts: set[str] = set()
    for word, separator in zip(words, [*separators, " " * ends_in_space], strict=True):
        for font, indices in groupby(word, partial(_font, layer)):
            fonts.add(font)
            standing = "".join(text[index] for index in indices if index not in struck)
            runs.append(markup.Run(standing, _is_code(font)))
        runs.append(markup.Run(separator, runs[-1].is_code))
    return PrintedLine(
        text=markup.inline(runs).lstrip().translate(_LIGATURES),
        size=size,
        bold=all(map(_BOLD_FONT.search, fonts)),
        left=lefts[0],
        right=rights[-1],
        bottom=layer.get_charbox(words[0][0], loose=True)[1],
    )


def _separator(between: str, gap: float, *, is_prose: bool) -> str:
    """What to write between two words that are `gap` ems apart."""
    if between.strip() and gap < 0.1:  # Only a loose accent made them two.
        return ""
    return " | " if gap > _GUTTER and not is_prose else " "


def _font(layer: PdfTextPage, index: int) -> str:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(layer.raw, index, name, len(name), None)
    return name.value.decode("latin-1")


@lru_cache
def _is_code(font: str) -> bool:
    return bool(markup.CODE_FONT.search(font))


def _size(layer: PdfTextPage, index: int) -> float:
    """The size as printed: many programs set every font at 1 point, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer.raw, index, matrix)
    return round(raw.FPDFText_GetFontSize(layer.raw, index) * math.hypot(matrix.c, matrix.d), 1)
