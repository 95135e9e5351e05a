"""Finding the names and relations in documents that were handed in as bare text."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from sameas.core.errors import Skipped
from sameas.core.evidence import Content, Evidence
from sameas.extract.protocol import Extractor
from sameas.sources.files.work import Input, Work, guesser_of
from sameas.sources.protocol import RunContext
from sameas.store.documents import load_corpus
from sameas.text.redaction import redact


def extracted(
    texts: Mapping[str, Content], extractor: Extractor, run: RunContext
) -> dict[str, Evidence]:
    """By id. A text that this extractor has read under its id is not read again."""
    assert run.store is not None
    with run.store.reading() as tx:
        stored = load_corpus(tx, texts)
    kinds, fingerprint = run.settings.redact, extractor.fingerprint()
    work = Work(extractor, kinds, is_purged=run.purged.has_text)
    found: dict[str, Evidence] = {}
    for id, content in texts.items():
        old = stored.get(id, Evidence())
        if (old.guesser, old.content) == (
            guesser_of(extractor, fingerprint),
            redact(content, kinds),
        ):
            found[id] = old
            continue
        with suppress(Skipped):  # It was purged, which the run will report.
            # Tighter redaction does not extract this again, so the model's notes are not kept.
            found[id] = replace(work(Input(content, fingerprint)), readings="")
    return found
