"""Every other gesture, to the painted picture, in JupyterLab and in an exported page."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator

from benchmarks.timing import jupyterlab, print_table, time_clicks, time_drag
from tests.browser.jupyter import PRELUDE, Notebook
from tests.browser.pages import open_live

# What to show, the handle to drag (or None, to click rows), and how far each move goes.
GESTURES = {
    "Slider, n = 1,000": ("fw.RegressionLab()", "x to", (-5, 0)),
    "Funnel level": ("fw.FunnelLab()", "Rate of Desktop", (0, -5)),
    "Funnel divider": ("fw.FunnelLab()", "Divider", (9, 0)),
    "Point": ("fw.RegressionLab(fw.presets.FEW_POINTS, residuals='squares')", "Point 3", (4, -5)),
    "My line, n = 1,000": ("fw.RegressionLab(my_line=True)", "My line, left", (0, 5)),
    "Sweep cursor, with plot and bar": (
        "s = fw.SweepPlot(fw.Simulation())\nfw.Lab(s, fw.RegressionPlot(s), fw.SpectrumBar(s))",
        "Cursor",
        (-9, 0),
    ),
    "Likelihood cursor": ("fw.LikelihoodCurve(measures=True)", "My rate", (-9, 0)),
    "Heat map marker, with editor": (
        "m = fw.CompositionMap()\nfw.Lab(m, fw.FunnelLab(m))",
        "The two rates",
        (5, -5),
    ),
    "Heat map composition": ("fw.CompositionMap()", "Users in Desktop", (-9, 0)),
    "Ranking row": ("fw.GroupingBoard(fw.datasets.product_funnel(), 'converted')", None, (0, 0)),
}
SCREEN = {"viewport": {"width": 1280, "height": 1200}}


def time_gesture(output: Locator, gesture: str, moves: int) -> list[float]:
    _, handle, step = GESTURES[gesture]
    output.page.wait_for_timeout(700)
    if handle is None:
        return time_clicks(output, output.locator(".fw-row").all()[::-1], moves)
    return time_drag(output, output.get_by_role("slider", name=handle).first, step, moves)


def main(limit: float | None = None, rounds: int = 1, moves: int = 12) -> None:
    """`limit` is the best peer's slider move at n = 1,000, from the same run."""
    laps = defaultdict(list)
    with jupyterlab() as (browser, server), tempfile.TemporaryDirectory() as folder:
        notebook, script = Notebook(browser, server, **SCREEN), Path(folder) / "gesture.py"
        for _ in range(rounds):
            for gesture, (code, *_) in GESTURES.items():
                laps[gesture, "notebook"] += time_gesture(notebook.show(code), gesture, moves)
                script.write_text(PRELUDE + code, "utf-8")
                page = open_live(browser, script, folder, **SCREEN)
                laps[gesture, "page"] += time_gesture(page.locator("main"), gesture, moves)
                page.context.close()
    rows = []
    for gesture in GESTURES:
        times = [median(laps[gesture, host]) for host in ("notebook", "page")]
        ratio = f"{limit / max(times):.1f}×" if limit else "not run"
        rows.append([gesture, *(f"{ms:.0f}" for ms in times), ratio])
    print_table(
        ["Gesture", "JupyterLab", "Exported page", "Slower one against the best peer"], rows
    )
