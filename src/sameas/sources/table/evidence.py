"""A table's rows as evidence. It is redacted here, since ids are made from what remains."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from sameas.core.errors import SameasError
from sameas.core.evidence import ColumnRules, Content, Evidence, Mention, Record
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

Place = tuple[str, Mention] | None
"""A row's document and mention. None for a row that has nothing to go on."""


class TableEvidence(NamedTuple):
    """Ids here lack the source's name, since which source a table is depends on them."""

    documents: dict[str, Evidence]
    places: list[Place]

    def under(self, source: str) -> dict[str, Evidence]:
        return {f"{source}/{id}": evidence for id, evidence in self.documents.items()}


def as_mentions(
    table: Table, layout: ColumnLayout, texts: Mapping[str, str], kinds: Collection[Redaction]
) -> TableEvidence:
    """Rows that share a `doc` are one document. Without one, each name is its own."""
    docs = _each_once(partial(pseudonymised, kinds=kinds), _cells(table, layout.doc))
    texts = {pseudonymised(doc, kinds): text for doc, text in texts.items()}
    # In running text, "Unknown" is what the author wrote.
    mentions = _mentions(table, layout, as_written=bool(layout.doc))
    places: list[Place] = []
    by_document: defaultdict[str, list[Mention]] = defaultdict(list)
    unclean = set(texts)
    for mention, name, doc in zip(mentions, _redacted_names(mentions, kinds), docs, strict=True):
        if not name.spelling:
            places.append(None)
            continue
        id = doc or id_of_name(name)
        if name is not mention:
            unclean.add(id)
        if id in texts and (mention.end or 0) > (length := len(texts[id])):
            if (mention.start or 0) >= length:
                raise SameasError(
                    f"{table.name}, {table.place(len(places))}: the name starts at "
                    f"{mention.start}, past the end of document {id}. "
                    "Offsets count characters of its text."
                )
            mention = replace(mention, end=length)  # As when white space was trimmed off the text.
        by_document[id].append(mention)
        places.append((id, name))
    documents = {id: _document(found, texts.get(id, "")) for id, found in by_document.items()}
    for id in unclean & documents.keys():
        documents[id] = redacted(documents[id], kinds, pseudonyms=True)
    return TableEvidence(documents, places)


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
    result = TableEvidence({}, [])
    names = _redacted_names(_mentions(table, layout), kinds)
    for id, mention, *values in zip(given, names, *columns, strict=True):
        cells = dict(zip(headings, values, strict=True))
        if not (id or mention.spelling or any(cells.values())):
            result.places.append(None)
            continue
        if not id or uses[id] > 1:
            id = content_id(mention, cells | {"#": id})
            copies[id] += 1
            if copies[id] > 1 and (cells.get(rules.unique_within) or not mention.spelling):
                id = content_id(mention, cells | {"#": f"{id} {copies[id]}"})
        result.documents[id] = Evidence(mentions=(mention,), record=Record(cells, rules))
        result.places.append((id, mention))
    return result


def _each_once(clean: Callable[[str], str], cells: Sequence[str]) -> list[str]:
    """Most of a column's values come again, and redaction takes longer than a look-up."""
    cleaned = {cell: clean(cell) for cell in dict.fromkeys(cells)}
    return [cleaned[cell] for cell in cells]


def _redacted_names(mentions: Sequence[Mention], kinds: Collection[Redaction]) -> list[Mention]:
    """A mention that holds no secret is returned itself, and not a copy."""
    spellings = _each_once(partial(with_pseudonyms, kinds=kinds), [m.spelling for m in mentions])
    types = _each_once(partial(redact_text, kinds=kinds), [m.type for m in mentions])
    return [
        m if m.spelling == spelling and m.type == type else replace(m, spelling=spelling, type=type)
        for m, spelling, type in zip(mentions, spellings, types, strict=True)
    ]


def _cells(table: Table, column: str | None) -> list[str]:
    return table.texts(column) if column else [""] * len(table.rows)


def _mentions(table: Table, layout: ColumnLayout, *, as_written: bool = False) -> list[Mention]:
    spellings = layout.name.spellings(table, as_written=as_written)
    starts, ends = _offsets(table, layout.start), _offsets(table, layout.end)
    return list(map(Mention, spellings, _cells(table, layout.type), starts, ends))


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
