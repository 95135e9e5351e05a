"""What each stage makes of the fixed inputs. Each function is named for its stage.

They leave out what another processor may compute differently: a neural model's scores, and the
last digits of other numbers. The inputs are never edited to follow a change, or it would not show.
"""

import json
import re
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import msgspec
import numpy as np
import onnx
from safetensors.numpy import load_file, save_file

import sameas
from sameas import Extraction, Name
from sameas.api.analysis import Snapshot
from sameas.core.settings import Redaction, Settings
from sameas.extract.gliner import GlinerExtractor
from sameas.extract.joint import JointExtractor
from sameas.extract.llm import LlmExtractor
from sameas.extract.llm.prompt import Answer
from sameas.extract.ner import NerExtractor
from sameas.extract.rules import RulesExtractor
from sameas.extract.structure import Structure
from sameas.matching.keys import key
from sameas.models import embedder, gliner
from sameas.models.card import CARD_FILE, GRAPH_FILE
from sameas.models.convert import convert
from sameas.models.tags import Labelled
from sameas.pipeline.search_index import index_contents
from sameas.schema import default_schema, default_toml
from sameas.schema.parsing import parse_schema
from sameas.sources.files.work import Input, Raw, Work
from sameas.store import tables
from sameas.store.graph import load_graph
from sameas.text.chunking import split_sentences
from sameas.text.kinds import KINDS
from sameas.text.reading import read
from sameas.text.redaction import redact_text
from tests.models.tiny import write_tiny_model

INPUTS = Path(__file__).with_name("inputs")
DOCUMENTS = sorted((INPUTS / "documents").rglob("*.*"))
FACTS = [json.loads(line) for line in (INPUTS / "graph.facts.jsonl").read_bytes().splitlines()]
NAMES = [Name(entity["name"], entity["type"]) for facts in FACTS for entity in facts["entities"]]

# A model is sure enough of these for no processor to find other names in them.
PLAIN = (
    "Ida Roe of Arden Foods flew to Lisbon. The orders are stored in PostgreSQL.",
    "Quillon is our wiki. It runs on Heroku.",
    "**Quillon** runs on [Heroku](https://example.com/h).",
    "Arden Foods bought Millbrook Dairy in May.",
    "Arden Foods has not bought Millbrook Dairy.",
)
_CAPITALS = re.compile(r"[A-Z]\w+(?: [A-Z0-9]\w*)*")


def redaction(scratch):
    texts = json.loads((INPUTS / "secrets.json").read_bytes())
    return [redact_text(text, kinds) for kinds in (Settings().redact, Redaction) for text in texts]


def reading(scratch):
    def extract(text, sentences):
        found = _CAPITALS.finditer(text)
        return Extraction(tuple(sameas.Mention(name[0], "", *name.span()) for name in found))

    extractor = SimpleNamespace(name="capitals", extract=extract, schema=default_schema())
    work = Work(extractor, frozenset(Redaction))
    for file in DOCUMENTS:
        structure = Structure.of(extractor, file.relative_to(INPUTS).as_posix())
        yield work(Input(Raw(file.read_bytes(), KINDS[file.suffix]), structure=structure))


def _texts():
    texts = (read(file.read_bytes(), KINDS[file.suffix]).text for file in DOCUMENTS)
    return [(text, split_sentences(text)) for text in texts]


def _without_scores(extractor, texts):
    for text in texts:
        mentions, relations, _ = extractor.extract(text, split_sentences(text))
        yield [(m.spelling, m.type, m.start) for m in mentions]
        yield [(r.source, r.type, r.target, r.sentence) for r in relations]


def rules_extractor(scratch):
    return [RulesExtractor().extract(*text) for text in _texts()]


def joint_extractor(scratch):
    return _without_scores(JointExtractor(), PLAIN)


def ner_extractor(scratch):
    return _without_scores(NerExtractor(Settings().model), (PLAIN[0][:38], *PLAIN[3:]))


def gliner_extractor(scratch):
    def entities(text, labels):
        found = enumerate(_CAPITALS.finditer(text))
        return [Labelled(*name.span(), list(labels)[at % 2], 0.9) for at, name in found]

    def relations(text, labels):
        names = [name._replace(label=min(labels)) for name in entities(text, ["", ""])]
        return pairwise(names)

    model = SimpleNamespace(entities=entities, relations=relations)
    with patch.object(gliner, "load", lambda _: model):
        return [GlinerExtractor("").extract(*text) for text in _texts()]


def llm_extractor(scratch):
    def ask(instructions, passage, format, answer_type):
        names = ["Not In The Text", *_CAPITALS.findall(passage)]
        entities = [{"name": name, "type": "technology"} for name in names]
        pairs = pairwise(names)
        relations = [{"source": a, "type": "USES", "target": b} for a, b in pairs]
        return msgspec.convert({"entities": entities, "relations": relations}, Answer)

    return [LlmExtractor(SimpleNamespace(ask=ask)).extract(*text) for text in _texts()]


def conversion(scratch):
    source = write_tiny_model(scratch / "tiny")
    weights = load_file(source / "model.safetensors")
    varied = {n: (np.arange(w.size) % 17 / 8 - 1).reshape(w.shape) for n, w in weights.items()}
    save_file({n: w.astype(np.float32) for n, w in varied.items()}, source / "model.safetensors")
    convert("tiny", "BertForTokenClassification", source, scratch)
    graph = onnx.load(scratch / GRAPH_FILE).graph
    yield (scratch / CARD_FILE).read_text()
    yield from ((node.op_type, *node.input, *node.output) for node in graph.node)
    yield from (onnx.numpy_helper.to_array(tensor).tolist() for tensor in graph.initializer)


def embedding(scratch):
    vectors = embedder.embed(embedder.load_embedder(), PLAIN)
    return (vectors @ vectors.T).tolist()


def lookalikes(scratch):
    toml = default_toml() + '[types.drug]\nexamples = ["aspirin", "ibuprofen", "penicillin"]'
    extractor = JointExtractor(schema=parse_schema(toml))
    return _without_scores(extractor, ["Ida Roe took paracetamol and amoxicillin in Lisbon."])


def _store(scratch):
    """The ledger pins every name, so the graph owes nothing to the scorer."""
    store = sameas.open(scratch / "sameas.db")
    store.import_ledger(INPUTS / "ledger.jsonl")
    store.add(FACTS)
    return store


def build(scratch):
    with _store(scratch).reading() as tx:
        graph = load_graph(tx)
    parts = graph.entities, graph.members, graph.mentions, graph.edges, graph.redirects
    yield from (sorted(map(_plain, part)) for part in parts)
    yield from (key(name.spelling) for name in NAMES)


def analysis(scratch):
    with _store(scratch).reading() as tx:
        return [Snapshot(tx).analysis]


def name_index(scratch):
    with _store(scratch).reading() as tx:
        for table in (tables.indexed_names, tables.name_postings, tables.uses):
            yield sorted(_plain(tuple(row)) for row in tx.execute(table.select()))


def search_index(scratch):
    with _store(scratch).reading() as tx:
        return list(index_contents(tx))


def questions(scratch):
    found = _store(scratch).questions(100, floor=1)
    return [(question.left.name, question.right.name, question.score) for question in found]


def _plain(value):
    """As JSON, with two decimals."""
    encoded = msgspec.json.encode(value, order="sorted")
    return json.dumps(json.loads(encoded, parse_float=lambda number: f"{float(number):z.2f}"))


def digest_of_output(stage):
    with TemporaryDirectory() as scratch:
        output = list(globals()[stage.lower()](Path(scratch)))
    assert any(output), f"{stage} made nothing of its inputs"
    return sha256(_plain(output).encode()).hexdigest()[:16]
