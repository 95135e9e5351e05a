"""Write this release's fixtures: a store with every kind of state, its ledger and its export.

python -m tests.store.formats.make
"""

import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import sameas
from tests.support import Marked

FOLDER = Path(__file__).parent / version("sameas")
NOTES = {
    "bank": "[Tide Bank Ltd|org] uses [Quillbase].\n\n[Ida Roe|person] left. [Roe|person] is back.",
    "more": "[TIDE BANK LTD|org] uses [Quill Base]. [Read More] on [Ash] and [Birch].",
    "twins": "[Anna Kowalenko|person], [Adam Kowalenko|person] and [Ida Roe|person].",
    "short": "[A. Kowalenko|person] signed for [Cedar].",
    "retracted": "[Fir] uses [Ash].",
    "purged": "[Gorse] uses [Birch].",
}


class Unsure:
    def decide(self, left, right):
        return "unsure"


def fill(store, notes):
    notes.mkdir()
    for name, text in NOTES.items():
        (notes / f"{name}.md").write_text(text)
    schema = notes.with_name("schema.toml")
    schema.write_text(store.schema().toml + '\n[types.tree]\nsynonyms = ["shrub"]\n')
    store.ingest(notes, extractor=Marked(), schema=schema, workers=0, judge=Unsure())
    store.add({"id": "1", "relations": [{"source": "Ash", "type": "PART_OF", "target": "Wood"}]})
    rows = [{"id": at, "name": "Jo Poe", "email": f"jo{at // 2}@example.com"} for at in range(4)]
    store.resolve(rows, source="people")

    store.merge("Ash", "Birch", by="a test")
    store.separate("Quillbase", "Quill Base", by="a test", note="two products")
    store.split("Ida Roe", documents=["notes/twins.md"], by="a test")
    store.rename("Tide Bank Ltd", "Tide", by="a test")
    store.retype("Cedar", "shrub", by="a test")
    store.ignore("Read More", by="a test")
    store.undo(store.merge("Cedar", "Wood", by="a test").verdict, by="a test")
    store.wish("Cedar", "Wood", "grows in", by="a test")
    store.propose("Anna Kowalenko", "Adam Kowalenko", by="a test")
    store.answer(store.questions(floor=1)[0], "no", by="a test")
    store.retract("retracted.md", by="a test")
    store.purge("purged.md")


if __name__ == "__main__":
    FOLDER.mkdir()
    with TemporaryDirectory() as scratch:
        store = sameas.open(Path(scratch, "store.db"))
        fill(store, Path(scratch, "notes"))
        store.export_ledger(FOLDER / "ledger.jsonl")
        store.export(Path(scratch, "export"))
        for name in ("documents", "entities", "mentions", "edges", "redirects"):
            shutil.copy(Path(scratch, "export", f"{name}.jsonl"), FOLDER)
        shutil.copy(store.name, FOLDER / "store.sqlite")
