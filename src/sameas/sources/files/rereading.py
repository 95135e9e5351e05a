"""Finding a stored document in its file again."""

import glob
from collections.abc import Collection
from functools import lru_cache, partial
from pathlib import Path

from sameas.core.digests import digest
from sameas.core.errors import SameasError, Unreadable
from sameas.core.evidence import Evidence
from sameas.core.scope import key_of
from sameas.core.settings import Redaction
from sameas.sources.facts.model import Facts
from sameas.sources.files.facts import digest_of_line, evidence_of_line, facts_in
from sameas.sources.files.recipe import is_facts, read_bytes
from sameas.store.documents import Document, StoredSource
from sameas.text.kinds import is_facts_file
from sameas.text.pseudonyms import PSEUDONYM, pseudonymised


class Rereader:
    """Documents come in order, so it holds one file of facts at a time."""

    def __init__(self, kinds: Collection[Redaction]) -> None:
        self._kinds = kinds
        self._facts = lru_cache(maxsize=1)(partial(_facts_if_readable, kinds=kinds))

    def origin(self, document: Document, source: StoredSource) -> Path | Evidence:
        """Its file, or what its line of facts gives. Raises if that is no longer what was read."""
        if not is_facts(document):
            path = _file_at(key_of(document.id), source)
            if digest(read_bytes(path)) != document.digest:
                raise Unreadable("the file has changed since it was last read")
            return path
        steps = key_of(document.id).split("/")
        depth = next(at for at, step in enumerate(steps, 1) if is_facts_file(step))
        facts = self._facts(_file_at("/".join(steps[:depth]), source)).get("/".join(steps[depth:]))
        if facts is None or digest_of_line(facts) != document.digest:
            raise Unreadable("its line has changed since it was last read, or cannot be read")
        return evidence_of_line(facts, self._kinds)


def _facts_if_readable(path: Path, kinds: Collection[Redaction]) -> dict[str, Facts]:
    try:
        return facts_in(path, kinds)
    except SameasError:
        return {}


def _file_at(within: str, source: StoredSource) -> Path:
    """The file at a path within the source, of which parts may be redacted."""
    root = Path(source.location)
    if root.is_file():
        return root
    if PSEUDONYM.search(within):
        wanted = pseudonymised(within, set(Redaction))
        for path in root.glob("*".join(map(glob.escape, PSEUDONYM.split(within)))):
            if pseudonymised(path.relative_to(root).as_posix(), set(Redaction)) == wanted:
                return path
    return root / within
