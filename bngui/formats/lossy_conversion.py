"""Conversion of a document state to what a format can represent, with a list of the losses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from bngui.errors import FileError
from bngui.formats.annotation_conversion import convert_annotations, unroll_annotations
from bngui.formats.conversion_loss import ConversionLoss, create_omission, format_node_names
from bngui.formats.cpt_conversion import convert_cpts, pad_single_states
from bngui.formats.identifiers import TEXT_RULES, sanitize_names
from bngui.formats.registry import NATIVE_FORMAT, FileFormat, FormatCapability
from bngui.formatting import format_count, format_list, quote_text
from bngui.layout.geometry import Rect
from bngui.layout.node_placement import assign_missing_positions
from bngui.layout.node_sizes import estimate_node_sizes
from bngui.layout.plate_instances import build_ground_diagram
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.evidence import Evidence
from bngui.model.node import DEFAULT_STATES, Node
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.model.unrolling import find_unsupported_arc


def convert_for_format(
    document_state: DocumentState, file_format: FileFormat
) -> tuple[DocumentState, list[ConversionLoss]]:
    """Return a document state that the writer of `file_format` accepts, and the losses."""
    if file_format is NATIVE_FORMAT:
        return document_state, []
    document_state, losses = _convert_to_ground_network(document_state, file_format)
    losses += _iter_omitted_features(document_state, file_format)
    for convert in (
        pad_single_states,
        convert_cpts,
        _convert_names,
        _convert_texts,
        convert_annotations,
        _convert_positions,
    ):
        document_state = convert(document_state, file_format, losses)
    query = document_state.query
    observed_values = {
        node_id: value
        for node_id, value in query.evidence.assignments.items()
        if node_id in query.observed and node_id not in query.intervened
    }
    observed_ids = tuple(node_id for node_id in query.observed if node_id not in query.intervened)
    query = Query(
        query.x,
        query.y,
        observed_ids,
        evidence=Evidence(observed_values, query.evidence.likelihoods),
    )
    return replace(document_state, query=query), losses


def _convert_to_ground_network(
    document_state: DocumentState, file_format: FileFormat
) -> tuple[DocumentState, list[ConversionLoss]]:
    """Unroll plates, remove fixed parameters, and leave only discrete or only Gaussian nodes."""
    network = document_state.network
    ground_network = network.ground_network
    ground_nodes = ground_network.nodes.values()
    losses: list[ConversionLoss] = []
    if network.plates:
        losses.append(
            create_omission(f"Plates: unrolled into {format_count(len(ground_nodes), 'node')}.")
        )
    fixed_nodes = [node for node in network.nodes.values() if node.is_fixed]
    if fixed_nodes and FormatCapability.GAUSSIAN_NODES in file_format.capabilities:
        losses.append(
            create_omission(
                f"Fixed parameters: worked into the coefficients, for "
                f"{format_node_names(fixed_nodes)}."
            )
        )
    elif fixed_nodes:
        needs_confirmation = any(node.cpd != FixedParameter() for node in fixed_nodes)
        losses.append(
            create_omission(
                f"Fixed parameters: left out, for {format_node_names(fixed_nodes)}.",
                needs_confirmation,
            )
        )
    if FormatCapability.GAUSSIAN_NODES in file_format.capabilities:
        for node in ground_nodes:
            if not node.is_gaussian or node.error_message:
                error_message = node.error_message or f"{node.name} is discrete"
                raise FileError(
                    f"{file_format.name} holds only finished Gaussian nodes. {error_message}"
                )
    if ground_network is network:
        return document_state, losses
    diagram = replace(
        build_ground_diagram(document_state),
        focused_ids=document_state.diagram.focused_ids,
        annotations=unroll_annotations(document_state.diagram.annotations, ground_network),
    )
    query = document_state.query
    if FormatCapability.GAUSSIAN_NODES not in file_format.capabilities:
        if gaussian_nodes := [node for node in network.nodes.values() if node.is_gaussian]:
            needs_confirmation = any(node.cpd != GaussianExpressions() for node in gaussian_nodes)
            message_template = "Gaussian nodes: written as discrete ones without numbers, for {}."
            losses.append(
                create_omission(
                    message_template.format(format_node_names(gaussian_nodes)), needs_confirmation
                )
            )
        nodes_with_cpts = (node for node in network.nodes.values() if not node.cpd.is_empty)
        if unsupported_nodes := [
            node for node in nodes_with_cpts if find_unsupported_arc(network, node)
        ]:
            node_names = format_node_names(unsupported_nodes)
            message = f"Tables below a plate or a Gaussian node: left out, for {node_names}."
            losses.append(create_omission(message, needs_confirmation=True))
        ground_network = ground_network.with_nodes(
            replace(node, states=DEFAULT_STATES, cpd=TabularCpd())
            for node in ground_nodes
            if node.is_gaussian
        )
    if (
        query.evidence.continuous_values
        or query.evidence.inactive_observations
        or (query.observations and FormatCapability.FINDINGS not in file_format.capabilities)
    ):
        message = "The observed values of Gaussian nodes or copies: left out."
        losses.append(create_omission(message, needs_confirmation=True))
    evidence = Evidence(query.evidence.state_indices, query.evidence.likelihoods)
    ground_state = replace(
        document_state,
        network=replace(ground_network, instance_ids_by_name={}),
        diagram=diagram,
        query=replace(query, evidence=evidence),
    )
    return ground_state, losses


def _iter_omitted_features(
    document_state: DocumentState, file_format: FileFormat
) -> Iterator[ConversionLoss]:
    """Yield a loss for each feature in use that `file_format` has no capability for."""
    network, diagram, query = document_state.network, document_state.diagram, document_state.query
    nodes = network.nodes.values()
    observed_ids = set(query.observed) - query.intervened
    texts = [network.title, network.notes, *(node.label + node.notes for node in nodes)]

    def get_default_state_names(node: Node) -> tuple[str, ...]:
        """Return the state names that `node` is read with from a format that stores none."""
        return (
            tuple(map(str, range(len(node.states))))
            if FormatCapability.CPTS in file_format.capabilities
            else DEFAULT_STATES
        )

    content_features = (
        (
            FormatCapability.STATE_NAMES,
            any(
                node.states != get_default_state_names(node) and not node.is_gaussian
                for node in nodes
            ),
            "The names of states",
        ),
        (FormatCapability.LABELS, any(node.label for node in nodes), "Labels"),
        (FormatCapability.NOTES, network.notes or any(node.notes for node in nodes), "Notes"),
        (FormatCapability.TITLE, network.title, "The title"),
        (
            FormatCapability.LATENT_NODES,
            any(node.is_latent for node in nodes),
            "Which nodes are latent",
        ),
        (FormatCapability.POSITIONS, diagram.positions, "Positions"),
        (FormatCapability.LIKELIHOODS, query.evidence.likelihoods, "Likelihoods"),
        (
            None,
            document_state.analysis_settings.saved_queries
            or document_state.analysis_settings.premises,
            "Pinned and typed statements",
        ),
    )
    view_features = (
        (
            FormatCapability.DOUBLE_QUOTES,
            FormatCapability.LABELS in file_format.capabilities
            and any('"' in text for text in texts),
            "Straight double quotes, which become curly",
        ),
        (
            FormatCapability.SINGLE_CONTROL_POINT,
            diagram.bent_arcs,
            "The bends of arrows",
        ),
        (
            None,
            FormatCapability.SINGLE_CONTROL_POINT in file_format.capabilities
            and any(len(diagram.control_points_by_arc[arc]) > 1 for arc in diagram.bent_arcs),
            "Bends with several turns",
        ),
        (None, diagram.has_any_monitor, "Which nodes show bars"),
        (None, diagram.focused_ids, "Which nodes are in focus"),
        (
            FormatCapability.QUERY_ROLES,
            query.x or query.y or observed_ids - query.evidence.assignments.keys(),
            "The question",
        ),
        (
            FormatCapability.FINDINGS,
            observed_ids & query.evidence.assignments.keys(),
            "Observed values",
        ),
        (None, query.intervened, "Interventions"),
    )
    for features, omits_user_content in ((content_features, True), (view_features, False)):
        for capability, is_present, text in features:
            if is_present and (capability is None or capability not in file_format.capabilities):
                yield ConversionLoss(f"{text}: left out.", omits_user_content=omits_user_content)
    if document_state.lesson:
        yield create_omission("The lesson: left out.", needs_confirmation=True)
    if document_state.analysis_settings.reference_distribution:
        yield create_omission("The held distribution: left out.", needs_confirmation=True)


def _convert_names(
    document_state: DocumentState, file_format: FileFormat, losses: list[ConversionLoss]
) -> DocumentState:
    """Sanitize node and state names. A renamed node without a label gets its old name as label."""
    sanitize_state_names = lru_cache(maxsize=None)(
        lambda original_names: tuple(
            sanitize_names(original_names, file_format.state_name_rule, are_node_names=False)
        )
    )
    node_names = sanitize_names(
        document_state.names, file_format.node_name_rule, are_node_names=True
    )
    node_name_changes: list[str] = []
    state_name_changes: list[str] = []
    changed_nodes: list[Node] = []
    for node, name in zip(document_state.network.nodes.values(), node_names, strict=True):
        state_names = (
            sanitize_state_names(node.states)
            if FormatCapability.STATE_NAMES in file_format.capabilities
            else node.states
        )
        label = node.label
        if name != node.name:
            node_name_changes.append(f"{node.name} becomes {name}")
            label = label or node.name
        state_name_changes += [
            f"{old} becomes {new}"
            for old, new in zip(node.states, state_names, strict=True)
            if old != new
        ]
        if name != node.name or state_names != node.states:
            changed_nodes.append(replace(node, name=name, states=state_names, label=label))
    for kind, changes in (("nodes", node_name_changes), ("states", state_name_changes)):
        if changes:
            losses.append(
                ConversionLoss(f"The names of {kind}: {format_list(dict.fromkeys(changes), 3)}.")
            )
    return document_state.with_nodes(changed_nodes)


def _convert_texts(
    document_state: DocumentState, file_format: FileFormat, losses: list[ConversionLoss]
) -> DocumentState:
    """Normalize line ends in the title, labels and notes, and apply `file_format.text_rule`."""
    changes = []

    def convert_text(text: str, capability: FormatCapability) -> str:
        if not text or capability not in file_format.capabilities:
            return text
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if (converted := TEXT_RULES[file_format.text_rule](text)) != text:
            changes.append(f"{quote_text(text)} becomes {quote_text(converted)}")
        return converted

    network = document_state.network
    title = convert_text(network.title, FormatCapability.TITLE)
    notes = convert_text(network.notes, FormatCapability.NOTES)
    document_state = replace(document_state, network=replace(network, title=title, notes=notes))
    changed_nodes = []
    for node in network.nodes.values():
        label = convert_text(node.label, FormatCapability.LABELS)
        notes = convert_text(node.notes, FormatCapability.NOTES)
        if (label, notes) != (node.label, node.notes):
            changed_nodes.append(replace(node, label=label, notes=notes))
    document_state = document_state.with_nodes(changed_nodes)
    if changes:
        losses.append(
            ConversionLoss(f"Text that other tools would misread: {format_list(changes, 3)}.")
        )
    return document_state


def _convert_positions(
    document_state: DocumentState, file_format: FileFormat, _losses: list[ConversionLoss]
) -> DocumentState:
    """Assign required positions, and translate all to the positive coordinates other tools need."""
    if file_format.needs_positions:
        document_state = assign_missing_positions(
            document_state, estimate_node_sizes(document_state.network)
        )
    if not (positions := document_state.diagram.positions):
        return document_state
    annotations = document_state.diagram.annotations
    text_box_positions = (text_box.position for text_box in annotations.text_boxes.values())
    rect = Rect.from_points([*positions.values(), *text_box_positions])
    origin = complex(rect.left - 140, rect.top - 60)
    diagram = document_state.diagram.map_positions(lambda position: position - origin)
    return replace(document_state, diagram=diagram)
