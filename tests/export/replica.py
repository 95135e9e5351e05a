"""A consumer of the change feed, and the rows of an export as the feed has them."""

import json

import msgspec

_SHIFTING = {"start", "end", "number", "length", "degree", "component", "community", "centrality"}


def lines_of(feed):
    return json.loads(msgspec.json.encode(feed.changes))


def replayed(rows, lines):
    """The rows, by kind and id, after the lines."""
    rows = dict(rows)
    for line in lines:
        key = line["kind"], line["id"]
        if line["op"] == "delete":
            assert set(line) == {"kind", "op", "id", "version", "cursor"}
            rows.pop(key, None)
        else:
            rows[key] = {
                k: v for k, v in line.items() if k not in ("kind", "op", "version", "cursor")
            }
    return rows


def rows_of(export):
    def table(name):
        lines = export.get(f"{name}.jsonl", b"").splitlines()
        return [json.loads(line) for line in lines]

    def steady(row):
        return {field: value for field, value in row.items() if field not in _SHIFTING}

    documents = {row.pop("id"): row for row in table("documents")}
    vectors = {point["id"]: {"vector": point["vector"]} for point in table("vectors")}
    rows = {("entity", row["id"]): steady(row) for row in table("entities")}
    for row in table("edges"):
        rows["edge", row["id"]] = row | {"evidence": list(map(steady, row["evidence"]))}
    for row in table("passages"):
        added = documents[row["document"]] | vectors.get(row["id"], {})
        rows["passage", row["id"]] = added | steady(row)
    return rows
