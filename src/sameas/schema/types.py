"""One vocabulary for the many spellings of a type."""

from collections.abc import Iterable
from unicodedata import normalize

from msgspec.structs import replace

from sameas.core.evidence import UNTYPED, Corpus, Evidence
from sameas.core.packed import corpus_of, lone_names, without_lone_names
from sameas.schema import Schema

NO_TYPE = ("", "unknown", "unk", "none", "null", "n/a", "nan")


def fold_type(label: str) -> str:
    return " ".join(normalize("NFKC", label).casefold().replace("_", " ").split())


def canonical_types(labels: Iterable[str], schema: Schema) -> dict[str, str]:
    """Map each label to its type. One that the schema lacks is a type of its own."""
    known: dict[str, str] = dict.fromkeys(NO_TYPE, UNTYPED)
    for name, type in schema.types.items():
        known.update({fold_type(label): name for label in (name, *type.synonyms)})
    known = {f"{label}.": type for label, type in known.items()} | known  # As in "Org."
    return {label: known.get(fold_type(label), fold_type(label)) for label in labels}


def with_canonical_types(corpus: Corpus, schema: Schema) -> Corpus:
    lone, others = lone_names(corpus), without_lone_names(corpus)
    labels = {mention.type for evidence in others.values() for mention in evidence.mentions}
    types = canonical_types(labels.union(name.type for name in lone.values()), schema)
    if all(label == type for label, type in types.items()):
        return corpus

    def retyped(evidence: Evidence) -> Evidence:
        mentions = (replace(m, type=types[m.type]) for m in evidence.mentions)
        return replace(evidence, mentions=tuple(mentions))

    return corpus_of(
        {document: retyped(evidence) for document, evidence in others.items()},
        {document: replace(name, type=types[name.type]) for document, name in lone.items()},
    )
