from dataclasses import dataclass

import pytest

from sameas import Extraction, Mention
from sameas.extract.passages import Readings
from sameas.models.token_classifier import TokenClassifier
from sameas.sources.files import extraction
from sameas.store.documents import load_in_graph
from sameas.text.chunking import split_sentences
from tests.support import Marked

PARAGRAPHS = [f"Paragraph {number} speaks of [Thing {number}] alone." for number in range(9)]


@dataclass(frozen=True)
class MarkedByPassage(Marked):
    """A reading holds the passage's words, so that a test can look for them in the store."""

    processor: str = "one"

    def arithmetic(self):
        return self.processor

    def extract(self, text, sentences):
        return self.extract_reusing(text, sentences, Readings())

    def extract_reusing(self, text, sentences, readings):
        def read(passage, own):
            return passage, Marked.extract(self, passage, own).mentions

        return Extraction(
            tuple(
                Mention(mention.spelling, mention.type, start + mention.start, start + mention.end)
                for start, (_, found) in readings.of(
                    text, sentences, read, tuple[str, list[Mention]], longest=50
                )
                for mention in found
            )
        )


@pytest.fixture
def project(project):
    project.extractor = MarkedByPassage(project.extractor.log)
    project.ingest(a="\n\n".join(PARAGRAPHS), b="[Other] stays.")
    assert len(project.extractor.calls()) == len(PARAGRAPHS) + 1
    return project


def readings(project):
    with project.store.reading() as tx:
        return load_in_graph(tx)["docs/a.md"].readings


def test_an_edit_reads_only_what_it_changed_and_equals_a_rebuild(project):
    ledger = project.ledger()
    new = ["An opening paragraph that names [Ash] is new.", "A later paragraph names [Fir] now."]
    project.ingest(a="\n\n".join([new[0], *PARAGRAPHS[:4], new[1], *PARAGRAPHS[5:]]))
    assert project.extractor.calls() == sorted(new)
    assert project.export() == project.rebuild(ledger, extractor=MarkedByPassage())


def test_nothing_is_kept_of_a_passage_that_has_gone(project):
    assert PARAGRAPHS[0] in readings(project)
    project.ingest(a="\n\n".join(PARAGRAPHS[1:]))
    assert not project.extractor.calls()
    assert PARAGRAPHS[0] not in readings(project)


@pytest.mark.parametrize("other", [{"version": "2"}, {"processor": "another"}])
def test_another_model_or_processor_reuses_nothing(project, other):
    project.extractor = MarkedByPassage(project.extractor.log, **other)
    project.ingest(a="\n\n".join(PARAGRAPHS[1:]))
    assert set(PARAGRAPHS[1:]) <= set(project.extractor.calls())


def test_verify_reads_every_passage_again(project):
    assert project.store.verify(extractor=project.extractor, workers=0).identical
    assert len(project.extractor.calls()) == len(PARAGRAPHS) + 1


@pytest.mark.sqlite_file
@pytest.mark.parametrize("erasure", ["purge", "redaction"])
def test_readings_are_erased_with_their_text(project, erasure):
    def is_held():
        return any(
            b"ida@ash.org" in file.read_bytes() for file in project.store.files if file.exists()
        )

    project.ingest(a="\n\n".join([*PARAGRAPHS, "Write to ida@ash.org about [Ash] today."]))
    assert "ida@ash.org" in readings(project)
    assert is_held()
    if erasure == "purge":
        project.store.purge("docs/a.md")
    else:
        project.ingest({"redact": ["emails"]})
    assert not is_held()


@pytest.mark.sqlite_file
def test_ner_reads_little_of_an_edited_document(project, monkeypatch):
    lines = [f"On day {day} Angela Merkel met Siemens in Munich again." for day in range(120)]
    project.ingest({"extractor": "ner"}, a="\n\n".join(lines))
    ledger, seen, label = project.ledger(), [], TokenClassifier.label
    monkeypatch.setattr(TokenClassifier, "label", lambda s, t: seen.extend(t) or label(s, t))
    text = "\n\n".join(["Ida Roe left Leeds.", *lines])
    project.ingest({"extractor": "ner"}, a=text)
    assert 0 < len(seen) < len(split_sentences(text)) / 3
    assert project.export() == project.rebuild(ledger, extractor="ner")


@pytest.mark.sqlite_file
def test_a_small_edit_starts_one_worker_and_a_large_ingest_more(project, monkeypatch):
    asked, run_jobs = [], extraction.run_jobs

    def spy(work, jobs, workers, worth):
        asked.append(worth)
        return run_jobs(work, jobs, workers, worth)

    monkeypatch.setattr(extraction, "run_jobs", spy)
    texts = {
        f"long{n}": f"Text {n}.\n\n" + "The same again and again.\n\n" * 1500 for n in range(4)
    }
    project.ingest(**texts)
    project.ingest(**{name: f"{text}More." for name, text in texts.items()})
    assert asked == [4, 1]
