"""Choose the record model's settings on all tables but one, and measure the choice on that one.

    python -m benchmarks.record_settings

Each candidate changes one constant. The shape of the model was designed with all these tables in
view, which no such figure can undo.
"""

from contextlib import nullcontext
from statistics import mean
from unittest.mock import patch

from benchmarks.labelled_sets import LabelledSet, set_names
from benchmarks.matching import measure

CHANGES = {
    "long_names._USUAL_BACKGROUND": (0.2, 0.34),
    "long_names._BACKGROUND_COUNTS": (0.6, 0.9),
    "rivals._USUALLY_TAKEN": (0.3, 0.5),
    "weights._PRIOR_PAIRS": (10, 100),
    "fitting._FEWEST_RELATIVES": (0.1, 0.4),
    "model._MOST_FOR_WHAT_IS_SHARED": (1.0, 2.0),
}
SHIPPED = "as shipped"


def main() -> None:
    sets = [LabelledSet.read(n) for n in set_names() if n.startswith(("records/", "tables/"))]
    candidates = {SHIPPED: nullcontext()} | {
        f"{name} = {value}": patch(f"sameas.matching.records.{name}", value)
        for name, values in CHANGES.items()
        for value in values
    }
    f1: dict[str, dict[str, float]] = {}
    for label, change in candidates.items():
        with change:
            f1[label] = {data.name: measure(data, ()).ours.f1 for data in sets}
        print(label, *(f"{score:.4f}" for score in f1[label].values()), flush=True)

    print("\n| Left out | Chosen on the others | F1 | As shipped |\n| --- | --- | ---: | ---: |")
    for data in sets:
        best = max(f1, key=lambda c: mean(s for name, s in f1[c].items() if name != data.name))
        print(
            f"| {data.name} | {best} | {f1[best][data.name]:.4f} | {f1[SHIPPED][data.name]:.4f} |"
        )


if __name__ == "__main__":
    main()
