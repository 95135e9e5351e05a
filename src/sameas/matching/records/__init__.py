"""Scoring pairs of rows on all their columns."""

from dataclasses import dataclass

from sameas.evidence import Corpus, Name, Record
from sameas.ledger.naming import Naming
from sameas.matching.matcher import Matcher


@dataclass(frozen=True)
class Table:
    rows: dict[Name, Record]
    unique_within: dict[Name, str]
    names_only: bool

    def matcher(self) -> Matcher:
        raise NotImplementedError


def find_tables(corpus: Corpus, naming: Naming) -> list[Table]:
    rows = {
        names[0]: record
        for document, names in naming.by_document.items()
        if (record := corpus[document].record) is not None
    }
    return [Table(rows, {}, names_only=True)] if rows else []
