"""Validation of what a reader has parsed, and construction of the document state from it."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bngui.edits.annotations import with_annotations
from bngui.errors import EditError, Error, FileError, LimitError
from bngui.formats.annotation_collector import AnnotationCollector
from bngui.formats.imported_positions import position_imported_items
from bngui.formats.normalization import RowChanges, describe_changes, normalize_rows
from bngui.formatting import format_count, format_list, quote_text
from bngui.model.arrays import Array
from bngui.model.cpds.discrete import MAX_CELL_VALUE, MAX_CPT_CELLS, DiscreteCpd, check_cpt_size
from bngui.model.cpds.fixed_parameter import FixedParameter
from bngui.model.cpds.linear_gaussian import GaussianExpressions
from bngui.model.cpds.noisy_max import NoisyMaxCpd
from bngui.model.cpds.tabular import TabularCpd
from bngui.model.diagram import MAX_COORDINATE, ControlPoints, Diagram, Point
from bngui.model.evidence import Evidence
from bngui.model.names import MAX_NAME_LENGTH
from bngui.model.network import Network
from bngui.model.node import DEFAULT_STATES, Node
from bngui.model.plated_graph import MAX_ARCS, MAX_NODES
from bngui.model.plates import Plate, count_instances
from bngui.model.query import Query, Role
from bngui.model.state import DocumentState

MAX_TOTAL_CELLS = 100_000_000
MAX_TOTAL_STATES = 2_000_000
# An empty cell, as Netica and R write it. NumPy parses the spellings of NaN itself.
MISSING_VALUE_TOKENS = frozenset(("*", "@undef", "@imposs", "@error", "na"))
_PLACEHOLDER_TITLES = ("", "unknown", "unnamed")
_MAX_LISTED_SKIPPED = 30


@dataclass
class NodeSpec:
    """A node as a file specifies it, before validation."""

    name: str
    states: Sequence[str] = DEFAULT_STATES
    parents: Sequence[str] = ()
    values: Array | None = None  # The rows of a `TabularCpd`, by default.
    # If set, the state indices by ascending severity; `values` has the rows of a `NoisyMaxCpd`.
    state_order: Sequence[int] | None = None
    label: str = ""
    notes: str = ""
    is_latent: bool = False
    position: Point | None = None
    control_points_by_parent: Mapping[str, ControlPoints] = field(default_factory=dict)
    role: Role | None = None
    observed_state_name: str = ""
    likelihood: Sequence[float] = ()
    continuous_cpd: GaussianExpressions | FixedParameter | None = None
    plate_id: int | None = None
    has_untied_parameters: bool = False  # If true, `values` has consecutive rows for each instance.
    line_number: int | None = None
    has_weights: bool = False  # If true, the rows of `values` may have any positive sum

    def create_error(self, message: str) -> FileError:
        """Return a `FileError` with `message` at the line of this node."""
        return FileError(message, self.line_number)


def create_unsupported_model_error(
    model_kind: str, reason: str, line_number: int | None
) -> FileError:
    """Return the error for a file that, for `reason`, describes a model of `model_kind`."""
    return FileError(
        f"{reason}, so this is {model_kind}, not a Bayesian network that bngui reads", line_number
    )


def parse_finite_numbers(tokens: Sequence[str] | Sequence[Sequence[str]]) -> Array | None:
    """Return `tokens` as an array of the same shape, or None unless all are finite numbers."""
    try:
        values = np.array(tokens, dtype=np.float64)
    except ValueError:
        return None
    return values if np.count_nonzero(np.isfinite(values)) == values.size else None


def parse_probabilities(tokens: Sequence[str]) -> Array | None:
    """Return the values of `tokens` with NaN for an empty cell, or None if one is not a number."""
    try:
        values = np.array(tokens, dtype=np.float64)
    except ValueError:
        try:
            values = np.array(
                ["nan" if token.lower() in MISSING_VALUE_TOKENS else token for token in tokens],
                dtype=np.float64,
            )
        except ValueError:
            return None
    return None if np.count_nonzero(np.isinf(values)) else values


def parse_cpt_values(
    node_spec: NodeSpec, tokens: Sequence[str], expected_count: int, line_number: int | None
) -> Array:
    """Parse `tokens` as exactly `expected_count` CPT cells of `node_spec`, or raise `FileError`."""
    if (values := parse_probabilities(tokens)) is None:
        invalid_token = next(token for token in tokens if parse_probabilities([token]) is None)
        message = f"holds {quote_text(invalid_token)}, which is not a probability"
    elif len(tokens) != expected_count:
        message = (
            f"has {format_count(len(tokens), 'number')} here, where it needs {expected_count:,}"
        )
    else:
        return values
    raise FileError(f"the table of {node_spec.name} {message}", line_number)


class NetworkBuilder:
    """Collects the `NodeSpec` objects of one file, enforces size limits, and builds the network."""

    def __init__(self, parents_reversed: bool | None = None) -> None:
        # The parent order that the user chose for a file in which it is ambiguous.
        self.parents_reversed = parents_reversed
        self.node_specs: dict[str, NodeSpec] = {}
        self.plates: dict[int, Plate] = {}
        self.title = self.notes = ""
        self.skipped: dict[str, None] = {}  # An ordered set; see `record_skipped`.
        self.remarks: list[str] = []
        self.annotations = AnnotationCollector(self.record_skipped)
        self._names_with_cpds: set[str] = set()
        self._cell_count = self._state_count = self._arc_count = 0

    def record_skipped(self, *descriptions: str) -> None:
        """Add `descriptions` to the list of file content that is not imported."""
        self.skipped |= dict.fromkeys(descriptions)

    def set_title(self, title: str, network_id: str) -> None:
        """Use `network_id` if `title` is empty; otherwise list an id that differs as skipped."""
        self.title = network_id if title.lower() in _PLACEHOLDER_TITLES else title
        if network_id != self.title and network_id.lower() not in _PLACEHOLDER_TITLES:
            self.record_skipped(f"the network id {quote_text(network_id)}")

    def add_node(self, node_spec: NodeSpec) -> NodeSpec:
        """Validate the name and the states of `node_spec`, register it, and return it."""
        self.reserve_states(len(node_spec.states))
        if len(self.node_specs) == MAX_NODES:
            raise LimitError(f"it has more than the limit of {MAX_NODES:,} nodes")
        if not all(
            0 < len(name) <= MAX_NAME_LENGTH for name in (node_spec.name, *node_spec.states)
        ):
            raise node_spec.create_error(
                f"the node {quote_text(node_spec.name)} or one of its states has a name that is "
                f"empty or longer than {MAX_NAME_LENGTH:,} characters"
            )
        if node_spec.name in self.node_specs:
            raise node_spec.create_error(f"there are two nodes named {quote_text(node_spec.name)}")
        if not (node_spec.states or node_spec.continuous_cpd):
            raise node_spec.create_error(f"{node_spec.name} has no states")
        if duplicate_name := _find_duplicate_name(node_spec.states):
            raise node_spec.create_error(
                f"{node_spec.name} has two states named {quote_text(duplicate_name)}"
            )
        self.node_specs[node_spec.name] = node_spec
        return node_spec

    def reserve_states(self, state_count: int) -> None:
        """Add `state_count` to the total, and raise `LimitError` above `MAX_TOTAL_STATES`."""
        self._state_count += state_count
        if self._state_count > MAX_TOTAL_STATES:
            raise LimitError(f"it has more than the limit of {MAX_TOTAL_STATES:,} states")

    def reserve_arcs(self, arc_count: int) -> None:
        """Add `arc_count` to the total, and raise `LimitError` above `MAX_ARCS`."""
        self._arc_count += arc_count
        if self._arc_count > MAX_ARCS:
            raise LimitError(f"it has more than the limit of {MAX_ARCS:,} arcs")

    def create_numbered_states(self, state_count: int) -> list[str]:
        """Return the state names "0", "1", ... for a format that stores only `state_count`."""
        # Check the limit before allocating. `add_node` reserves the states permanently.
        self.reserve_states(state_count)
        self.reserve_states(-state_count)
        return list(map(str, range(state_count)))

    def define_cpd(self, name: str, parents: Sequence[str], line_number: int | None) -> NodeSpec:
        """Set the `parents` of node `name` and return its spec, whose errors cite `line_number`."""
        if name not in self.node_specs:
            raise FileError(
                f"there is a table for {quote_text(name)}, which is not declared", line_number
            )
        if name in self._names_with_cpds:
            raise FileError(f"{name} has two tables", line_number)
        self._names_with_cpds.add(name)
        self.reserve_arcs(len(parents))
        node_spec = self.node_specs[name]
        node_spec.parents = parents
        node_spec.line_number = line_number
        return node_spec

    def get_parent_specs(self, node_spec: NodeSpec) -> list[NodeSpec]:
        """Return the specs of the parents of `node_spec`, which must be declared and distinct."""
        if duplicate_name := _find_duplicate_name(node_spec.parents):
            raise node_spec.create_error(
                f"{node_spec.name} has the parent {quote_text(duplicate_name)} twice"
            )
        for name in node_spec.parents:
            if name not in self.node_specs:
                raise node_spec.create_error(
                    f"{quote_text(name)}, a parent of {node_spec.name}, is not declared"
                )
        return [self.node_specs[name] for name in node_spec.parents]

    def reserve_cpt(self, node_spec: NodeSpec) -> tuple[int, int]:
        """Count the CPT of `node_spec` against the cell limits, and return its shape.

        Call this once for each node, before allocating the array.
        """
        parent_sizes = [len(parent.states) or 1 for parent in self.get_parent_specs(node_spec)]
        row_count = (
            math.prod(parent_sizes)
            if node_spec.state_order is None
            else NoisyMaxCpd().count_rows(parent_sizes)
        )
        if node_spec.has_untied_parameters:
            row_count *= self._count_instances(node_spec)
        check_cpt_size(node_spec.name, row_count * len(node_spec.states))
        self._cell_count += row_count * len(node_spec.states)
        if self._cell_count > MAX_TOTAL_CELLS:
            raise LimitError(f"its tables have more than the limit of {MAX_TOTAL_CELLS:,} cells")
        return row_count, len(node_spec.states)

    def set_cpt(self, node_spec: NodeSpec, tokens: Sequence[str]) -> Array:
        """Parse `tokens`, in row-major order, as the CPT of `node_spec`, and return the array."""
        row_count, state_count = self.reserve_cpt(node_spec)
        values = parse_cpt_values(node_spec, tokens, row_count * state_count, node_spec.line_number)
        node_spec.values = values.reshape(row_count, state_count)
        return node_spec.values

    def set_deterministic_cpt(self, node_spec: NodeSpec, results: Sequence[str | None]) -> None:
        """Set a CPT from one state name per parent configuration; None gives an empty row."""
        row_count, state_count = self.reserve_cpt(node_spec)
        index_by_state = {state_name: i for i, state_name in enumerate(node_spec.states)}
        if unknown_states := [
            result for result in results if result is not None and result not in index_by_state
        ]:
            raise node_spec.create_error(
                f"the function of {node_spec.name} has the result {quote_text(unknown_states[0])}, "
                "which is not one of its states"
            )
        if len(results) != row_count:
            raise node_spec.create_error(
                f"{node_spec.name} has {format_count(len(results), 'result')}, "
                f"where it needs {row_count:,}"
            )
        state_indices = np.array(
            [-1 if result is None else index_by_state[result] for result in results]
        )[:, None]
        node_spec.values = np.where(
            state_indices < 0, np.nan, state_indices == np.arange(state_count)
        )

    def build_document_state(self) -> DocumentState:
        """Return the document state exactly as specified, after validating it."""
        id_by_name = {name: node_id for node_id, name in enumerate(self.node_specs)}
        nodes = {}
        positions = {}
        control_points_by_arc = {}
        for node_id, node_spec in enumerate(self.node_specs.values()):
            parent_ids = tuple(
                id_by_name[parent.name] for parent in self.get_parent_specs(node_spec)
            )
            self._check_fixed_parameter(node_spec)
            nodes[node_id] = Node(
                node_id,
                node_spec.name,
                tuple(node_spec.states),
                parent_ids,
                node_spec.continuous_cpd or _build_discrete_cpd(node_spec),
                label=node_spec.label,
                notes=node_spec.notes,
                is_latent=node_spec.is_latent,
                plate_id=node_spec.plate_id,
                has_untied_parameters=node_spec.has_untied_parameters,
            )
            if node_spec.position is not None:
                _check_coordinates(node_spec, [node_spec.position])
                positions[node_id] = node_spec.position
            for parent, control_points in node_spec.control_points_by_parent.items():
                if parent not in node_spec.parents:
                    raise node_spec.create_error(
                        f"{node_spec.name} has a bend for {quote_text(parent)}, which is not its "
                        f"parent"
                    )
                _check_coordinates(node_spec, control_points)
                control_points_by_arc[id_by_name[parent], node_id] = control_points
        network = Network(nodes, self.title, self.notes, self.plates).without_empty_plates()
        self._check_acyclic(network)
        try:
            _ = network.ground_network  # Unrolling validates the plates.
        except EditError as error:
            raise FileError(str(error)) from None
        return DocumentState(
            network,
            Diagram(positions).with_control_points(control_points_by_arc),
            self._build_query(network),
        )

    def build_imported_document_state(self) -> DocumentState:
        """Return the document state of another tool's file, with rows and positions normalized."""
        if not self.node_specs:
            raise FileError("it contains no nodes")
        for node_spec in self.node_specs.values():
            if node_spec.label == node_spec.name:
                node_spec.label = ""
            if len(node_spec.states) == 1 and node_spec.continuous_cpd is None:
                self._fill_single_state_cpt(node_spec)
        changes_by_node = self._normalize_cpts()
        if self.title.lower() in _PLACEHOLDER_TITLES:
            self.title = ""
        document_state = position_imported_items(
            self._add_annotations(self.build_document_state()),
            self.annotations.has_native_positions,
        )
        remarks = list(self.remarks)
        if self.skipped:
            remarks.append(f"Skipped: {format_list(self.skipped, _MAX_LISTED_SKIPPED)}.")
        if changes_by_node:
            remarks.append(describe_changes(document_state.network, changes_by_node))
        return replace(document_state, remarks=tuple(remarks))

    def _add_annotations(self, document_state: DocumentState) -> DocumentState:
        """Add the collected annotations. A text box that exceeds a limit joins the notes."""
        network = document_state.network
        annotations, rejected_texts = self.annotations.build_annotations(network)
        if rejected_texts:
            self.remarks.append("Text boxes that exceed a limit were added to the network's notes.")
            network = replace(network, notes="\n".join([network.notes, *rejected_texts]).strip())
        return with_annotations(replace(document_state, network=network), annotations)

    def _fill_single_state_cpt(self, node_spec: NodeSpec) -> None:
        """Set the empty cells of a one-state node to 1, the only value that they can have."""
        if node_spec.values is not None:
            node_spec.values = np.where(np.isnan(node_spec.values), 1.0, node_spec.values)
        elif (
            math.prod(len(parent.states) or 1 for parent in self.get_parent_specs(node_spec))
            <= MAX_CPT_CELLS
        ):
            node_spec.values = np.ones(self.reserve_cpt(node_spec))

    def _normalize_cpts(self) -> dict[str, RowChanges]:
        """Normalize rounded rows, and return the non-negligible changes by node name."""
        changes_by_node = {}
        for node_spec in self.node_specs.values():
            if node_spec.values is not None:
                node_spec.values, changes = normalize_rows(node_spec.values, node_spec.has_weights)
                if changes:
                    changes_by_node[node_spec.name] = changes
        return changes_by_node

    def _count_instances(self, node_spec: NodeSpec) -> int:
        return count_instances(Network(plates=self.plates).get_enclosing_plates(node_spec.plate_id))

    def _check_fixed_parameter(self, node_spec: NodeSpec) -> None:
        if not isinstance(node_spec.continuous_cpd, FixedParameter):
            return
        value_count = len(node_spec.continuous_cpd.values)
        if node_spec.parents or value_count not in (0, 1, self._count_instances(node_spec)):
            raise node_spec.create_error(
                f"the fixed parameter {node_spec.name} takes no parents, and one value or one for "
                "each copy"
            )

    def _build_query(self, network: Network) -> Query:
        node_ids_by_role: dict[Role | None, list[int]] = {role: [] for role in (*Role, None)}
        observed_states, likelihoods = {}, {}
        for node, node_spec in zip(network.nodes.values(), self.node_specs.values(), strict=True):
            node_ids_by_role[
                Role.OBSERVED if node_spec.observed_state_name else node_spec.role
            ].append(node.id)
            try:
                if node_spec.observed_state_name:
                    observed_states[node.id] = node.get_state_index(node_spec.observed_state_name)
                if node_spec.likelihood:
                    likelihoods[node.id] = node.validate_likelihood(node_spec.likelihood)
            except Error as error:
                raise node_spec.create_error(f"in a saved finding: {error}") from None
        x, y, observed = (tuple(node_ids_by_role[role]) for role in Role)
        return Query(x, y, observed, evidence=Evidence(observed_states, likelihoods))

    def _check_acyclic(self, network: Network) -> None:
        sorted_ids = set(network.dag.topological_order)
        if len(sorted_ids) == len(network.nodes):
            return
        import networkx as nx

        # Each node that the topological sort omits has an omitted parent, so following those
        # parents reaches a cycle.
        parent_by_node = {
            node_id: next(parent_id for parent_id in node.parents if parent_id not in sorted_ids)
            for node_id, node in network.nodes.items()
            if node_id not in sorted_ids
        }
        reversed_graph = nx.DiGraph(list(parent_by_node.items()))
        cycle_arcs = nx.find_cycle(reversed_graph, next(iter(parent_by_node)))
        cycle_names = network.get_names([cycle_arcs[0][0], *(arc[0] for arc in cycle_arcs[::-1])])
        if len(cycle_names) > 12:
            cycle_names = (*cycle_names[:8], "…", *cycle_names[-2:])
        raise self.node_specs[cycle_names[0]].create_error(
            f"the arrows {' → '.join(cycle_names)} form a cycle, so this is not a Bayesian network"
        )


def _build_discrete_cpd(node_spec: NodeSpec) -> DiscreteCpd:
    values = node_spec.values
    if values is None:
        return TabularCpd()
    is_out_of_range = (values < 0) | (values > MAX_CELL_VALUE)
    if np.count_nonzero(is_out_of_range):
        raise node_spec.create_error(
            f"the table of {node_spec.name} holds {values[is_out_of_range][0]:g}, "
            "which is not a probability"
        )
    return (
        TabularCpd.from_rows(values)
        if node_spec.state_order is None
        else NoisyMaxCpd.from_effects(values, node_spec.state_order)
    )


def _check_coordinates(node_spec: NodeSpec, points: Iterable[complex]) -> None:
    if not all(
        abs(point.real) <= MAX_COORDINATE and abs(point.imag) <= MAX_COORDINATE for point in points
    ):
        raise node_spec.create_error(
            f"{node_spec.name} has a coordinate beyond the limit of ±{MAX_COORDINATE:,.0f}"
        )


def _find_duplicate_name(names: Sequence[str]) -> str:
    """Return the most frequent of `names` if any occurs twice, or else ""."""
    return Counter(names).most_common(1)[0][0] if len(set(names)) < len(names) else ""
