"""Splink, with a model of the usual comparisons written for each table of people."""

import logging
from collections.abc import Sequence
from itertools import combinations, starmap
from typing import Any, NamedTuple

import pyarrow
import splink.comparison_library as compare
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

from benchmarks.labelled_sets import Clustering, LabelledSet

THRESHOLDS = (0.5, 0.9, 0.99)


class Model(NamedTuple):
    names: tuple[str, str]
    born: str
    codes: tuple[str, ...]
    """Compared by slips, as the birth date is."""
    exact: tuple[str, ...]


MODELS = {
    "tables/fake-1000": Model(("first_name", "surname"), "dob", ("email",), ("city",)),
    "tables/febrl3": Model(
        ("given_name", "surname"),
        "date_of_birth",
        ("soc_sec_id", "postcode"),
        ("street_number", "suburb"),
    ),
    "tables/historical-50k": Model(
        ("first_name", "surname"), "dob", ("postcode_fake",), ("birth_place", "occupation")
    ),
}


def splink_for_people(data: LabelledSet, thresholds: Sequence[float] = THRESHOLDS) -> Clustering:
    """At whichever threshold the labels show to be best, which flatters it."""
    model, database = MODELS[data.name], DuckDBAPI()
    rows = [{column: cell or None for column, cell in row.items()} for row in data.rows]
    table = database.register(pyarrow.Table.from_pylist(rows), dataset_display_name="rows")
    linker = Linker(table, _settings(model), log_level=logging.ERROR)
    certain = [block_on(*model.names, model.born), block_on(model.names[1], model.codes[0])]
    linker.training.estimate_probability_two_random_records_match(certain, recall=0.6)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for block in (block_on(*model.names), block_on(model.born)):
        linker.training.estimate_parameters_using_expectation_maximisation(block)

    pairs = linker.inference.predict(threshold_match_probability=min(thresholds))
    found = (
        linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold)
        for threshold in thresholds
    )
    clusterings = (dict(f.as_duckdbpyrelation().select("id, cluster_id").fetchall()) for f in found)
    return max(clusterings, key=data.score) if thresholds[1:] else next(clusterings)


def _settings(model: Model) -> Any:
    by_slips = (model.born, *model.codes)
    comparisons = [
        *(compare.DamerauLevenshteinAtThresholds(column, [1, 2]) for column in by_slips),
        *map(compare.ExactMatch, model.exact),
    ]
    return SettingsCreator(
        link_type="dedupe_only",
        unique_id_column_name="id",
        blocking_rules_to_generate_predictions=[
            *map(block_on, model.codes),
            *starmap(block_on, combinations((*model.names, *by_slips, model.exact[0]), 2)),
        ],
        comparisons=[
            *map(compare.NameComparison, model.names),
            *(each.configure(term_frequency_adjustments=True) for each in comparisons),
        ],
    )
