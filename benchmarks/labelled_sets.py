"""The labelled sets of mentions, names and records, and the script that scores a clustering."""

import json
import os
import runpy
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

SHARED = Path(os.environ.get("SAMEAS_SHARED", Path(__file__).parents[2] / "shared"))
FOLDERS = ("mentions", "names", "records", "tables")

Row = dict[str, Any]
Clustering = Mapping[str, object]
"""A cluster for each row's id."""


class Score(NamedTuple):
    f1: float
    precision: float
    recall: float

    @staticmethod
    def mean(scores: Iterable["Score"]) -> "Score":
        return Score(*map(fmean, zip(*scores, strict=True)))


class LabelledSet(NamedTuple):
    """Its fields are what a resolver may see."""

    name: str
    rows: list[Row]
    texts: dict[str, str]

    @staticmethod
    def read(name: str) -> "LabelledSet":
        folder = SHARED / "data" / name
        rows = _lines(folder / "records.jsonl") or _lines(folder / "mentions.jsonl")
        texts = {row["id"]: row["text"] for row in _lines(folder / "documents.jsonl")}
        return LabelledSet(name, rows, texts)

    @property
    def folder(self) -> str:
        return self.name.partition("/")[0]

    @property
    def sources(self) -> list[str]:
        return sorted({row["source"] for row in self.rows if "source" in row})

    def labels(self) -> dict[str, str]:
        return {
            row["id"]: row["entity"] for row in _lines(SHARED / "data" / self.name / "gold.jsonl")
        }

    def score(self, clustering: Clustering) -> Score:
        found = _scorer()["score"](SHARED / "data" / self.name, clustering)
        return Score(found.f1, found.precision, found.recall)


def options_for(data: LabelledSet) -> dict[str, Any]:
    """What `resolve` is told about a set."""
    return {
        "documents": data.texts or None,
        "unique_within": "source" if len(data.sources) > 1 else None,
    }


def set_names() -> list[str]:
    labels = (file for folder in FOLDERS for file in SHARED.glob(f"data/{folder}/*/gold.jsonl"))
    return sorted("/".join(file.parts[-3:-1]) for file in labels)


def _lines(file: Path) -> list[Row]:
    return [*map(json.loads, file.read_bytes().splitlines())] if file.exists() else []


@cache
def _scorer() -> dict[str, Any]:
    return runpy.run_path(str(SHARED / "score.py"))
