"""Splink, set up as its manual advises, with one configuration for every set and no labels.

Splink is made for tables with several independent columns, and says that it does not suit a lone
column of names. So the name is also given as its rare words, its trigrams and its numbers.
"""

import logging
import re
from collections import Counter
from typing import Any
from zlib import crc32

import pyarrow
import splink.comparison_level_library as levels
import splink.comparison_library as comparisons
from anyascii import anyascii
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

from benchmarks.labelled_sets import Clustering, LabelledSet, Row

THRESHOLD = 0.95
"""The match probability at which Splink's tutorial clusters."""
_RARE = 10
"""A word is rare if at most this many names have it."""
_BITS = 2048
_STRUCTURE = ("id", "name", "type", "source", "doc", "start", "end")


def splink(data: LabelledSet, threads: int = 1) -> Clustering:
    """With one thread, its result is the same each time."""

    # Equal mentions are one unit, as a repeated name would swamp the training. Records are not.
    def unit(row: Row) -> str:
        if data.folder == "records":
            return row["id"]
        return f"{row['type']} {_cleaned(row['name']) or row['name']}"

    units = {unit(row): row for row in data.rows}
    columns = sorted({c for row in data.rows for c in row if row[c] and c not in _STRUCTURE})
    clusters = _cluster(_prepared(units, columns), columns, data.sources, threads)
    return {row["id"]: clusters[unit(row)] for row in data.rows}


def _cluster(
    rows: list[Row], columns: list[str], sources: list[str], threads: int
) -> dict[str, object]:
    linking = len(sources) > 1
    settings = SettingsCreator(
        link_type="link_only" if linking else "dedupe_only",
        blocking_rules_to_generate_predictions=[
            block_on("type", "name"),
            block_on("type", "rarest_words", arrays_to_explode=["rarest_words"]),
            block_on("type", "opening"),
        ],
        comparisons=[
            _text_comparison("name"),
            comparisons.ArrayIntersectAtSizes("rare_words", [2, 1]),
            comparisons.ExactMatch("digits"),
            *(_column_comparison(column, rows) for column in columns),
        ],
    )
    database = DuckDBAPI()
    database.duckdb_con.execute(f"SET threads = {threads}")
    table = pyarrow.Table.from_pylist(rows)
    parts = {s: table.filter([row["source"] == s for row in rows]) for s in sources}
    inputs = [
        database.register(part, dataset_display_name=source)
        for source, part in (parts if linking else {"rows": table}).items()
    ]
    linker = Linker(inputs, settings, log_level=logging.ERROR)
    _train(linker)

    pairs = linker.inference.predict(threshold_match_probability=THRESHOLD)
    if linking:  # What --unique-within tells sameas.
        found = linker.clustering.cluster_using_single_best_links(pairs, sources, THRESHOLD)
    else:
        found = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, THRESHOLD)
    return dict(found.as_duckdbpyrelation().select("unique_id, cluster_id").fetchall())


def _train(linker: Linker) -> None:
    alike = _overlap("l.name_grams", "r.name_grams")
    near_certain = f"l.type = r.type and l.rarest = r.rarest and {alike} >= 0.7"
    linker.training.estimate_probability_two_random_records_match([near_certain], recall=0.5)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for key in ("rarest", "opening"):
        linker.training.estimate_parameters_using_expectation_maximisation(
            block_on("type", key), estimate_without_term_frequencies=True
        )


def _text_comparison(column: str) -> Any:
    overlap = _overlap(f"{column}_grams_l", f"{column}_grams_r")
    return comparisons.CustomComparison(
        output_column_name=column,
        comparison_levels=[
            levels.NullLevel(column),
            levels.ExactMatchLevel(column, term_frequency_adjustments=True),
            *(
                levels.CustomLevel(f"{overlap} >= {least}")
                for least in (0.85, 0.7, 0.55, 0.4, 0.25)
            ),
            levels.ElseLevel(),
        ],
    )


def _column_comparison(column: str, rows: list[Row]) -> Any:
    if not any(isinstance(row[column], float) for row in rows):
        return _text_comparison(column)
    return comparisons.CustomComparison(
        output_column_name=column,
        comparison_levels=[
            levels.NullLevel(column),
            levels.ExactMatchLevel(column, term_frequency_adjustments=True),
            *(levels.PercentageDifferenceLevel(column, most) for most in (0.001, 0.02, 0.3)),
            levels.ElseLevel(),
        ],
    )


def _overlap(left: str, right: str) -> str:
    """The Jaccard similarity of two sets of trigrams, in SQL."""
    return f"bit_count({left}::BIT & {right}::BIT) / bit_count({left}::BIT | {right}::BIT)"


def _prepared(units: dict[str, Row], columns: list[str]) -> list[Row]:
    names = {id: _cleaned(row["name"]) for id, row in sorted(units.items())}
    counts = Counter(word for name in names.values() for word in set(name.split()))
    numeric = {c for c in columns if all(_is_number(row.get(c) or "0") for row in units.values())}
    prepared: list[Row] = []
    for id, name in names.items():
        row = units[id]
        shared = sorted({w for w in name.split() if counts[w] > 1}, key=lambda w: (counts[w], w))
        cells: Row = {
            "unique_id": id,
            "type": row["type"],
            "source": row.get("source", ""),
            "opening": name[:6] or None,
            "rarest": shared[0] if shared else None,
            "rarest_words": shared[:2],
            "rare_words": [word for word in shared if counts[word] <= _RARE] or None,
            "digits": " ".join(sorted(set(re.findall(r"\d+", name)))) or None,
        }
        for column in ("name", *columns):
            value = row.get(column) or ""
            if column in numeric:
                cells[column] = float(re.sub("[$,]", "", value)) if value else None
            else:
                cells[column] = _cleaned(value) or None
                cells[f"{column}_grams"] = _trigrams(_cleaned(value))
        prepared.append(cells)
    return prepared


def _cleaned(text: str) -> str:
    """Lower-case ASCII words. A hyphen or a dot inside one is dropped, as in a model number."""
    return " ".join(re.findall("[a-z0-9]+", re.sub(r"\b[-.']\b", "", anyascii(text).lower())))


def _trigrams(text: str) -> bytes:
    """Hashed to bits, which DuckDB compares ten times as fast as lists."""
    padded = [f" {word} " for word in text.split()]
    grams = (word[at : at + 3] for word in padded for at in range(len(word) - 2))
    return sum({1 << crc32(gram.encode()) % _BITS for gram in grams}).to_bytes(_BITS // 8)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\$?-?[\d,]*\.?\d+(?:[eE]-?\d+)?", text.strip()))
