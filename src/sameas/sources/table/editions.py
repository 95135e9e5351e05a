"""Telling whether a table under another name is the next edition of a stored one."""

from collections import Counter

from sqlalchemy import Connection

from sameas.core.evidence import Corpus, Evidence
from sameas.sources.naming import is_next_edition
from sameas.sources.table.evidence import TableEvidence
from sameas.store.documents import StoredSource, count_documents, load_corpus, load_documents


def likeness(tx: Connection | None, rows: TableEvidence, source: StoredSource) -> float:
    """The share of their names that the two have in common, or 0 if it is another table."""
    if tx is None or count_documents(tx, source.name) > 2 * len(rows.ids):
        return 0
    old, new = load_corpus(tx, load_documents(tx, [source.name])), rows.under(source.name).documents
    before, after = _names(old), _names(new)
    kept = (before & after).total() if _have_like_columns(old, new) else 0
    edited = kept > 0 and _has_edits(old, new)
    is_next = is_next_edition(before.total(), kept, after.total() - kept, edited=edited)
    return kept / (before | after).total() if is_next else 0


def _names(corpus: Corpus) -> Counter[tuple[str, str]]:
    """What two editions of one table have in common, even where ids and values differ."""
    return Counter(
        ("" if evidence.record else id, mention.spelling)
        for id, evidence in corpus.items()
        for mention in evidence.mentions
    )


def _has_edits(old: Corpus, new: Corpus) -> bool:
    """An extract may have other columns or another letter case, but no other values."""
    before, after = (
        {
            (column.casefold(), row.mentions[0].spelling, cell.casefold())
            for row in corpus.values()
            for column, cell in (row.record.cells.items() if row.record else ())
        }
        for corpus in (old, new)
    )
    columns = {column for column, *_ in before}
    return any(column in columns for column, *_ in after - before)


def _have_like_columns(old: Corpus, new: Corpus) -> bool:
    """Two systems' lists of the same firms are two sources."""
    firsts = (next(iter(corpus.values()), Evidence()).record for corpus in (old, new))
    before, after = ({c.casefold() for c in (found.cells if found else ())} for found in firsts)
    return 2 * len(before & after) >= len(before)
