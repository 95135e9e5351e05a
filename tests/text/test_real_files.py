import pytest

from sameas.core.errors import Skipped
from sameas.core.settings import Settings
from sameas.text.chunking import split_sentences
from sameas.text.kinds import kind_of
from sameas.text.reading import read
from sameas.text.redaction import redact, redact_text
from sameas.text.screening import screen

SCANS = ["image-only-short.pdf", "scan-no-text-layer.pdf"]
WITHIN_ONE_SENTENCE = {
    "annual-report.pdf": "Reliance Industries Limited (RIL) is a Fortune 500 company",
    "autogen-paper.docx": "1 | 2 | 3 | 4 | 5 | 6",
    "autogen-slides.pptx": "This is a nested shape",
    "blog-post.html": "# Does Model and Inference Parameter Matter",
    "family-day.eml": "# Family Day",
    "github-notice.eml": "we’re just writing",
    "half-year-segments.xlsx": "Nestlé Health Science | 3318 | 432",
    "nasa-directorate.pptx": "Code 610: Earth Sciences Division",
    "paper-french.pdf": "à notre connaissance, il n’existe pas",
    "paper-two-column.pdf": "outperforms a strong Lucene-BM25 system",
    "release-post-front-matter.md": "in an `/assets` directory",
    "report-korean.pdf": "코로나바이러스감염증-19",
    "scan-with-poor-ocr-layer.pdf": "the progress of the Foundation",
    "sec-10k.html": "Common stock | GLXZ | OTCQB marketplace",
    "trustee-handbook.docx": "The United States Trustee appoints",
    "wikipedia-duck.html": "Family: | Anatidae",
}


def read_sample(shared, name):
    return read((shared / "data/files" / name).read_bytes(), kind_of(name))


def test_every_sample_is_covered(shared):
    assert set(screen(shared / "data/files", []).files) == {*SCANS, *WITHIN_ONE_SENTENCE}


@pytest.mark.parametrize(("name", "words"), WITHIN_ONE_SENTENCE.items())
def test_sample_is_read(shared, name, words):
    content = read_sample(shared, name)
    assert any(words in content.text[s.start : s.end] for s in split_sentences(content.text))
    assert redact(content, Settings().redact) == content


@pytest.mark.parametrize("name", SCANS)
def test_scan_is_skipped(shared, name):
    with pytest.raises(Skipped, match="a scan"):
        read_sample(shared, name)


@pytest.mark.slow
def test_default_redaction_leaves_the_news_alone(shared):
    for path in screen(shared / "data/multihop/corpus", []).files.values():
        text = read(path.read_bytes(), "markdown").text
        assert redact_text(text, Settings().redact) == text, path.name
