"""A table's rows as evidence. It is redacted here, since ids are made from what remains."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from sys import intern
from typing import NamedTuple

from msgspec.structs import replace

from sameas.core.errors import SameasError
from sameas.core.evidence import ColumnRules, Content, Corpus, Evidence, Mention, Name, Record
from sameas.core.packed import corpus_of, with_ids
from sameas.core.progress import steps
from sameas.core.scope import BY_ID
from sameas.core.settings import Redaction
from sameas.extract.links import propose_links
from sameas.matching.row_identity import content_id
from sameas.sources.redaction import id_of_name
from sameas.sources.table.columns import ColumnLayout
from sameas.sources.table.formats import Table
from sameas.text.chunking import group_passages, split_sentences
from sameas.text.pseudonyms import pseudonymised
from sameas.text.redaction import redact_text
from sameas.text.redaction.evidence import (
    redacted,
    redacted_cell,
    redacted_headings,
    with_pseudonyms,
)

_OFFSET = re.compile(r"\d{1,15}")


class TableEvidence(NamedTuple):
    """At first its ids lack the source's name, since which source a table is depends on them."""

    documents: Corpus
    ids: list[str]
    """Each row's document. It is empty for a row that has nothing to go on."""
    names: Sequence[Name | Mention]
    """Each row's spelling and type."""

    def under(self, source: str) -> "TableEvidence":
        full = {id: f"{source}/{id}" for id in self.documents}
        ids = [id and full[id] for id in self.ids]
        return TableEvidence(with_ids(self.documents, full), ids, self.names)


def as_mentions(
    table: Table, layout: ColumnLayout, texts: Mapping[str, str], kinds: Collection[Redaction]
) -> TableEvidence:
    """Rows that share a `doc` are one document. Without one, each name is its own."""
    texts = {pseudonymised(doc, kinds): text for doc, text in texts.items()}
    # In running text, "Unknown" is what the author wrote.
    given, names = _names(table, layout, kinds, as_written=bool(layout.doc))
    docs = _each_once(partial(pseudonymised, kinds=kinds), _cells(table, layout.doc))
    ids = [n.spelling and (doc or id_of_name(n)) for n, doc in zip(names, docs, strict=True)]
    uses, lone = Counter(ids), dict[str, Name]()
    by_document: defaultdict[str, list[Mention]] = defaultdict(list)
    unclean = set(texts)
    places = zip(_offsets(table, layout.start), _offsets(table, layout.end), strict=True)
    for row, (id, name, place) in enumerate(zip(ids, given, places, strict=True)):
        if not id:
            continue
        if name is not names[row]:
            unclean.add(id)
        if uses[id] == 1 and place == (None, None) and id not in unclean:
            lone[id] = name
            continue
        mention = Mention(name.spelling, name.type, *place)
        if id in texts and (mention.end or 0) > (length := len(texts[id])):
            if (mention.start or 0) >= length:
                raise SameasError(
                    f"{table.name}, {table.place(row)}: the name starts at "
                    f"{mention.start}, past the end of document {id}. "
                    "Offsets count characters of its text."
                )
            mention = replace(mention, end=length)  # As when white space was trimmed off the text.
        by_document[id].append(mention)
    documents = {id: _document(found, texts.get(id, "")) for id, found in by_document.items()}
    for id in unclean & documents.keys():
        documents[id] = redacted(documents[id], kinds, pseudonyms=True)
    return TableEvidence(corpus_of(documents, lone), ids, names)


def as_records(
    table: Table, layout: ColumnLayout, rules: ColumnRules, kinds: Collection[Redaction]
) -> TableEvidence:
    """Each row is a document, with its own id or else one made from its content."""
    attributes = tuple(sorted(layout.attributes))
    columns = [_each_once(partial(redacted_cell, c, kinds), table.texts(c)) for c in attributes]
    headings, rules = redacted_headings(attributes, rules, kinds)
    given = [
        id and pseudonymised(BY_ID + (f"{origin}/{id}" if origin else id), kinds)
        for id, origin in zip(_cells(table, layout.id), _cells(table, layout.source), strict=True)
    ]
    uses = Counter(given)
    copies: Counter[str] = Counter()
    names = _names(table, layout, kinds)[1]
    places = _offsets(table, layout.start), _offsets(table, layout.end)
    mentions = [
        Mention(n.spelling, n.type, *place) for n, *place in zip(names, *places, strict=True)
    ]
    documents, ids = dict[str, Evidence](), list[str]()
    for id, mention, *values in zip(given, mentions, *columns, strict=True):
        cells = dict(zip(headings, values, strict=True))
        if not (id or mention.spelling or any(cells.values())):
            ids.append("")
            continue
        if not id or uses[id] > 1:
            id = content_id(mention, cells | {"#": id})
            copies[id] += 1
            if copies[id] > 1 and (cells.get(rules.unique_within) or not mention.spelling):
                id = content_id(mention, cells | {"#": f"{id} {copies[id]}"})
        documents[id] = Evidence(mentions=(mention,), record=Record(cells, rules))
        ids.append(id)
    return TableEvidence(documents, ids, mentions)


def _each_once(clean: Callable[[str], str], cells: Sequence[str]) -> list[str]:
    """Most of a column's values come again, and redaction takes longer than a look-up."""
    distinct = dict.fromkeys(cells)
    cleaned = {cell: clean(cell) for cell in steps(distinct, len(distinct), 0.07)}
    return [cleaned[cell] for cell in cells]


def _names(
    table: Table, layout: ColumnLayout, kinds: Collection[Redaction], *, as_written: bool = False
) -> tuple[list[Name], list[Name]]:
    """Each row's name as given, and redacted. One that holds no secret is one object in both."""
    spellings = layout.name.spellings(table, as_written=as_written)
    types = list(map(intern, _cells(table, layout.type)))
    given = list(map(Name, spellings, types))
    spellings = _each_once(partial(with_pseudonyms, kinds=kinds), spellings)
    types = _each_once(partial(redact_text, kinds=kinds), types)
    return given, [
        name if name.spelling == spelling and name.type == type else Name(spelling, type)
        for name, spelling, type in zip(given, spellings, types, strict=True)
    ]


def _cells(table: Table, column: str | None) -> list[str]:
    return table.texts(column) if column else [""] * len(table.rows)


def _offsets(table: Table, column: str | None) -> list[int | None]:
    cells = _cells(table, column)
    for index, cell in enumerate(cells):
        if cell and not _OFFSET.fullmatch(cell):
            raise SameasError(
                f"{table.name}, {table.place(index)}: {column} is {cell!r}, which is no offset. "
                "Give a whole number, or leave the cell empty."
            )
    return [int(cell) if cell else None for cell in cells]


def _document(mentions: list[Mention], text: str) -> Evidence:
    if len(mentions) == 1 and not text:
        return Evidence(mentions=tuple(mentions))
    mentions.sort(key=lambda m: (m.start is None, m.start or 0, m.end or 0, m.spelling, m.type))
    sentences, links = split_sentences(text), propose_links(mentions, text)
    passages = group_passages(text, sentences)
    return Evidence(Content(text), sentences, passages, tuple(mentions), links=links)
