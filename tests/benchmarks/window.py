"""Times interactions until they are painted, against a repaint of a bare `QGraphicsScene`.

It needs a display of 1280x850 or more, such as Xvfb.
"""

import itertools
import random
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

import bngui
from bngui.edits.cpts import fill_random_rows
from bngui.graphics.qt_conversions import to_qrect
from bngui.ui.panels.explore.registry import ExploreTool
from bngui.ui.shell.application import Application
from bngui.ui.shell.side_tabs import Tab
from bngui.ui.shell.window_controller import WindowController
from tests.benchmarks.measuring import (
    load_networks,
    measure_seconds,
    print_table_header,
    print_table_row,
)
from tests.support.driver import Driver
from tests.support.networks import from_arcs, sample_assignment

INTERACTION_NAMES = ("drag", "select", "query", "undo", "delete", "zoom", "pan")
MEASURED_TOOLS = (
    ExploreTool.BAYES_BALL,
    ExploreTool.SEPARATORS,
    ExploreTool.INDEPENDENCIES,
    ExploreTool.MARKOV_EQUIVALENCE,
)


def measure_until_painted(interact):
    """Return the seconds for calling `interact` and processing the events that it posts."""

    def run_and_process_events():
        interact()
        QApplication.processEvents()

    return measure_seconds(run_and_process_events)


def measure_bare_repaint(driver, repeat_count=30):
    """Return the seconds to repaint a scene of one ellipse per node and one line per edge."""
    bare_scene, canvas_scene = QGraphicsScene(), driver.canvas.shapes
    bare_scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
    items = [bare_scene.addEllipse(to_qrect(shape.bounds)) for shape in canvas_scene.nodes.values()]
    for start, *_, end in (shape.polyline for shape in canvas_scene.edges.values()):
        items.append(bare_scene.addLine(start.real, start.imag, end.real, end.imag))
    view = QGraphicsView(bare_scene)
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.resize(driver.canvas.size())
    view.show()
    Driver.wait_until_active(view)
    view.fitInView(bare_scene.itemsBoundingRect(), Qt.AspectRatioMode.KeepAspectRatio)
    QApplication.processEvents()
    repaint_seconds = measure_seconds(view.viewport().repaint, repeat_count)
    view.close()
    driver.activate_window()
    return repaint_seconds


def measure_interactions(driver):
    """Return the median seconds for each of `INTERACTION_NAMES`, and for "bare", by name.

    The bare repaint is measured in every round, so that both share the machine's changes of speed.
    """
    rng, durations_by_name = random.Random(1), defaultdict(list)

    def record_duration(name, interact):
        durations_by_name[name].append(measure_until_painted(interact))

    for _ in range(15):
        durations_by_name["bare"].append(measure_bare_repaint(driver, repeat_count=5))
        driver.press_keys("Ctrl+Shift+X")
        x, y, observed_name, dragged_name = rng.sample(driver.document_state.names, 4)
        driver.assign_role(x, "X")
        for node_name, role_key in ((y, "Y"), (observed_name, "O")):
            driver.wait_until_idle()
            record_duration("select", lambda: driver.click(driver.get_node_center(node_name)))
            record_duration("query", lambda: driver.press_keys(role_key))
        driver.wait_until_idle()
        point = driver.get_node_center(dragged_name)
        driver.start_drag(point, point + QPoint(9, 9))
        for step in range(5):
            record_duration("drag", lambda: driver.hover(point + QPoint(14 + 5 * step, 9)))
        driver.release_mouse(point + QPoint(40, 9))
        record_duration("delete", lambda: driver.press_keys("Del"))
        for _ in range(3):
            driver.wait_until_idle()
            record_duration("undo", lambda: driver.press_keys("Ctrl+Z"))
        driver.wait_until_idle()
        record_duration("zoom", lambda: driver.press_keys("Ctrl+="))
        point = driver.canvas_rect.center()
        driver.start_drag(point, point + QPoint(10, 10), button=Qt.MouseButton.MiddleButton)
        for step in range(5):
            record_duration(
                "pan", lambda: driver.hover(point + QPoint(21 + 11 * step, 15 + 5 * step))
            )
        driver.release_mouse(point + QPoint(65, 35), button=Qt.MouseButton.MiddleButton)
        driver.press_keys("Ctrl+0")
    return {name: statistics.median(durations) for name, durations in durations_by_name.items()}


def measure_state_clicks(driver):
    """Return text that compares a click on a state with the library call for the same evidence."""
    rng, network, inference = random.Random(1), driver.document_state, driver.session.inference
    evidence, click_durations, library_durations = {}, [], []
    engine, assignment = bngui.Inference(network), sample_assignment(network, rng)
    engine.posteriors()
    driver.press_keys("Ctrl+Shift+X", "Ctrl+B")
    for name in rng.sample(network.names, 12):
        driver.enter_command(name)
        evidence[name], event_loop = assignment[name], QEventLoop()
        point = driver.get_state_point(name, assignment[name])
        inference.changed.connect(event_loop.quit)

        def click_and_wait():
            driver.click(point)
            if inference.posteriors is None:
                event_loop.exec()

        click_durations.append(measure_until_painted(click_and_wait))
        assert len(driver.document_state.query.evidence.assignments) == len(evidence)
        library_durations.append(measure_seconds(lambda: engine.posteriors(evidence)))
    click_seconds = statistics.median(click_durations)
    library_seconds = statistics.median(library_durations)
    return (
        f"{click_seconds * 1e3:.1f} ms, {click_seconds / library_seconds:.1f} times "
        f"the library's {library_seconds * 1e3:.1f} ms"
    )


def measure_explore_tools(driver):
    """Yield a line for each of `MEASURED_TOOLS` with the time until its results are painted."""
    rng, query_durations, durations_by_tool = random.Random(1), [], defaultdict(list)
    tabs = driver.window.tabs

    def open_explore_tab():
        tabs.setCurrentIndex(Tab.EXPLORE)
        driver.wait_until_idle(includes_canvas=False)

    driver.press_keys("Ctrl+4", "Ctrl+1")  # Create the Explore panel before timing it.
    for _ in range(9):
        driver.press_keys("Ctrl+Shift+X")
        x, y = rng.sample(driver.document_state.names, 2)
        driver.assign_role(x, "X")
        query_durations.append(measure_until_painted(lambda: driver.assign_role(y, "Y")))
        for tool in MEASURED_TOOLS:
            driver.wait_until_idle()
            driver.window.explore_panel.select_tool(tool)
            driver.window.explore_panel.current_page.cancel_tasks()
            durations_by_tool[tool].append(measure_until_painted(open_explore_tab))
            tabs.setCurrentIndex(Tab.REASONING)
    query_seconds = statistics.median(query_durations)
    for tool, durations in durations_by_tool.items():
        median_seconds = statistics.median(durations)
        yield (
            f"{tool.value}: {median_seconds * 1e3:.0f} ms, {median_seconds / query_seconds:.1f}× "
            f"(worst {max(durations) / query_seconds:.1f}×)"
        )


def measure_cpt_scrolling(driver):
    """Return the median seconds to paint one page of a CPT with 19 binary parents."""
    network = fill_random_rows(
        from_arcs(20, [(parent_id, 19) for parent_id in range(19)]), 19, seed=1
    )
    driver.session.load_state(
        network.with_positions({node_id: node_id * 80 for node_id in range(20)})
    )
    driver.session.selection.select_items([19])
    driver.press_keys("Ctrl+2")
    scroll_bar = driver.window.tabs.get_panel(Tab.TABLE).cpt_view.verticalScrollBar()
    row_indices = itertools.count(0, 9973)
    return statistics.median(
        measure_until_painted(lambda: scroll_bar.setValue(next(row_indices))) for _ in range(40)
    )


def main(output_directory):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(output_directory))
    Application()
    driver = Driver(WindowController.open_window())
    print_table_header(
        "Network", "Open (ms)", "Bare repaint (ms)", *map(str.capitalize, INTERACTION_NAMES)
    )
    path, summary_lines = output_directory / "network.bngui", []
    for name, network in load_networks(generated_node_counts=[1000]).items():
        bngui.save(network, path)
        driver.session.modification.mark_saved()
        open_seconds = measure_seconds(lambda: driver.open_file(path))
        seconds_by_interaction = measure_interactions(driver)
        repaint_seconds = seconds_by_interaction["bare"]
        durations = [seconds_by_interaction[interaction] for interaction in INTERACTION_NAMES]
        cells = (
            f"{seconds * 1e3:.1f} ms, {seconds / repaint_seconds:.1f}×" for seconds in durations
        )
        print_table_row(name, f"{open_seconds * 1e3:.0f}", f"{repaint_seconds * 1e3:.1f}", *cells)
        if name == "munin":
            driver.session.modification.mark_saved()
            driver.open_file(path)
            summary_lines += measure_explore_tools(driver)
            summary_lines.append(f"A click on a state in munin: {measure_state_clicks(driver)}")
    print("", *summary_lines, sep="\n")
    print(f"Scrolling a million cells: {measure_cpt_scrolling(driver) * 1e3:.1f} ms a page")
    driver.session.modification.mark_saved()
    driver.window.main_window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
