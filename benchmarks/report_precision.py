"""Compare the precision that `resolve --report` estimates for each table with the true one.

python -m benchmarks.report_precision
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import sameas
from benchmarks.labelled_sets import LabelledSet, options_for, set_names


def main() -> None:
    print("| Table | Estimated | True |\n| --- | ---: | ---: |")
    names = [name for name in set_names() if name.startswith(("records/", "tables/"))]
    for data in map(LabelledSet.read, names):
        with TemporaryDirectory() as scratch:
            report = Path(scratch, "report.html")
            rows = sameas.resolve(data.rows, report=report, **options_for(data))
            (shown,) = re.findall(r"Estimated precision<dd>([\d.]+)%", report.read_text())
        true = data.score({row["id"]: row["entity_id"] or row["id"] for row in rows}).precision
        print(f"| {data.name} | {float(shown) / 100:.3f} | {true:.3f} |", flush=True)


if __name__ == "__main__":
    main()
