"""Node and edge attributes as GML and GraphML tools write them, keyed as in GML."""

from collections.abc import Sequence

from bngui.errors import FileError
from bngui.formats.network_builder import NetworkBuilder, NodeSpec, create_unsupported_model_error
from bngui.formats.syntax.edge_set import EdgeSet, get_edge_operator
from bngui.formats.syntax.record_tree import KeyValueRecord
from bngui.formatting import quote_text
from bngui.model.diagram import Point

_BOOLEANS = dict.fromkeys(("1", "1.0", "true", "yes"), True)
_BOOLEANS |= dict.fromkeys(("0", "0.0", "false", "no"), False)
_ARROW_OPERATORS = {"last": "->", "first": "<-", "both": "<->", "none": "--"}


def parse_boolean(text: str) -> bool | None:
    """Return the Boolean that `text` spells, or None if it spells none."""
    return _BOOLEANS.get(text.strip().lower())


def parse_latent_flag(key: str, value: str) -> bool | None:
    """Interpret `latent` or DoWhy's `observed`. Return None for any other attribute."""
    if key not in ("latent", "observed") or (flag := parse_boolean(value)) is None:
        return None
    return flag if key == "latent" else not flag


def read_graph(
    graph: KeyValueRecord,
    builder: NetworkBuilder,
    name_keys: Sequence[str],
    *,
    is_y_up: bool = False,
) -> None:
    """Add the nodes and edges of `graph` to `builder`, and list the unread attributes.

    Names come from the first attribute in `name_keys` that is present and unique on all nodes,
    or else from the ids. `is_y_up` is the orientation of the coordinates under `graphics`.
    """
    builder.title = graph.pop_value("label") or graph.pop_value("name")
    builder.notes = _pop_notes(graph)
    is_directed = parse_boolean(graph.pop_value("directed"))
    nodes = []
    group_ids = set()
    for node in graph.pop_children("node"):
        if parse_boolean(node.pop_value("isgroup")):
            group_ids.add(node.pop_value("id"))
            builder.record_skipped("groups")
        else:
            nodes.append(node)
    name_key = next((key for key in name_keys if _is_unique_attribute(nodes, key)), None)
    names_by_id: dict[str, str] = {}
    for node in nodes:
        if not (node_id := node.pop_value("id")):
            raise FileError("a node has no id", node.line_number)
        if node_id in names_by_id:
            raise FileError(f"two nodes have the id {quote_text(node_id)}", node.line_number)
        name = _normalize_name(node.pop_value(name_key) if name_key else node_id)
        names_by_id[node_id] = name
        _read_node_attributes(
            node, builder.add_node(NodeSpec(name, line_number=node.line_number)), is_y_up
        )
        builder.record_skipped(*node.iter_unread_keys())
    edges = EdgeSet(builder)
    for edge in graph.pop_children("edge"):
        builder.reserve_arcs(1)
        source, target = (
            _pop_endpoint(edge, key, names_by_id, group_ids) for key in ("source", "target")
        )
        edges.add_edge(source, _pop_operator(edge, is_directed), target, edge.line_number, {})
        builder.record_skipped(*(f"an edge's {key}" for key in edge.iter_unread_keys()))
    edges.assign_parents()
    builder.record_skipped(*graph.iter_unread_keys())


def _normalize_name(text: str) -> str:
    return " ".join(text.split())


def _is_unique_attribute(nodes: list[KeyValueRecord], key: str) -> bool:
    values = {_normalize_name(node.get_child(key).value) for node in nodes}
    return len(values - {""}) == len(nodes)


def _pop_notes(record: KeyValueRecord) -> str:
    notes = (*record.pop_children("comment"), *record.pop_children("description"))
    return "\n".join(note.value for note in notes if note.value)


def _read_node_attributes(node: KeyValueRecord, node_spec: NodeSpec, is_y_up: bool) -> None:
    node_spec.label = node.pop_value("displaylabel") or node.pop_value("label")
    node_spec.label = node_spec.label or node.pop_value("name")
    if node.get_child("name").value == node_spec.name:
        node.pop_value("name")
    node_spec.notes = _pop_notes(node)
    node_spec.position = _pop_position(node, is_y_up)
    for key in ("observed", "latent"):
        if (is_latent := parse_latent_flag(key, node.get_child(key).value)) is not None:
            node_spec.is_latent |= is_latent
            node.pop_value(key)


def _pop_position(node: KeyValueRecord, is_y_up: bool) -> Point | None:
    if (position := node.get_child("graphics").pop_point("x", "y")) is not None:
        return position.conjugate() if is_y_up else position
    for keys in (("x", "y"), ("pos",)):  # Gephi, igraph and networkx; their y axis points up.
        if (position := node.pop_point(*keys)) is not None:
            return position.conjugate()
    return None


def _pop_endpoint(
    edge: KeyValueRecord, key: str, names_by_id: dict[str, str], group_ids: set[str]
) -> str:
    node_id = edge.pop_value(key)
    if node_id not in names_by_id:
        reason = "is a group" if node_id in group_ids else "is not the id of a node"
        raise FileError(
            f"an edge has the {key} {quote_text(node_id)}, which {reason}", edge.line_number
        )
    return names_by_id[node_id]


def _pop_operator(edge: KeyValueRecord, is_graph_directed: bool | None) -> str:
    """Return the edge operator. Drawn arrowheads take precedence over declared direction."""
    graphics = edge.get_child("graphics")
    is_directed = parse_boolean(edge.pop_value("directed"))
    shapes = [graphics.pop_value(key).lower() for key in ("sourcearrow", "targetarrow")]
    if any("circle" in shape for shape in shapes):
        return "-".join("o" if "circle" in shape else "-" for shape in shapes)
    if any(shapes):
        has_source_arrowhead, has_target_arrowhead = (shape not in ("", "none") for shape in shapes)
        return get_edge_operator(
            has_source_arrowhead=has_source_arrowhead, has_target_arrowhead=has_target_arrowhead
        )
    if operator := _ARROW_OPERATORS.get(graphics.pop_value("arrow").lower()):
        return operator
    if is_directed is None and is_graph_directed is None:
        raise create_unsupported_model_error(
            "an undirected graph", "it is not declared as directed", edge.line_number
        )
    if is_directed is None:
        is_directed = is_graph_directed
    return "->" if is_directed else "--"
