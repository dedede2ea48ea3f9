"""A lesson: a sequence of steps, each with a network, a query, a view and a caption."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bngui.errors import LimitError
from bngui.model.diagram import Diagram
from bngui.model.network import Network
from bngui.model.query import Query

MAX_LESSON_STEPS = 1000
MAX_LESSON_NODES = 1_000_000  # ground nodes, summed over the distinct networks of a lesson
MAX_TITLE_LENGTH = 200
MAX_CAPTION_LENGTH = 2000


@dataclass(frozen=True)
class LessonView:
    """The view settings of a lesson step, which are not part of a `DocumentState`."""

    visible_rect: tuple[float, float, float, float] | None = None  # None fits the whole diagram
    path_index: int = 0  # the index of the highlighted path
    blanket_node_id: int | None = None  # the template node whose Markov blanket is highlighted
    instance_index_by_plate: Mapping[int, int] = field(
        default_factory=dict
    )  # the current instances


@dataclass(frozen=True)
class LessonStep:
    """A snapshot of the document and its view, with a title and a caption."""

    network: Network
    diagram: Diagram
    query: Query
    view: LessonView = field(default_factory=LessonView)
    title: str = ""
    caption: str = ""  # rich text, with LaTeX between dollar signs
    has_vote: bool = False  # whether the d-separation result is hidden at first

    def get_visible_caption(self, is_voting: bool) -> str:
        """Return the part of `caption` to display. A line of three hyphens divides it.

        A step with a vote shows the first part while `is_voting`, and the second part afterwards.
        """
        before, *after = re.split(r"(?m)^\s*---+\s*$", self.caption, maxsplit=1)
        if is_voting or not after:
            visible_parts = [before]
        elif self.has_vote:
            visible_parts = after
        else:
            visible_parts = [before, *after]
        return "\n".join(part.strip() for part in visible_parts)


def check_lesson_limits(steps: Sequence[LessonStep]) -> None:
    """Raise `LimitError` if `steps` exceed a limit on step count, node count or text length."""
    if len(steps) > MAX_LESSON_STEPS:
        raise LimitError(f"A lesson may have at most {MAX_LESSON_STEPS:,} steps.")
    networks = {id(step.network): step.network for step in steps}.values()
    if sum(len(network.ground_network.nodes) for network in networks) > MAX_LESSON_NODES:
        raise LimitError(f"A lesson's networks may have at most {MAX_LESSON_NODES:,} nodes in all.")
    if any(
        len(step.title) > MAX_TITLE_LENGTH or len(step.caption) > MAX_CAPTION_LENGTH
        for step in steps
    ):
        raise LimitError(
            f"A step's title may have at most {MAX_TITLE_LENGTH} characters, and its caption "
            f"{MAX_CAPTION_LENGTH:,}."
        )
