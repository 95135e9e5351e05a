"""Choose the name matcher's thresholds by leaving one set out, and score each set by that choice.

    python -m benchmarks.thresholds [--fits FOLDER]

The choice is the best mean F1 on the other sets, among the settings that lose no more precision
there than the allowance, against the strictest setting.
"""

import argparse
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.labelled_sets import LabelledSet, Score, set_names
from benchmarks.matching import measure
from training.name_scorer.left_out import weights_without

CERTAINTY = "sameas.matching.names.certainty"
GRIDS = {
    "mentions": {
        f"{CERTAINTY}.SURE_IN_PROSE": (0.7, 0.6, 0.5),
        "sameas.extract.links.weighed.SURE": (0.8, 0.7),
    },
    "names": {f"{CERTAINTY}.SURE": (0.8, 0.75, 0.7), f"{CERTAINTY}.BEYOND_DOUBT": (0.85, 0.8)},
}
"""The strictest value of each comes first."""
ALLOWANCE = {"mentions": 0.003, "names": 0.005}

Setting = tuple[float, ...]


def scores_under(
    setting: Mapping[str, float], sets: Sequence[LabelledSet], fits: Path
) -> list[Score]:
    with ExitStack() as patches:
        for constant, value in setting.items():
            patches.enter_context(patch(constant, value))
        return [measure(data, (), weights_without(data.name, fits)).ours for data in sets]


def chosen(results: Mapping[Setting, list[Score]], left_out: int, allowance: float) -> Setting:
    means = {s: Score.mean(its[:left_out] + its[left_out + 1 :]) for s, its in results.items()}
    least = next(iter(means.values())).precision - allowance
    return max((s for s in means if means[s].precision >= least), key=lambda s: means[s].f1)


def _print(label: str, score: Score) -> None:
    print(f"{label}: F1 {score.f1:.4f}, precision {score.precision:.4f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.thresholds", description=__doc__)
    parser.add_argument("--fits", type=Path, help="keep the left-out fits here, and use any found")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for folder, grid in GRIDS.items():
            sets = [LabelledSet.read(name) for name in set_names() if name.startswith(folder)]
            results: dict[Setting, list[Score]] = {}
            for values in product(*grid.values()):
                setting = dict(zip(grid, values, strict=True))
                results[values] = scores_under(setting, sets, options.fits or Path(scratch))
                _print(f"{folder} at {values}", Score.mean(results[values]))
            choices = [chosen(results, at, ALLOWANCE[folder]) for at in range(len(sets))]
            held_out = [results[choice][at] for at, choice in enumerate(choices)]
            _print(f"{folder}, each by the others' choice {choices}", Score.mean(held_out))


if __name__ == "__main__":
    main()
