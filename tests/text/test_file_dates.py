"""Each kind of file gives the date that it holds."""

from datetime import datetime
from io import BytesIO

import pytest
from docx import Document
from pptx import Presentation

from sameas.core.dates import document_date
from sameas.core.evidence import Evidence
from sameas.text.reading import read

PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 32>> stream
BT /F 12 Tf 20 99 Td (Hi.) Tj ET
endstream endobj
5 0 obj <</CreationDate(D:20200101090000Z)/ModDate(D:20220607090000+02'00')>> endobj
trailer <</Root 1 0 R/Info 5 0 R>>
"""
HTML = b'<meta property="article:published_time" content="2022-06-07T09:00Z"><p>Hi.'


def saved(document):
    document.core_properties.modified = datetime(2022, 6, 7)
    document.save(file := BytesIO())
    return file.getvalue()


def docx():
    (document := Document()).add_paragraph("Hi.")
    return saved(document)


def pptx():
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Hi."
    return saved(deck)


MAKERS = {"docx": docx, "pptx": pptx, "pdf": lambda: PDF, "html": lambda: HTML}


@pytest.mark.parametrize("kind", MAKERS)
def test_a_file_is_dated_by_its_properties(kind):
    assert document_date("docs/a", Evidence(read(MAKERS[kind](), kind))) == "2022-06-07"
