"""Print an entity and all its edges for Graphviz.

python examples/draw.py "Dive Planner" | dot -Tpng > graph.png
"""

import json
import sys
from collections import defaultdict

import sameas


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


entity = sameas.open().show(sys.argv[1])
names: dict[str, str] = {}
types: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
for edge in entity.relations:
    names |= {edge.source.id: edge.source.name, edge.target.id: edge.target.name}
    types[edge.source.id, edge.target.id].append(edge.type)
spellings = "\n".join([entity.name, "", "also written", *entity.aliases])

print("""digraph {
graph [rankdir=LR, nodesep=0.12, ranksep=0.7, pad=0.15]
node [shape=box, style="rounded,filled", fillcolor="#f6f5f1", color="#c9c7c0", height=0.3]
node [fontname=sans, fontsize=12]
edge [fontname=sans, fontsize=9, fontcolor="#0b7a69", color="#8a8f94", arrowsize=0.7]""")
for id, name in names.items():
    print(f"{id} [label={quoted(name)}]")
label = quoted(spellings if entity.aliases else entity.name)
print(f'{entity.id} [label={label}, fillcolor="#dff1ec", color="#0b7a69", margin=0.2]')
for (source, target), its in types.items():
    print(f"{source} -> {target} [label={quoted(', '.join(its))}]")
print("}")
