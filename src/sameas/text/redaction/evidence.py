"""Redacting a piece of evidence, whatever its source: its text, cells, names and offsets.

Sources build their evidence from what they were given, and this is then applied to it. So is it
applied to what is stored, when redaction tightens, and both ways give the same evidence.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from sameas.core.evidence import ColumnRules, Evidence, Mention, Record, Span
from sameas.core.settings import Redaction
from sameas.text.pseudonyms import PSEUDONYM, pseudonymised
from sameas.text.redaction import MARKER, redact, redact_field, redact_text, redacted_spans
from sameas.text.redaction.masking import Masked, Range, merged

Kinds = Collection[Redaction]


def redacted(evidence: Evidence, kinds: Kinds, *, pseudonyms: bool = False) -> Evidence:
    """A name that holds a secret goes, with its relations. With `pseudonyms`, the rest of it stays.

    A mention that redaction cuts into loses its offsets.
    """
    text, record = evidence.content.text, evidence.record
    masked = Masked(text, redacted_spans(text, kinds))
    names = {mention.spelling for mention in evidence.mentions}
    if pseudonyms:
        spellings = {name: with_pseudonyms(name, kinds) for name in names}
    else:
        secret = {name for name in names if redact_text(name, kinds) != name}
        secret |= _only_in_secrets(names, evidence, masked)
        spellings = {name: "" if name in secret else name for name in names}
        if exposed := _exposed(secret, evidence, masked):
            masked = Masked(text, merged([*masked.hidden, *exposed]))

    types = {type: redact_text(type, kinds) for type in {m.type for m in evidence.mentions}}
    content = redact(evidence.content, kinds, masked)
    clean = replace(
        evidence,
        # JSON leaves out the default content, but not a copy of it, and digests would differ.
        content=evidence.content if content == evidence.content else content,
        mentions=tuple(
            replace(m, spelling=spellings[m.spelling], type=types[m.type])
            for m in evidence.mentions
        ),
        relations=tuple(replace(r, type=redact_text(r.type, kinds)) for r in evidence.relations),
        record=record and _redacted_record(record, kinds),
    )
    clean = _relocated(clean, masked) if masked.hidden else clean
    return clean if record else without_names(clean, {""})  # A row needs no name.


def without_names(evidence: Evidence, spellings: Collection[str]) -> Evidence:
    """The evidence less every mention of these names, and the relations and links that use one."""
    kept = [at for at, m in enumerate(evidence.mentions) if m.spelling not in spellings]
    if len(kept) == len(evidence.mentions):
        return evidence
    new = {old: at for at, old in enumerate(kept)}
    return replace(
        evidence,
        mentions=tuple(evidence.mentions[old] for old in kept),
        relations=tuple(
            replace(relation, source=new[relation.source], target=new[relation.target])
            for relation in evidence.relations
            if relation.source in new and relation.target in new
        ),
        links=tuple(
            replace(link, short=new[link.short], full=new[link.full])
            for link in evidence.links
            if link.short in new and link.full in new
        ),
    )


def with_pseudonyms(name: str, kinds: Kinds) -> str:
    """Two names that differ only in a secret still differ. One that is all secret is none."""
    clean = pseudonymised(name, kinds)
    return "" if PSEUDONYM.fullmatch(clean) else clean


def _exposed(secret: Collection[str], evidence: Evidence, masked: Masked) -> list[Range]:
    """Where the text still shows a secret name, and each line that only states its relation."""
    places = ((m.start or 0, m.end or 0) for m in evidence.mentions if m.spelling in secret)
    lines = (line for line, ends in _stating_lines(evidence) if any(e in secret for e in ends))
    return [*(p for p in places if p[1] and not masked.is_cut(*p)), *lines] if secret else []


def _stating_lines(evidence: Evidence) -> Iterator[tuple[Range, tuple[str, str]]]:
    """The lines that a source added to the text just to cite a relation, each with its ends."""
    spellings = [mention.spelling for mention in evidence.mentions]
    for relation in evidence.relations:
        source, target = spellings[relation.source], spellings[relation.target]
        start, end = relation.sentence.start, relation.sentence.end
        if evidence.content.text[start:end] == f"{source} {relation.type} {target}":
            yield (start, end), (source, target)


def _only_in_secrets(names: Iterable[str], evidence: Evidence, masked: Masked) -> set[str]:
    """The names that the text has nowhere but in a secret, as after "password:".

    A line that a source added, just to state a name or a relation, does not count as a place.
    """
    text = evidence.content.text
    secrets = "\n".join(text[start:end] for start, end in masked.hidden)
    if not (suspects := {name for name in names if name in secrets}):
        return suspects
    added = [(s.start, s.end) for s in evidence.sentences if text[s.start : s.end] in suspects]
    added += (line for line, _ in _stating_lines(evidence))
    prose = Masked(text, merged([*masked.hidden, *added])).text
    return {name for name in suspects if name not in prose and name != evidence.content.title}


def redacted_cell(column: str, kinds: Kinds, cell: str) -> str:
    """One that was all secret is empty, so that two such cells do not agree."""
    clean = redact_field(column, cell, kinds)
    return "" if clean == MARKER else clean


def _redacted_record(record: Record, kinds: Kinds) -> Record:
    cells = (redacted_cell(column, kinds, cell) for column, cell in record.cells.items())
    headings, rules = redacted_headings(tuple(record.cells), record.rules, kinds)
    return Record(dict(zip(headings, cells, strict=True)), rules)


def redacted_headings(
    headings: tuple[str, ...], rules: ColumnRules, kinds: Kinds
) -> tuple[tuple[str, ...], ColumnRules]:
    headings, clean = _pseudonymised_headings(headings, rules, frozenset(kinds))
    # JSON leaves out the default rules, but not a copy of them, and digests would differ.
    return headings, rules if clean == rules else clean


@lru_cache(maxsize=64)
def _pseudonymised_headings(
    headings: tuple[str, ...], rules: ColumnRules, kinds: frozenset[Redaction]
) -> tuple[tuple[str, ...], ColumnRules]:
    def clean(columns: Iterable[str]) -> tuple[str, ...]:
        return tuple(pseudonymised(column, kinds) for column in columns)

    return clean(headings), ColumnRules(
        clean(rules.match_on),
        clean(rules.ignore),
        pseudonymised(rules.unique_within, kinds),
        clean(rules.name_parts),
    )


def _relocated(evidence: Evidence, masked: Masked) -> Evidence:
    def spans(old: Sequence[Span]) -> tuple[Span, ...]:
        return tuple(Span(*new) for new in merged(masked.moved(s.start, s.end) for s in old))

    def placed(mention: Mention) -> Mention:
        start, end = mention.start, mention.end
        is_lost = start is None or end is None or masked.is_cut(start, end)
        start, end = (None, None) if is_lost else masked.moved(start or 0, end or 0)
        return replace(mention, start=start, end=end)

    return replace(
        evidence,
        sentences=spans(evidence.sentences),
        passages=spans(evidence.passages),
        mentions=tuple(map(placed, evidence.mentions)),
        relations=tuple(replace(r, sentence=spans([r.sentence])[0]) for r in evidence.relations),
    )
