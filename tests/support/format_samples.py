"""Sample files, texts and names for the tests of file formats."""

import random
from dataclasses import replace
from pathlib import Path

from bngui.model.evidence import Evidence
from bngui.model.query import Query
from tests.support.networks import generate_random_network

CASES_DIRECTORY = Path(__file__).parents[1] / "formats" / "cases"
DIALECTS_DIRECTORY = Path(__file__).parents[1] / "formats" / "dialects"


YED_GRAPHML = """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key for="node" id="d6" yfiles.type="nodegraphics"/>
<key attr.name="latent" attr.type="boolean" for="node" id="d1"><default>true</default></key>
<key for="edge" id="d10" yfiles.type="edgegraphics"/>
<graph edgedefault="directed" id="G">
<node id="n0"><data key="d6"><y:ShapeNode><y:Geometry height="30" width="30" x="0" y="0"/>
  <y:Fill color="#FFCC00"/><y:NodeLabel>a<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>
<node id="n1" yfiles.foldertype="group"><graph edgedefault="directed" id="n1:">
  <node id="n1::n0"><data key="d1">false</data><data key="d6"><y:ShapeNode>
  <y:Geometry height="30" width="90" x="-30" y="200"/><y:NodeLabel>b</y:NodeLabel>
  </y:ShapeNode></data></node></graph></node>
<edge id="e0" source="n0" target="n1::n0"><data key="d10"><y:PolyLineEdge>
  <y:Arrows source="none" target="standard"/></y:PolyLineEdge></data></edge>
</graph></graphml>"""
YED_GML = """Creator\t"yFiles"
Version\t"2.18"
graph
[
  directed 1
  node [ id 0 label "a" graphics [ x 15.0 y 15.0 fill "#FFCC00" ] ]
  node [ id 1 label "Group" isGroup 1 ]
  node [ id 2 label "b" graphics [ x 15.0 y 215.0 ] gid 1 ]
  edge [ source 0 target 2 graphics [ fill "#000000" targetArrow "standard" ] ]
]"""


SPECIAL_NAMES = [
    "a_b & 50% <b>",
    "node",
    "Table",
    "table",
    "1",
    "-1.5",
    "x y",
    'say "hi"',
    "a\\",
    "é",
    "e",
    "雨",
    "a,b",
    "a;b",
    "a|b",
    "[x]",
    "//",
    "/*",
    "%",
    "#0",
    "a-b",
    "A" * 40,
    "A" * 41,
    "(",
    "}",
    "graph",
    "a:b",
    "<!--",
    "10%",
    "a//b",
    "probability",
    "probability_of_rain",
    "{",
    "n0",
    "&amp;",
]


def generate_special_name_network(seed, free_text="", sizes=(1, 2, 3)):
    """Return a random network named from `SPECIAL_NAMES`, with `free_text` as labels and notes."""
    rng, net = random.Random(seed), generate_random_network(seed, sizes=sizes, zeros=0.2)
    net = net.with_nodes(
        replace(
            node,
            name=name,
            states=tuple(rng.sample(SPECIAL_NAMES, len(node.states))),
            label=f"{free_text}!" if free_text else "",
            notes=free_text,
        )
        for node, name in zip(net.network.nodes.values(), rng.sample(SPECIAL_NAMES, 5), strict=True)
    )
    net = net.with_positions(
        {node_id: complex(400 * node_id, 300 * (node_id * node_id % 5)) for node_id in range(5)}
    )
    network = replace(net.network, title=" ".join(free_text.split()), notes=free_text)
    return replace(net, network=network, query=Query((0,), (1,), (2,), evidence=Evidence({2: 0})))
