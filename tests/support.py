"""A folder, a store, and an extractor whose every call is known."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

import sameas
from sameas import Extraction, Mention, Relation
from sameas.schema import Schema, default_schema

EVERY_WRITE = bool(os.environ.get("SAMEAS_EVERY_WRITE"))
"""Tests strike at every write, and not at a sample."""
_MARKED = re.compile(r"\[([^\]|]+)(?:\|(\w*))?\]")


@dataclass(frozen=True)
class Marked:
    """Finds what a test marks as [name] or [name|type], and an edge at each "[a] uses [b]"."""

    log: Path | None = None
    version: str = "1"
    name: str = "marked"

    def fingerprint(self):
        return self.version

    def extract(self, text, sentences):
        if self.log:
            with self.log.open("a") as log:
                log.write(json.dumps(text) + "\n")
        marks = [mark for mark in _MARKED.finditer(text) if mark[1] != "redacted"]
        mentions = tuple(Mention(mark[1], mark[2] or "", *mark.span(1)) for mark in marks)
        relations = tuple(
            Relation(at, "USES", at + 1, next(s for s in sentences if s.end > marks[at].start()))
            for at in range(len(marks) - 1)
            if text[marks[at].end() : marks[at + 1].start()] == " uses "
        )
        return Extraction(mentions, relations)

    def calls(self):
        """The texts extracted since the last time of asking."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        self.log.unlink(missing_ok=True)
        return sorted(map(json.loads, lines))


@dataclass(frozen=True)
class Structured(Marked):
    """Having a schema, it gets evidence from structure too."""

    schema: Schema = field(default_factory=default_schema)


class Project:
    def __init__(self, root, store=None):
        self.root = Path(root)
        self.folder = self.root / "docs"
        self.folder.mkdir(parents=True)
        self.store = sameas.open(store or self.root / "sameas.db")
        self.extractor = Marked(self.root / "calls.log")

    def write(self, **texts):
        """Each keyword is a Markdown file, and None removes it."""
        for name, text in texts.items():
            file = self.folder / f"{name}.md"
            file.unlink() if text is None else file.write_text(text)

    def ingest(self, options=None, **texts):
        self.write(**texts)
        defaults = {"extractor": self.extractor, "workers": 0, "allow_removals": True}
        return self.store.ingest(self.folder, **defaults | (options or {}))

    def export(self):
        return exported(self.store, self.root)

    def records(self, file):
        return [json.loads(line) for line in self.export()[f"{file}.jsonl"].splitlines()]

    def entities(self):
        """The set of spellings of each entity, by its name."""
        return {e["name"]: {e["name"], *e["aliases"]} for e in self.records("entities")}

    def ledger(self):
        file = Path(mkdtemp(dir=self.root), "ledger.jsonl")
        self.store.export_ledger(file)
        return file

    def rebuild(self, ledger=None, **options):
        """The export of a new store, given the ledger and the folder as it is now."""
        store = sameas.open(Path(mkdtemp(dir=self.root), "rebuilt.db"))
        if ledger:
            assert not store.import_ledger(ledger).conflicts
        store.ingest(self.folder, **{"extractor": Marked(), "workers": 0} | options)
        return exported(store, self.root)


def exported(store, scratch):
    folder = Path(mkdtemp(dir=scratch))
    store.export(folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def command(*arguments, cwd, env=None, input=None):
    """Run `sameas` as a user would."""
    done = subprocess.run(
        [sys.executable, "-m", "sameas", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=input,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
