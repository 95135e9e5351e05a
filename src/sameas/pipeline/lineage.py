"""All that a purge of some documents takes: their copies, their earlier selves, their names."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.evidence import Evidence, Name
from sameas.core.scope import is_row, source_of
from sameas.ledger.entries import Entry, Join, PurgedRow, RowSeen, Rule, Tombstone
from sameas.ledger.groups import Groups
from sameas.ledger.sketches import Sketch, Wording, marks_of, name_marks, own_sketch, words_of
from sameas.ledger.tombstones import name_hash, tombstone_hash, word_hash
from sameas.matching.row_identity import as_purged, sighting_of
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.moved_texts import held_by_others
from sameas.schema.types import canonical_types
from sameas.sources.purged import subject_mark
from sameas.store.documents import FACTS, FILES, load_corpus, load_documents, load_sources
from sameas.store.graph import MEMBERS
from sameas.store.ledger import load_entries
from sameas.store.past_documents import PastVersion, load_past
from sameas.store.scopes import scopes_of


class Lineage:
    """A text is known here by its id and a row by its scope, as their past versions are."""

    def __init__(self, tx: Connection, ids: Collection[str], past: Collection[str] = ()) -> None:
        """`past` are ids of past versions, which a stored row may have as its number by now."""
        self._tx, self._entries = tx, load_entries(tx)
        self._stored, self._past = load_documents(tx), load_past(tx)
        self._corpus, self._scope = load_corpus(tx), scopes_of(tx, self._stored)
        self._key = {id: self._scope[id] if e.record else id for id, e in self._corpus.items()}

        self.keys = self._with_copies({self._key.get(id, id) for id in ids}.union(past))
        self.documents = {id for id, key in self._key.items() if key in self.keys}
        """The ids of those that are stored."""
        self._versions = [v for v in self._past if v.id in self.keys] + [
            PastVersion.of(self._stored[id], self._scope[id], self._corpus[id])
            for id in sorted(self.documents)
        ]
        self._add_earlier_selves()

        others = self._stored.keys() - self.documents
        # An old version that another document still has, as of a template, is that one's too.
        self.digests = {v.digest for v in self._versions} - {self._stored[i].digest for i in others}
        self.scopes = self.keys | {self._scope[id] for id in self.documents}
        self.scopes -= {self._scope[id] for id in others}
        self.held, self._others_hold = self._names(others)
        self.only_held = self.held - self._others_hold | self._left_unsupported()

    @property
    def ids(self) -> set[str]:
        """As a person knows them: the stored ones, and those that have gone."""
        return self.documents | (self.keys - set(self._key.values()))

    def dooms(self, name: Name) -> bool:
        return name.scope in self.scopes or name.unscoped() in self.only_held

    def tombstone(self) -> Tombstone:
        # A row's id may be another row's next month.
        paths = {id for id in self.keys | self.scopes if not is_row(id)}
        files = {id.rpartition("/")[2] for id in paths if "." in id.rpartition("/")[2]}
        elsewhere = {name.spelling for name in self._others_hold}
        names = {name.spelling for name in self.only_held if name.spelling} - elsewhere
        hashes = paths.union(self.digests, self._subjects(elsewhere))
        return Tombstone(
            tuple(sorted(map(tombstone_hash, hashes))),
            tuple(sorted({*map(name_hash, names | files), *map(word_hash, self._words(names))})),
            tuple(dict.fromkeys(found for found in self._sketches() if found.own)),
            tuple(dict.fromkeys(self._rows())),
        )

    def _subjects(self, elsewhere: Iterable[str]) -> Iterator[str]:
        """The names of rows and nodes, if nothing else has them."""
        sources, spared = load_sources(self._tx), set(map(subject_mark, elsewhere))
        for id in self.documents:
            found, kind = self._corpus[id], sources[self._stored[id].source].kind
            has_subject = found.record or found.is_bare or found.content.title
            for mention in found.mentions[:1] if has_subject and kind not in (FILES, FACTS) else ():
                if mention.spelling and (mark := subject_mark(mention.spelling)) not in spared:
                    yield from (mark, subject_mark(mention.spelling, is_bare=found.is_bare))

    def _rows(self) -> Iterator[PurgedRow]:
        seen = [entry for entry in self._entries if isinstance(entry, RowSeen)]
        rows = {id: evidence for id, evidence in self._corpus.items() if evidence.record}
        now = [sighting_of(id, rows[id], self._scope[id]) for id in sorted(rows)]
        held = {(line.scope, cell) for line in seen + now for cell in line.hashes.cells}
        uses = Counter((source_of(scope), cell) for scope, cell in held)
        for line in (line for line in seen + now if line.scope in self.scopes):
            own = [cell for cell in line.hashes.cells if uses[source_of(line.scope), cell] == 1]
            is_stored = line.document in self.documents
            yield as_purged(
                line, own, rows[line.document].mentions[0].spelling if is_stored else ""
            )

    def _with_copies(self, keys: set[str]) -> set[str]:
        """Documents with the same bytes or the same words, and other editions of a row."""
        present = set(self._key.values())
        ours = [id for id, key in self._key.items() if key in keys]
        digests = {self._stored[id].digest for id in ours}
        digests |= {v.digest for v in self._past if v.id in keys and v.id not in present}
        texts = {self._words_of(id) for id in ours if self._corpus[id].content.text}
        keys |= {
            self._key[id]
            for id, document in self._stored.items()
            if document.digest in digests or (texts and self._words_of(id) in texts)
        }
        editions = _row_editions(self._entries)
        handles = {editions.handle(Name(key)) for key in keys}
        return {name.spelling for handle in handles for name in editions.members(handle)}

    def _words_of(self, id: str) -> tuple[str, ...]:
        return tuple(Wording(self._corpus[id].content).words)

    def _add_earlier_selves(self) -> None:
        """Past versions under other ids that are like one of ours: the file before a move."""
        present, waiting = set(self._key.values()), list(self._versions)
        rest: list[PastVersion] = [v for v in self._past if v.id not in self.keys]
        while waiting and rest:
            digests = {version.digest for version in waiting}
            sketches = [version.sketch for version in waiting if version.sketch]
            like: set[tuple[str, str]] = {
                v[:2]
                for v in rest
                if v.digest in digests
                or (v.sketch and any(v.sketch.overlaps(s, self._common) for s in sketches))
                or (not (v.sketch or is_row(v.id) or v.id in present) and self._has_our_names(v))
            }
            self.keys.update(id for id, _ in like if id not in present)
            waiting = [v for v in rest if v[:2] in like or v.id in self.keys]
            rest = [v for v in rest if not (v[:2] in like or v.id in self.keys)]
            self._versions += waiting

    def _has_our_names(self, version: PastVersion) -> bool:
        """Format 0.1.0 kept no sketches of past versions, so their names are all there is."""
        shared = name_marks(name.spelling for name in version.names) & self._own_marks
        return (
            len(version.names) > 1
            and 2 * len(shared) >= len(version.names)
            and bool(shared - self._common)
        )

    @cached_property
    def _texts(self) -> list[Evidence]:
        found = (self._corpus[id] for id in sorted(self.documents))
        return [evidence for evidence in found if not (evidence.record or evidence.is_bare)]

    @cached_property
    def _own_marks(self) -> set[int]:
        return set[int]().union(*map(marks_of, self._texts))

    @cached_property
    def _common(self) -> set[int]:
        """The marks, of those in question, that other documents have too."""
        past = [version for version in self._past if version.sketch]
        names = name_marks(name.spelling for version in past for name in version.names)
        wanted = self._own_marks.union(names, *(v.sketch.sample for v in past if v.sketch))
        return held_by_others(self._tx, wanted, self.documents)

    def _sketches(self) -> Iterator[Sketch]:
        yield from (own_sketch(evidence, self._common) for evidence in self._texts)
        current = {self._stored[id].digest for id in self.documents}
        for version in self._versions:
            if version.sketch and version.digest not in current:
                marks = set(version.sketch.sample), name_marks(n.spelling for n in version.names)
                own, names = (tuple(sorted(each - self._common)) for each in marks)
                yield replace(version.sketch, own=own, names=names)

    def _names(self, others: Iterable[str]) -> tuple[set[Name], set[Name]]:
        """The names that these documents ever held, and those that any other did."""
        ours = {name for version in self._versions for name in version.names}
        theirs = {name for id in others for name in self._corpus[id].names()}
        past = (v for v in self._past if not (v.id in self.keys or v.digest in self.digests))
        theirs.update(name for version in past for name in version.names)
        types = canonical_types({name.type for name in ours | theirs}, schema_in(self._tx))
        held, other = ({replace(n, type=types[n.type]) for n in each} for each in (ours, theirs))
        return held, other

    def _left_unsupported(self) -> set[Name]:
        """The names that people gave to entities which only these documents had."""
        members = MEMBERS.all(self._tx)
        going = {m.entity_id for m in members if m.name.unscoped() in self.held}
        going -= {m.entity_id for m in members if m.name.unscoped() in self._others_hold}
        return {m.name for m in members if m.entity_id in going and not m.name.scope}

    def _words(self, names: Iterable[str]) -> set[str]:
        """The words of the names that no other document has."""
        words = {word for name in names for word in words_of(name) if len(word) > 2}
        for id, evidence in self._corpus.items() if words else ():
            if id not in self.documents:
                cells = evidence.record.cells.values() if evidence.record else ()
                words.difference_update(words_of(" ".join((evidence.content.text, *cells))))
        return words.difference(*(words_of(name.spelling) for name in self._others_hold))


def _row_editions(entries: Sequence[Entry]) -> Groups:
    """The scopes that pins show to be one row, each as a name."""
    groups = Groups()
    for entry in entries:
        if (
            isinstance(entry, Join)
            and entry.rule is Rule.ROW
            and not (entry.name.is_erased or entry.through.is_erased)
        ):
            groups.unite(Name(entry.name.scope), Name(entry.through.scope))
    return groups
