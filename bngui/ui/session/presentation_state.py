"""Whether the window is presenting, and how much of a hidden verdict has been revealed."""

from PySide6.QtCore import QObject, Signal

from bngui.teaching.answer_reveal import MAX_REVEALED_PATHS, RevealStep, list_reveal_steps
from bngui.ui.session.query_controller import QueryController


class PresentationState(QObject):
    """During a vote the verdict is hidden, and its reasons are revealed one at a time."""

    changed = Signal()
    path_revealed = Signal()  # by a step of a vote, or by its end

    def __init__(self, query: QueryController) -> None:
        super().__init__(query)
        self._query = query
        self.is_presenting = False
        self.reveal_count: int | None = None  # None unless there is a vote

    @property
    def is_voting(self) -> bool:
        return self.reveal_count is not None

    @property
    def current_reveal(self) -> RevealStep | None:
        if self.reveal_count is None:
            return None
        return list_reveal_steps(self._query.result)[: self.reveal_count + 1][-1]

    def set_presenting(self, is_presenting: bool) -> None:
        """Record that the window has entered or left presentation mode."""
        self.is_presenting = is_presenting
        self.changed.emit()

    def set_reveal_count(self, count: int | None) -> None:
        """Hide the verdict with `count` reasons revealed. None, or a count past them, shows it."""
        if count:
            self._query.ensure_paths_listed(MAX_REVEALED_PATHS + 1)
        is_hidden = count is not None and count < len(list_reveal_steps(self._query.result))
        was_voting = self.is_voting
        self.reveal_count = count if is_hidden else None
        self.changed.emit()
        if was_voting or self.is_voting:
            self.path_revealed.emit()

    def resume_step(self, path_index: int, is_voting: bool) -> None:
        """Restore the path and the vote with which a lesson step was captured."""
        previous = (self._query.path_index, self.reveal_count)
        self._query.restore_path_index(path_index)
        self.reveal_count = 0 if is_voting else None
        if (self._query.path_index, self.reveal_count) != previous:
            self.changed.emit()

    def restart_vote(self) -> None:
        """Hide all the reasons again, if there is a vote. `changed` is not emitted."""
        if self.is_voting:
            self.reveal_count = 0

    def end_vote(self) -> None:
        """Show the verdict. `changed` is not emitted."""
        self.reveal_count = None
