"""The geometry and display flags of a network's diagram."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from bngui.model.annotations import Annotations
from bngui.model.dag import Arc

# x + yj, with y downward. `complex` serves as a 2D vector with built-in arithmetic.
type Point = complex

# Quadratic B-spline control points in the arc's local coordinates, where the parent is at 0 and
# the child at 1, so that the curve follows its nodes when they move.
type ControlPoints = tuple[complex, ...]

# The direction of the arcs in a layout; "auto" is the one that fits the view at the larger zoom.
type LayoutDirection = Literal["auto", "down", "right"]

MAX_COORDINATE = 1e8


@dataclass(frozen=True)
class Diagram:
    """Node positions, arc control points and display flags, keyed by template node id."""

    positions: Mapping[int, Point] = field(default_factory=dict)
    control_points_by_arc: Mapping[Arc, ControlPoints] = field(default_factory=dict)
    # The arcs whose control points are a hint from a layout, rather than a bend made by the user.
    auto_routed_arcs: frozenset[Arc] = frozenset()
    shows_monitors: bool = False  # whether nodes are drawn as monitors by default
    monitor_overrides: frozenset[int] = frozenset()  # the nodes that invert `shows_monitors`
    shows_ground_network: bool = False  # whether plates are drawn unrolled
    focused_ids: frozenset[int] | None = None  # the nodes that Focus shows; None shows all
    annotations: Annotations = field(default_factory=Annotations)
    # The remaining fields affect only later changes of the layout, not what is displayed.
    # The direction that an automatic layout was given, or None once a node has been moved.
    layout_direction: LayoutDirection | None = field(default=None, compare=False)
    # The geometry from before room was made for monitors. A node that is moved loses its entry,
    # unless `uses_monitor_layout`. Entries for deleted nodes and arcs are ignored.
    plain_positions: Mapping[int, Point] = field(default_factory=dict)
    plain_route_hints: Mapping[Arc, ControlPoints] = field(default_factory=dict, compare=False)
    # The separate layout for monitors, if there is one, as of the last switch to or from it.
    monitor_positions: Mapping[int, Point] = field(default_factory=dict)
    monitor_route_hints: Mapping[Arc, ControlPoints] = field(default_factory=dict, compare=False)

    @property
    def route_hints(self) -> dict[Arc, ControlPoints]:
        """The control points that come from a layout."""
        curves = self.control_points_by_arc
        return {arc: points for arc, points in curves.items() if arc in self.auto_routed_arcs}

    @property
    def bent_arcs(self) -> set[Arc]:
        """The arcs that the user bent."""
        return self.control_points_by_arc.keys() - self.auto_routed_arcs

    @property
    def has_any_monitor(self) -> bool:
        return (
            len(self.monitor_overrides) < len(self.positions)
            if self.shows_monitors
            else bool(self.monitor_overrides)
        )

    @property
    def uses_monitor_layout(self) -> bool:
        """Whether `positions` is a layout for monitors that is independent of `plain_positions`."""
        return bool(self.monitor_positions) and self.shows_monitors and self.has_any_monitor

    def has_monitor(self, node_id: int) -> bool:
        """Return whether `node_id` is drawn as a monitor of its posterior."""
        return self.shows_monitors != (node_id in self.monitor_overrides)

    def with_monitors(self, node_ids: Iterable[int] | None, is_visible: bool) -> Diagram:
        """Return a copy with the monitors of `node_ids` shown or hidden. None means every node."""
        if node_ids is None:
            return replace(self, shows_monitors=is_visible, monitor_overrides=frozenset())
        if is_visible == self.shows_monitors:
            return replace(self, monitor_overrides=self.monitor_overrides.difference(node_ids))
        return replace(self, monitor_overrides=self.monitor_overrides.union(node_ids))

    def map_positions(self, transform: Callable[[Point], Point]) -> Diagram:
        """Return a copy with `transform` applied to the position of each node and text box."""
        diagram = self.with_positions(
            {node_id: transform(point) for node_id, point in self.positions.items()}
        )
        return replace(diagram, annotations=self.annotations.map_positions(transform))

    def with_positions(self, positions: Mapping[int, Point]) -> Diagram:
        """Return a copy in which the nodes in `positions` are moved, rounded to 0.1."""
        rounded = {
            node_id: complex(round(point.real, 1), round(point.imag, 1))
            for node_id, point in positions.items()
        }
        moved_ids = {i for i, point in rounded.items() if point != self.positions.get(i)}
        stale_ids = () if self.uses_monitor_layout else moved_ids
        return replace(
            self,
            positions={**self.positions, **rounded},
            layout_direction=None if moved_ids else self.layout_direction,
            plain_positions={i: p for i, p in self.plain_positions.items() if i not in stale_ids},
        )

    def with_control_points(self, control_points_by_arc: Mapping[Arc, ControlPoints]) -> Diagram:
        """Return a copy with some arcs bent by the user; an empty tuple means automatic."""
        rounded = {
            arc: tuple(
                complex(round(point.real, 4), round(point.imag, 4)) for point in control_points
            )
            for arc, control_points in control_points_by_arc.items()
        }
        return replace(
            self,
            control_points_by_arc={
                arc: points
                for arc, points in {**self.control_points_by_arc, **rounded}.items()
                if points
            },
            auto_routed_arcs=self.auto_routed_arcs.difference(rounded),
        )

    def with_route_hints(self, control_points_by_arc: Mapping[Arc, ControlPoints]) -> Diagram:
        """Return a copy with curves that the display follows while they avoid the other nodes."""
        diagram = self.with_control_points(control_points_by_arc)
        hinted_arcs = (arc for arc, points in control_points_by_arc.items() if points)
        return replace(diagram, auto_routed_arcs=diagram.auto_routed_arcs.union(hinted_arcs))
