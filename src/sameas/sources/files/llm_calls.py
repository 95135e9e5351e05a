"""Extraction by an LLM. Workers only read; the asking is done here, where answers can be kept."""

from collections.abc import Iterable, Sequence
from multiprocessing.pool import ThreadPool

import msgspec
from sqlalchemy import Connection

from sameas.core.digests import digest
from sameas.core.errors import SameasError
from sameas.core.evidence import Evidence, Span
from sameas.extract.llm import LlmExtractor
from sameas.extract.llm.prompt import Answer
from sameas.extract.llm.validation import names_any
from sameas.extract.protocol import Extraction
from sameas.extract.structure import Structure
from sameas.models.endpoint.errors import EndpointError, RequestFailed
from sameas.sources.files.work import Outcome, with_extraction
from sameas.store.answers import (
    answers_of,
    documents_with_answers,
    drop_answers,
    load_answers,
    save_answer,
)
from sameas.store.database import Database
from sameas.store.documents import StoredSource

_USUAL_REQUESTS_AT_ONCE = 4
_LIKE_FAILURES = 3
"""After so many documents in a row have failed for one cause, the rest are not tried."""
NOT_TRIED = "not tried"


class TextOnly:
    """What the workers get in place of the LLM."""

    name = "text"

    def fingerprint(self) -> str:
        return self.name

    def extract(self, text: str, sentences: Sequence[Span]) -> Extraction:
        return Extraction(())


class Asker:
    def __init__(self, store: Database, llm: LlmExtractor, workers: int | None) -> None:
        self._store, self._llm, self._framing = store, llm, digest(llm.framing())
        self._at_once = _USUAL_REQUESTS_AT_ONCE if workers is None else max(workers, 1)
        self._like_failures: list[RequestFailed] = []

    def complete(self, document: str, read: Evidence) -> Outcome:
        """Add what the model finds. One passage without an answer fails the document."""
        text = read.content.text
        passages = self._llm.passages(text, read.sentences)
        keys = [self._framing + digest(passage.encode()) for passage in passages]
        with self._store.reading() as tx:
            answers, earlier = _decoded(load_answers(tx, keys)), answers_of(tx, document)
        open_questions = {k: p for k, p in zip(keys, passages, strict=True) if k not in answers}
        try:
            answers |= self._ask(document, open_questions) if open_questions else {}
        except EndpointError as error:
            return error

        is_emptied = self._is_emptied(text, answers, earlier)
        with self._store.writing() as tx:
            drop_answers(tx, [document], but=earlier.keys() - keys if is_emptied else keys)
        if is_emptied:
            return EndpointError(
                "the model found no name in it, though names that it found before are still "
                "there; check the model, and ingest again"
            )
        in_order = [answers[key] for key in keys]
        extraction = self._llm.assemble(text, read.sentences, in_order, document)
        return with_extraction(read, extraction, Structure.of(self._llm, document))

    def _is_emptied(self, text: str, answers: dict[str, Answer], earlier: dict[str, bytes]) -> bool:
        """Empty lists are a fair answer, unless the same model and schema knew better before."""
        if names_any(self._llm.schema, text, answers.values()):
            return False
        alike = {key: body for key, body in earlier.items() if key.startswith(self._framing)}
        return names_any(self._llm.schema, text, _decoded(alike).values())

    def _ask(self, document: str, passages: dict[str, str]) -> dict[str, Answer]:
        """Commit each answer as it comes, so that neither a failure nor a kill wastes it."""
        if len(self._like_failures) >= _LIKE_FAILURES:
            raise EndpointError(f"{NOT_TRIED}, since {self._like_failures[-1]}")
        answers: dict[str, Answer] = {}
        errors: list[SameasError] = []

        def ask(key: str) -> tuple[str, Answer | None]:
            try:
                return key, None if errors else self._llm.ask(passages[key])
            except SameasError as error:
                errors.append(error)
                return key, None

        # Its threads are daemons, so Ctrl-C does not wait for the requests that are under way.
        with ThreadPool(self._at_once) as pool:
            for key, answer in pool.imap_unordered(ask, passages):
                if answer:
                    answers[key] = answer
                    with self._store.writing() as tx:
                        save_answer(tx, document, key, msgspec.json.encode(answer))

        if errors and isinstance(errors[0], RequestFailed) and not answers:
            self._like_failures = [*filter(errors[0].is_like, self._like_failures), errors[0]]
        else:
            self._like_failures = []
        if errors:
            raise errors[0]
        return answers


def _decoded(bodies: dict[str, bytes]) -> dict[str, Answer]:
    return {key: msgspec.json.decode(body, type=Answer) for key, body in bodies.items()}


def tried_in_vain(sources: Iterable[StoredSource]) -> set[str]:
    """The documents that failed last time. They go last, or three could stop every later run."""
    failed = (p for source in sources for p in source.problems if p.outcome == "failed")
    return {problem.document for problem in failed if not problem.reason.startswith(NOT_TRIED)}


def drop_orphaned_answers(
    tx: Connection, source: StoredSource, documents: Iterable[str], among: Iterable[str] | None
) -> None:
    """Those of a document that failed stay, for the next try. None is for all the source's ids."""
    if among is None:
        among = (id for id in documents_with_answers(tx) if id.startswith(f"{source.name}/"))
    drop_answers(tx, set(among).difference(documents, (p.document for p in source.problems)))
