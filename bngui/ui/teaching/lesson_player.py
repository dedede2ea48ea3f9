"""Lesson playback, and the editing of steps from the content of the canvas."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from PySide6.QtCore import QObject, QTimer

from bngui.edits import lessons as lesson_edits
from bngui.formats.reading import load
from bngui.graphics.painters.node_label import lay_out_label
from bngui.graphics.typesetting.latex_paths import build_formula_path
from bngui.layout.geometry import Rect
from bngui.model.lesson import LessonStep, LessonView
from bngui.model.plates import get_template_id
from bngui.model.state import DocumentState
from bngui.resource_paths import RESOURCE_DIRECTORY
from bngui.text.node_labels import get_display_text
from bngui.text.runs import iter_text_runs
from bngui.ui.canvas.editor_view import EditorView

COURSE_PATH = RESOURCE_DIRECTORY / "lessons" / "course.bngui"


@cache
def load_course_steps() -> tuple[LessonStep, ...]:
    """Return the steps of the built-in course."""
    return load(COURSE_PATH).lesson


class LessonPlayer(QObject):
    """Navigates and edits the lesson's steps, and restores each step's viewport on the canvas."""

    def __init__(self, canvas: EditorView) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._session = canvas.session
        self._last_step_index = 0  # the step that edits apply to while none is playing
        self._course_step_index = 0  # the step at which `play_course` resumes
        self._editor_transform = canvas.view_transform
        self._should_skip_vote = False  # applies to the next `_on_step_changed` call only
        self._prefetch_tasks: list[Callable[[], object]] = []
        self._prefetch_timer = QTimer(self, singleShot=True)
        self._prefetch_timer.timeout.connect(self._run_prefetch_task)
        self._session.file_opened.connect(self._reset_step_index)
        self._session.step_changed.connect(self._on_step_changed)
        self._session.changed.connect(self._update_key_handler)

    @property
    def is_presenting(self) -> bool:
        return self._session.presentation.is_presenting

    @property
    def steps(self) -> tuple[LessonStep, ...]:
        return self._session.state.lesson

    @property
    def current_step(self) -> LessonStep | None:
        """The step that is playing, if any."""
        index = self._session.state.lesson_step_index
        return None if index is None else self.steps[index]

    @property
    def step_index(self) -> int:
        """The index of the playing step, or else of the step last added or played."""
        playing_index = self._session.state.lesson_step_index
        return (
            max(0, min(self._last_step_index, len(self.steps) - 1))
            if playing_index is None
            else playing_index
        )

    @property
    def is_step_modified(self) -> bool:
        """Whether the network, the diagram or the query differs from that of the playing step."""
        step = self.current_step
        document_state = self._session.state
        return step is not None and not (
            step.network is document_state.network
            and (step.diagram, step.query) == (document_state.diagram, document_state.query)
        )

    @property
    def is_editable(self) -> bool:
        return bool(self.steps) and not self._session.lesson.is_read_only

    def play_step(self, index: int) -> None:
        """Play step `index`, saving the editor's viewport if no step was playing."""
        if self.current_step is None:
            self._editor_transform = self._canvas.view_transform
        self._session.lesson.play_step(index)

    def play_course(self) -> None:
        """Play the built-in course read-only, resuming at the step where it was stopped."""
        self.stop_playing()
        self._editor_transform = self._canvas.view_transform
        self._session.lesson.play_step(self._course_step_index, read_only_steps=load_course_steps())

    def stop_playing(self) -> None:
        """Stop playback, and store the step index at which to resume."""
        if self._session.lesson.is_read_only:
            is_last_step = self.step_index == len(self.steps) - 1
            self._course_step_index = 0 if is_last_step else self.step_index
        else:
            self._last_step_index = self.step_index
        self._session.lesson.stop_playing()

    def toggle_playing(self) -> None:
        """Stop playback if a step is playing, and otherwise play the step at `step_index`."""
        if self.current_step:
            self.stop_playing()
        else:
            self.play_step(self.step_index)

    def navigate_by(self, offset: int) -> None:
        """Change the reveal count by `offset` during a vote, and the step index otherwise."""
        reveal_count = self._session.presentation.reveal_count
        target_index = self.step_index + offset
        if reveal_count is not None and reveal_count + offset >= 0:
            self._session.presentation.set_reveal_count(reveal_count + offset)
        elif self.current_step is None:
            if self.steps and reveal_count is None and not self.is_presenting:
                self.play_step(self.step_index)
        elif 0 <= target_index < len(self.steps):
            self._should_skip_vote = offset < 0
            self.play_step(target_index)
        else:
            self._session.notifier.show_message(
                f"This is the {'last' if offset > 0 else 'first'} step."
            )

    def add_step(self) -> bool:
        """Insert the canvas as a step after the playing one, or last; return True on success."""
        index = self.step_index + 1 if self.current_step else len(self.steps)
        view = self._capture_view()
        is_voting = self._session.presentation.is_voting
        self._last_step_index = index
        return self._session.apply_edit(
            f"Add step {index + 1}",
            lambda document_state: lesson_edits.add_step(document_state, index, view, is_voting),
        )

    def update_step(self) -> None:
        """Replace the content of the step at `step_index` with that of the canvas."""
        index = self.step_index
        view = self._capture_view()
        self._should_skip_vote = (
            self.current_step is not None and not self._session.presentation.is_voting
        )
        if self._session.apply_edit(
            f"Update step {index + 1}",
            lambda document_state: lesson_edits.update_step_snapshot(document_state, index, view),
        ):
            self._session.notifier.show_message(
                f"Step {index + 1} now shows what is on the canvas."
            )
        self._should_skip_vote = False

    def set_title(self, index: int, title: str) -> bool:
        """Set the title of step `index`, and return whether the edit was accepted."""
        return self._session.apply_edit(
            f"Change the title of step {index + 1}",
            lambda document_state: lesson_edits.set_step_fields(document_state, index, title=title),
        )

    def set_caption(self, index: int, caption: str) -> bool:
        """Set the caption of step `index`, and return whether the edit was accepted."""
        return self._session.apply_edit(
            f"Change the caption of step {index + 1}",
            lambda document_state: lesson_edits.set_step_fields(
                document_state, index, caption=caption
            ),
        )

    def set_vote(self, has_vote: bool) -> None:
        """Set whether the current step begins with a vote, with immediate effect if it plays."""
        index = self.step_index
        is_applied = self._session.apply_edit(
            f"Change the vote of step {index + 1}",
            lambda document_state: lesson_edits.set_step_fields(
                document_state, index, has_vote=has_vote
            ),
        )
        if is_applied and self.current_step:
            self._session.presentation.set_reveal_count(0 if has_vote else None)

    def move_step(self, old_index: int, new_index: int) -> None:
        """Move a step to `new_index`, if that is in range, and make it the current one."""
        if 0 <= new_index < len(self.steps):
            self._last_step_index = new_index
            self._session.apply_edit(
                f"Move step {old_index + 1}",
                lambda document_state: lesson_edits.move_step(document_state, old_index, new_index),
            )
            if self.step_index != new_index and self.is_editable:
                self.play_step(new_index)

    def remove_step(self) -> None:
        """Delete the step at `step_index`."""
        index = self.step_index
        if self.current_step and len(self.steps) == 1:  # No step would remain to play.
            self.stop_playing()
        self._session.apply_edit(
            f"Delete step {index + 1}",
            lambda document_state: lesson_edits.remove_step(document_state, index),
        )

    def keep_step_network(self) -> None:
        """Stop playback, and replace the document's network with the one on the canvas."""
        displayed_state = self._session.state

        def copy_displayed_state(document_state: DocumentState) -> DocumentState:
            return replace(
                document_state,
                network=displayed_state.network,
                diagram=displayed_state.diagram,
                query=displayed_state.query,
                analysis_settings=displayed_state.analysis_settings,
            )

        undo_text = f"Take the network of step {self.step_index + 1}"
        self.stop_playing()
        self._session.apply_edit(undo_text, copy_displayed_state)
        self._canvas.fit_in_view()

    def _capture_view(self) -> LessonView:
        session = self._session
        selection = session.selection
        transform = self._canvas.view_transform
        bounds = self._canvas.content_bounds
        visible_rect = None  # The default fits the whole network.
        # The coordinates of a focus depend on the size of the view, so they are not captured.
        is_focused = session.state.diagram.focused_ids is not None
        if bounds and not is_focused and not transform.contains_rect(bounds):
            visible_rect = Rect(
                *(round(coordinate, 0) for coordinate in transform.visible_scene_rect)
            )[:]
        blanket_node_id = session.highlights.get_blanket_node_id()
        instance_index_by_plate = {
            plate_id: index
            for plate_id in session.network.plates
            if (index := selection.get_instance_index(plate_id))
        }
        return LessonView(
            visible_rect,
            session.query.path_index,
            None if blanket_node_id is None else get_template_id(blanket_node_id),
            instance_index_by_plate,
        )

    def _reset_step_index(self) -> None:
        self._last_step_index = 0

    def _on_step_changed(self) -> None:
        step = self.current_step
        starts_vote = step is not None and step.has_vote and not self._should_skip_vote
        self._should_skip_vote = False
        self._session.presentation.resume_step(step.view.path_index if step else 0, starts_vote)
        if step is None:
            self._canvas.set_view_transform(self._editor_transform)
            return
        self._canvas.fit_in_view(Rect(*step.view.visible_rect) if step.view.visible_rect else None)
        upcoming_steps = self.steps[self.step_index : self.step_index + 2]
        self._prefetch_tasks = [
            task
            for upcoming_step in upcoming_steps
            for task in _list_typesetting_tasks(upcoming_step)
        ]
        self._prefetch_timer.start(120)

    def _run_prefetch_task(self) -> None:
        """Typeset one formula of the current or next step, then yield to the event loop."""
        if self._prefetch_tasks:
            self._prefetch_tasks.pop(0)()
            self._prefetch_timer.start(0)

    def _update_key_handler(self) -> None:
        """Route navigation keys to `navigate_by` while presenting, playing or voting."""
        handles_keys = (
            self.is_presenting
            or self.current_step is not None
            or self._session.presentation.is_voting
        )
        self._canvas.navigation_handler = self.navigate_by if handles_keys else None


def _list_typesetting_tasks(step: LessonStep) -> list[Callable[[], object]]:
    latex_sources = (
        run.text for run in iter_text_runs(f"{step.title}\n{step.caption}") if run.kind == "latex"
    )
    nodes = islice(step.network.nodes.values(), 100)
    return [
        *(partial(build_formula_path, text) for text in latex_sources),
        *(partial(lay_out_label, get_display_text(node)) for node in nodes),
    ]
