"""Background inference for a document: posteriors, the MPE and the numeric independence test."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from bngui.analysis.independence_test import IndependenceTable, check_independence
from bngui.analysis.partial_correlation import PartialCorrelation
from bngui.errors import Error, LimitError, capture_error
from bngui.inference.discrete.contraction_tree import ContractionTree
from bngui.inference.discrete.mpe import compute_mpe
from bngui.inference.engine import InferenceEngine, PosteriorMarginals
from bngui.inference.findings import build_query_findings
from bngui.model.arrays import Array
from bngui.model.network import Network
from bngui.model.query import Query
from bngui.model.state import DocumentState
from bngui.progress import ProgressCallback
from bngui.ui.session.worker import Worker
from bngui.viewmodel.monitor_values import InferenceResult, MonitorValues, build_monitor_values

# Seconds for which the GUI thread blocks on a task that is expected to be fast. The result is then
# painted in the same frame as the click, and the task does not compete with painting for the GIL.
_SYNCHRONOUS_TIMEOUT = 1 / 50
_MAX_SYNCHRONOUS_NODES = 40


class _EngineCache:
    """Reuses one engine while only the findings change. Only the worker thread modifies it."""

    def __init__(self) -> None:
        self._network: Network | None = None
        self._engine: InferenceEngine | Error | None = None
        self._contraction_tree: ContractionTree | None = None
        self.was_last_run_fast = True

    def run_inference(
        self, network: Network, query: Query, report_progress: ProgressCallback
    ) -> InferenceResult:
        """Compute the posteriors for the evidence in `query`, and the MPE if it requests that."""
        if self._engine is None or network is not self._network:
            self._network = self._engine = None  # free the previous engine's memory first
            self._engine = _capture_inference_error(
                lambda: InferenceEngine(
                    network, report_progress=report_progress, previous_tree=self._contraction_tree
                )
            )
            self._network = network
        if isinstance(engine := self._engine, Error):
            return InferenceResult(engine)
        self._contraction_tree = engine.tree
        start_time = time.perf_counter()
        posteriors = _capture_inference_error(
            lambda: engine.compute_marginals(build_query_findings(network, query), report_progress)
        )
        self.was_last_run_fast = time.perf_counter() - start_time < 2 * _SYNCHRONOUS_TIMEOUT
        if isinstance(posteriors, Error) or not query.show_mpe:
            return InferenceResult(posteriors)
        findings = build_query_findings(network, query)
        return InferenceResult(
            posteriors,
            _capture_inference_error(
                lambda: compute_mpe(network, findings, report_progress=report_progress)
            ),
        )


class InferenceController(QObject):
    """Recomputes each result on a separate worker whenever its inputs change."""

    changed = Signal()  # a result has arrived after `update_results` returned

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posterior_worker = Worker(self)
        self._independence_worker = Worker(self)
        self.workers = (self._posterior_worker, self._independence_worker)
        self.result = InferenceResult()  # empty while it is out of date
        self.monitor_values = MonitorValues()
        self.independence_result: IndependenceTable | PartialCorrelation | Error | None = None
        self._engine_cache = _EngineCache()
        self._last_posteriors: PosteriorMarginals | None = None
        self._document_state = DocumentState()
        self._posterior_inputs: tuple[Network, object] | None = None
        self._independence_inputs: tuple[Network, object] | None = None
        # Delays the independence test until the d-separation result has been painted.
        self.independence_timer = QTimer(self, singleShot=True, interval=40)
        self.independence_timer.timeout.connect(self._start_independence_test)
        for worker in self.workers:
            worker.finished_in_background.connect(self.changed)

    @property
    def is_idle(self) -> bool:
        return (
            all(worker.is_idle for worker in self.workers)
            and not self.independence_timer.isActive()
        )

    @property
    def posteriors(self) -> PosteriorMarginals | None:
        return (
            self.result.posteriors
            if isinstance(self.result.posteriors, PosteriorMarginals)
            else None
        )

    def update_results(self, document_state: DocumentState) -> None:
        """Start the computations whose inputs differ in `document_state`."""
        self._document_state = document_state
        network, query = document_state.network.ground_network, document_state.query
        needs_posteriors = (
            document_state.diagram.has_any_monitor
            or query.evidence.assignments
            or query.evidence.likelihoods
            or query.show_mpe
        )
        intervened_ids = query.intervened & query.evidence.assignments.keys()
        findings = (
            query.evidence.assignments,
            intervened_ids,
            query.evidence.likelihoods,
            query.show_mpe,
        )
        posterior_inputs = (network, findings) if needs_posteriors else None
        if _are_inputs_different(self._posterior_inputs, posterior_inputs):
            self._posterior_inputs = posterior_inputs
            self._update_posteriors()
        observed_values = (
            {node_id: query.evidence.assignments.get(node_id) for node_id in query.observed}
            if query.y
            else None
        )
        question = (query.x, query.y, observed_values, query.intervened, query.evidence.likelihoods)
        independence_inputs = (network, question) if query.x and query.y else None
        if _are_inputs_different(self._independence_inputs, independence_inputs):
            self._independence_inputs = independence_inputs
            self.independence_result = None
            self._independence_worker.cancel_task()
            if len(network.nodes) <= _MAX_SYNCHRONOUS_NODES:
                self._start_independence_test(timeout=_SYNCHRONOUS_TIMEOUT / 4)
            else:
                self.independence_timer.start()

    def clear_posteriors(self) -> None:
        """Discard the posteriors, so that an unrelated network does not show them as previous."""
        self._last_posteriors = self._posterior_inputs = None
        self.result, self.monitor_values = InferenceResult(), MonitorValues()
        self._posterior_worker.cancel_task()

    def _update_posteriors(self) -> None:
        network, query = self._document_state.network.ground_network, self._document_state.query
        self.result = InferenceResult()
        self.monitor_values = MonitorValues(
            partial(_get_previous_marginal, self._last_posteriors, network), is_stale=True
        )
        if self._posterior_inputs is None:
            self.monitor_values, self._last_posteriors = MonitorValues(), None
            self._posterior_worker.cancel_task()
        else:
            task = partial(self._engine_cache.run_inference, network, query)
            is_engine_cheap = len(network.nodes) <= _MAX_SYNCHRONOUS_NODES or (
                self._last_posteriors and self._last_posteriors.network is network
            )
            timeout = (
                _SYNCHRONOUS_TIMEOUT
                if is_engine_cheap and self._engine_cache.was_last_run_fast
                else 0
            )
            self._posterior_worker.submit_task(
                "Updating beliefs", task, self._on_inference_finished, timeout
            )

    def _on_inference_finished(self, result: InferenceResult) -> None:
        network = self._document_state.network.ground_network
        self.result = result
        self.monitor_values = build_monitor_values(
            result, partial(_get_previous_marginal, self._last_posteriors, network)
        )
        self._last_posteriors = self.posteriors or self._last_posteriors

    def _start_independence_test(self, timeout: float = 0.0) -> None:
        if self._independence_inputs:
            network, query = self._document_state.network.ground_network, self._document_state.query
            self._independence_worker.submit_task(
                "Testing the numbers",
                lambda report_progress: _capture_inference_error(
                    lambda: check_independence(network, query, report_progress)
                ),
                self._set_independence_result,
                timeout,
            )

    def _set_independence_result(
        self, result: IndependenceTable | PartialCorrelation | Error
    ) -> None:
        self.independence_result = result


def _are_inputs_different(
    old: tuple[Network, object] | None, new: tuple[Network, object] | None
) -> bool:
    """Compare the networks by identity, and the remaining inputs by value."""
    return (old[0] is not new[0] or old[1] != new[1]) if old and new else old is not new


def _get_previous_marginal(
    posteriors: PosteriorMarginals | None, network: Network, node_id: int
) -> Array | None:
    """Return the marginal in `posteriors`, if `node_id` has the same states in `network`."""
    old_node = posteriors.network.nodes.get(node_id) if posteriors else None
    new_node = network.nodes.get(node_id)
    has_same_states = (
        old_node
        and new_node
        and (old_node.states, old_node.is_gaussian) == (new_node.states, new_node.is_gaussian)
    )
    return posteriors.get_marginal(node_id) if posteriors and has_same_states else None


def _capture_inference_error[T](compute: Callable[[], T]) -> T | Error:
    """Like `capture_error`, but also return a `MemoryError` as a `LimitError`."""
    try:
        return capture_error(compute)
    except MemoryError:
        return LimitError("This computer has too little free memory for exact inference here.")
