"""Small graphs in other tools' formats."""

import json
from xml.sax.saxutils import escape, quoteattr

SEP = "<SEP>"


def write_graphml(path, nodes, edges=(), default="undirected"):
    """`nodes` maps ids to attributes, and an edge is (source, target, attributes)."""

    def data(domain, values):
        return "".join(
            f'<data key="{domain}-{k}">{escape(str(v))}</data>' for k, v in values.items()
        )

    used = {("node", k) for values in nodes.values() for k in values}
    used |= {("edge", k) for *_, values in edges for k in values}
    path.write_text(
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        + "".join(f'<key id="{d}-{k}" for="{d}" attr.name="{k}"/>' for d, k in sorted(used))
        + f'<graph edgedefault="{default}">'
        + "".join(f"<node id={quoteattr(id)}>{data('node', v)}</node>" for id, v in nodes.items())
        + "".join(
            f"<edge source={quoteattr(a)} target={quoteattr(b)}>{data('edge', v)}</edge>"
            for a, b, v in edges
        )
        + "</graph></graphml>"
    )
    return path


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def kv(folder, store):
    return json.loads((folder / f"kv_store_{store}.json").read_text())


def merged(report):
    return [{merge.name, *(d.name for d in merge.duplicates)} for merge in report.merges]
