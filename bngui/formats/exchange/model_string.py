"""bnlearn's model strings: `[A][B|A][C|A:B]`."""

import re
from collections.abc import Iterator

from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formats.syntax.scanner import Scanner
from bngui.model.state import DocumentState

# R wraps a long model string over several lines, and scripts concatenate it from quoted parts.
_NODE = re.compile(r"""[\s"',]*+\[([^\[\]|]*+)(?:\|([^\[\]|]*+))?\]""")
_SUMMARY = re.compile(r"\s*+nodes:[^\[\]]*+")  # appended by R's print()
_END = re.compile(r"""[\s"');]*+\Z""")


def read_network(text: str, builder: NetworkBuilder) -> None:
    """Parse the model string `text` into `builder`."""
    scanner = Scanner(text, r"^[ \t]*+#[^\n]*+")
    for node_match in scanner.iter_matches(_NODE):
        name, *parent_names = (
            " ".join(raw_name.split())
            for raw_name in (node_match[1], *(node_match[2].split(":") if node_match[2] else ()))
        )
        builder.define_cpd(
            builder.add_node(NodeSpec(name, line_number=scanner.get_line_number())).name,
            parent_names,
            scanner.get_line_number(),
        )
    if scanner.match_pattern(_SUMMARY):
        builder.record_skipped("the summary under the model string")
    scanner.require_pattern(_END, "a node, as [child|parent:parent]")


def write_network(document_state: DocumentState) -> Iterator[str]:
    """Yield the model string for `document_state`."""
    network = document_state.network
    nodes = (network.nodes[node_id] for node_id in network.dag.topological_order)
    terms = []
    for node in nodes:
        condition_text = f"|{':'.join(network.get_names(node.parents))}" if node.parents else ""
        terms.append(f"[{node.name}{condition_text}]")
    yield "".join(terms)
