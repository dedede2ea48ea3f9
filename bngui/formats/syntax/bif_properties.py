"""The free-form properties that BIF and XMLBIF attach to a node or to the network."""

import re
from collections.abc import Iterator
from urllib.parse import quote
from urllib.parse import unquote as percent_decode

from bngui.formats.network_builder import NetworkBuilder, NodeSpec
from bngui.formats.syntax.scanner import parse_point, strip_quotes
from bngui.model.node import Node
from bngui.model.state import DocumentState

_SETTING = re.compile(r"([^\s=:]*+)\s*+[=:]?\s*+(.*)", re.DOTALL)
_NOTES_KEYS = ("notes", "description", "comment", "detailed")


def parse_property(text: str) -> tuple[str, str]:
    """Return the lower-case key and the value of `key = value`; it or its value may be quoted."""
    text = text.strip()
    setting = _SETTING.fullmatch(
        strip_quotes(text) if text[:1] == '"' and text.count('"') == 2 else text
    )
    assert setting
    return strip_quotes(setting[1]).lower() or "(unnamed)", strip_quotes(setting[2])


def apply_property(
    builder: NetworkBuilder, node_spec: NodeSpec | None, key: str, value: str
) -> None:
    """Apply a property to `node_spec`, or to the network if `node_spec` is None."""
    if node_spec and key == "description" and value == node_spec.name:
        return  # pyAgrum writes the name as the default description.
    if key.startswith("bngui_"):
        key, value = key.removeprefix("bngui_"), percent_decode(value)
    if not node_spec and key in _NOTES_KEYS:
        builder.notes = "\n".join(filter(None, (builder.notes, value)))
    elif not node_spec and key == "title":
        builder.set_title(value, builder.title)
    elif node_spec and key in _NOTES_KEYS:
        node_spec.notes = "\n".join(filter(None, (node_spec.notes, value)))
    elif node_spec and key == "label" and not node_spec.label:
        node_spec.label = value
    elif node_spec and key == "observed" and value and not node_spec.observed_state_name:
        node_spec.observed_state_name = value
    elif (
        node_spec
        and key == "position"
        and node_spec.position is None
        and parse_point(value) is not None
    ):
        node_spec.position = parse_point(value)
    elif value != "None" and key not in ("software", "fast"):  # Defaults of pgmpy and pyAgrum.
        builder.record_skipped(key)


def format_network_properties(document_state: DocumentState) -> Iterator[str]:
    """Yield the properties for the title and the notes of the network."""
    return _format_text_properties(
        title=document_state.network.title, notes=document_state.network.notes
    )


def format_node_properties(document_state: DocumentState, node: Node) -> Iterator[str]:
    """Yield the properties for the position, label, notes and observed state of `node`."""
    if (position := document_state.diagram.positions.get(node.id)) is not None:
        yield f"position = ({position.real:.0f}, {position.imag:.0f})"
    yield from _format_text_properties(label=node.label, notes=node.notes)
    if node.id in document_state.query.evidence.state_indices:
        yield f'observed = "{node.states[document_state.query.evidence.state_indices[node.id]]}"'


def _format_text_properties(**texts: str) -> Iterator[str]:
    """Percent-encode `texts` under `bngui_` keys: other readers fail on BIF syntax."""
    for key, text in texts.items():
        encoded_text = quote(text, safe=" ")
        encoded_text = encoded_text.replace("variable", "%76ariable").replace("probab", "%70robab")
        if encoded_text:
            yield f'bngui_{key} = "{encoded_text}"'
