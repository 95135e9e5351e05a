"""The shape in which facts are given, in a file or in memory."""

import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from sameas.core.errors import Skipped, Unreadable
from sameas.sources.table.formats import jsonl
from sameas.sources.table.formats.lines import lines_in
from sameas.text.encoding import decode
from sameas.text.limits import MAX_CHARACTERS

EXAMPLE = '{"id": "a", "relations": [{"source": "JWT", "type": "AFFECTS", "target": "login"}]}'
LONGEST_NAME = 500

MetadataValue = str | int | float | bool | list[str] | None


class GivenEntity(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    type: str | None = None


class GivenRelation(Struct, frozen=True, forbid_unknown_fields=True):
    source: str
    type: str
    target: str


class Facts(Struct, frozen=True, forbid_unknown_fields=True):
    """One document. A relation may join names that `entities` does not list."""

    id: str | int
    text: str | None = None
    title: str | None = None
    metadata: dict[str, MetadataValue] | None = None
    entities: list[GivenEntity] | None = None
    relations: list[GivenRelation] | None = None


def read_facts(data: bytes) -> dict[str, Facts]:
    text = decode(data).text
    try:
        table = jsonl.read(lines_in(text), "")
    except Unreadable as error:
        cause = str(error).partition(";")[0]  # Its own example is a table's row.
        raise Unreadable(f"{cause}; write one document on each line, such as {EXAMPLE}") from None
    if not table.rows:
        raise Skipped("it holds no facts")
    return facts_by_id(zip((f"line {at}" for at in table.positions), table.rows, strict=True))


def facts_by_id(documents: Iterable[tuple[str, object]]) -> dict[str, Facts]:
    """Each comes with its place, for errors. These quote no value, since it is not redacted."""
    found: dict[str, Facts] = {}
    places: dict[str, str] = {}
    for place, document in documents:
        try:
            # By way of JSON, which refuses the text that no store could hold.
            facts = msgspec.json.decode(msgspec.json.encode(document), type=Facts)
        except (msgspec.ValidationError, TypeError, ValueError) as error:
            cause = re.sub(r"`\$\.", "`", str(error))
            cause = "it is not valid Unicode" if isinstance(error, UnicodeError) else cause
            raise Unreadable(f"{place}: {cause}; a document looks like {EXAMPLE}") from None
        id = str(facts.id).strip()
        if id in places:
            raise Unreadable(f"{place} has the same id as {places[id]}; give each its own")
        if mistake := next(_mistakes(id, facts), None):
            raise Unreadable(f"{place}: {mistake}")
        found[id], places[id] = facts, place
    return found


def _mistakes(id: str, facts: Facts) -> Iterator[str]:
    if not id or not id.isprintable() or len(id) > LONGEST_NAME:
        yield "`id` is empty, too long or has a control character; give a short one"
    if not (facts.entities or facts.relations or (facts.text or "").strip()):
        yield "there is no text, entity or relation; add one, or drop the document"
    if len(facts.text or "") > MAX_CHARACTERS:
        yield f"`text` has over {MAX_CHARACTERS:,} characters; split the document"

    words = {f"entities[{at}].name": e.name for at, e in enumerate(facts.entities or ())}
    for at, relation in enumerate(facts.relations or ()):
        words |= {f"relations[{at}].{k}": v for k, v in msgspec.structs.asdict(relation).items()}
    for path, word in words.items():
        if not word.strip() or len(word) > LONGEST_NAME:
            yield f"`{path}` must have 1 to {LONGEST_NAME} characters"

    types: dict[str, str] = {}
    for at, entity in enumerate(facts.entities or ()):
        if entity.type and types.setdefault(entity.name.strip(), entity.type) != entity.type:
            yield f"`entities[{at}]` gives a name a second type; put it in a document of its own"
