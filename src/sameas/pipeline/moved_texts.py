"""Keeping verdicts and retractions with the texts that they were given on, through moves."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import Connection

from sameas.core.batches import batched
from sameas.core.evidence import Corpus, Evidence, Name
from sameas.core.scope import is_row, source_of, unused_scope
from sameas.ledger.entries import Retraction, Signature, TextSeen
from sameas.ledger.sketches import Wording, marks_of, own_sketch, sketch
from sameas.ledger.state import Ledger
from sameas.matching.moved_texts import could_be, find_moves
from sameas.store.documents import (
    documents_by_id,
    documents_naming,
    documents_with_digests,
    load_corpus,
    load_documents,
    retracted_documents,
)
from sameas.store.ledger import append_entries, load_verdicts_with_texts
from sameas.store.scopes import scopes_of

_AT_ONCE = 500


def follow_texts(tx: Connection, changed: Collection[str] = ()) -> None:
    """Record where the texts that verdicts speak of are now, given the documents that changed.

    It goes by the ledger and the documents alone, so that a rebuild comes to the same.
    """
    ledger = load_verdicts_with_texts(tx)
    spoken_of = {s: names for s, names in ledger.names_by_scope().items() if not is_row(s)}
    if spoken_of or ledger.sightings.by_scope:
        texts = _texts(tx, changed)
        append_entries(tx, _Follower(tx, ledger, spoken_of).sightings(texts))
        _extend_retractions(tx, ledger, texts)


class _Follower:
    def __init__(
        self, tx: Connection, ledger: Ledger, spoken_of: Mapping[str, Sequence[Name]]
    ) -> None:
        self._tx, self._seen = tx, ledger.sightings
        self._judged = {scope: names for scope, names in spoken_of.items() if names}
        self._taken = {*spoken_of, *self._seen.by_scope}
        self._new: list[TextSeen] = []

    def sightings(self, changed: Corpus) -> list[TextSeen]:
        seen = self._seen
        arrivals = {id: text for id, text in changed.items() if not self._is_as_seen(id, text)}
        for id, scope in find_moves(arrivals, self._gone(arrivals), self._judged).items():
            self._see(id, scope if scope in self._judged else self._own_scope(id), changed[id])

        never_seen = self._judged.keys() - seen.by_scope.keys() - seen.by_document.keys()
        for id, text in {**changed, **_texts(self._tx, never_seen)}.items():
            if id in seen.by_document:
                self._see(id, seen.scope_of(id), text)
            elif id in self._judged or id in seen.by_scope:
                self._see(id, self._own_scope(id), text)

        self._see_lookalikes(changed)
        return self._new

    def _see_lookalikes(self, changed: Corpus) -> None:
        """A text that stands beside one like it is not that one, even after that one has gone."""
        near = dict(changed)
        for line in self._new:
            spellings = {name.spelling for name in self._judged.get(line.scope, ())}
            near |= _texts(self._tx, documents_naming(self._tx, source_of(line.scope), spellings))
        watched = [line for line in self._lines() if line.scope in self._judged]
        for id in sorted(near.keys() - self._seen.by_document.keys()) if watched else ():
            text = Wording.of(near[id]).shingles
            if any(could_be(s, self._judged[s.scope], id, text, near[id]) for s in watched):
                self._see(id, self._own_scope(id), near[id])

    def _is_as_seen(self, id: str, text: Evidence) -> bool:
        """If not, another text may have taken the path while this one's moved elsewhere."""
        line = self._seen.by_document.get(id)
        return isinstance(line, TextSeen) and line.sketch.resembles(Wording.of(text).shingles)

    def _gone(self, arrivals: Corpus) -> list[TextSeen]:
        present = documents_by_id(self._tx, self._seen.by_document).keys() - arrivals.keys()
        lines = self._lines()
        return [s for s in lines if not (s.document in present and self._seen.is_current(s))]

    def _lines(self) -> list[TextSeen]:
        return [line for line in self._seen.by_scope.values() if isinstance(line, TextSeen)]

    def _own_scope(self, id: str) -> str:
        """Its id, unless a text that has moved away took that scope with it."""
        return unused_scope(id, self._taken) if id in self._seen.by_scope else id

    def _see(self, id: str, scope: str, evidence: Evidence) -> None:
        line = TextSeen(id, "" if scope == id else scope, sketch=sketch(evidence))
        if line != self._seen.by_document.get(id):
            self._seen.add(line)
            self._taken.add(scope)
            self._new.append(line)


def retractions(
    tx: Connection, ids: Iterable[str], signed: Signature, act: Collection[str] | None = None
) -> list[Retraction]:
    """The lines that keep these documents out, and whatever they become.

    `act` has the documents that the same act keeps out already. A new act takes every copy too.
    """
    documents = documents_by_id(tx, ids)
    copies = documents_with_digests(tx, {document.digest for document in documents.values()})
    out = copies if act is None else {*act, *documents}
    # Saving another document's content under a retracted path does not retract that one.
    theirs = {document.digest for document in documents_by_id(tx, copies - out).values()}
    scopes, texts = scopes_of(tx, documents), _texts(tx, documents)
    common = held_by_others(tx, set[int]().union(*map(marks_of, texts.values())), out)
    sketches = {id: own_sketch(text, common) for id, text in texts.items()}
    return [
        Retraction(scopes[id], "" if d.digest in theirs else d.digest, signed, sketches.get(id))
        for id, d in documents.items()
    ]


def _extend_retractions(tx: Connection, ledger: Ledger, changed: Corpus) -> None:
    """A retracted text that is edited or moved gets a line of its own, in the same act."""
    acts: dict[Signature, list[Retraction]] = {}
    for line in ledger.of_kind(Retraction):
        acts.setdefault(line.signed, []).append(line)
    if not (acts and changed):
        return
    documents, scopes = documents_by_id(tx, changed), scopes_of(tx, changed)
    found: dict[Signature, list[str]] = {signed: [] for signed in acts}
    for id, evidence in changed.items():
        text, marks = Wording.of(evidence), (scopes[id], documents[id].digest)
        for signed, lines in acts.items():
            is_known = any(x.sketch and (x.document, x.digest) == marks for x in lines)
            if not is_known and any(_covers(line, *marks, text) for line in lines):
                found[signed].append(id)
    for signed, ids in found.items():
        marks = {mark for line in acts[signed] for mark in (line.document, line.digest)}
        append_entries(tx, retractions(tx, ids, signed, retracted_documents(tx, marks)))


def _covers(line: Retraction, scope: str, digest: str, text: Wording) -> bool:
    is_like = line.sketch is not None and line.sketch.recurs_in(text)
    return is_like or line.document == scope or line.digest == digest


def held_by_others(tx: Connection, wanted: set[int], ids: Collection[str]) -> set[int]:
    """Those of the marks that any document has but these."""
    others = [id for id in load_documents(tx) if id not in ids] if wanted else []
    held: set[int] = set()
    for batch in batched(others, _AT_ONCE):
        for evidence in load_corpus(tx, batch).values():
            held |= wanted & marks_of(evidence)
    return held


def _texts(tx: Connection, ids: Iterable[str]) -> dict[str, Evidence]:
    return {id: found for id, found in load_corpus(tx, ids).items() if found.content.text}
