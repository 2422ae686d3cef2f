"""Two-axis drags and clicks, which nothing draws ahead, against version 0.1."""

from __future__ import annotations

from collections import defaultdict
from statistics import median

from playwright.sync_api import Locator

from benchmarks.timing import (
    both_versions,
    jupyterlab,
    open_notebook,
    print_table,
    show,
    time_clicks,
    time_drag,
)
from tests.browser.jupyter import button

# What to show, the handle or button (or None, to click rows), and how far each move goes.
GESTURES = {
    "Drag a point": (
        "fw.RegressionLab(fw.presets.FEW_POINTS, residuals='squares')",
        "Point 3",
        (4, -5),
    ),
    "Drag the heat map's marker, with editor": (
        "m = fw.CompositionMap()\nfw.Lab(m, fw.FunnelLab(m))",
        "The two rates",
        (5, -5),
    ),
    "Click New sample": ("fw.RegressionLab(controls=['new_sample'])", "New sample", None),
    "Click a ranking's row": (
        "import contextlib, io\n"
        "with contextlib.redirect_stderr(io.StringIO()):\n"
        "    board = fw.GroupingBoard(fw.datasets.product_funnel(), 'converted')\n"
        "board",
        None,
        None,
    ),
}


def time_gesture(output: Locator, gesture: str, moves: int) -> list[float]:
    _, name, step = GESTURES[gesture]
    if step:
        return time_drag(output, output.get_by_role("slider", name=name).first, step, moves)
    targets = [button(output, name)] if name else output.locator(".fw-row").all()[3:0:-1]
    return time_clicks(output, targets, moves)


def main(rounds: int = 2, moves: int = 10) -> None:
    laps = defaultdict(list)
    with jupyterlab() as (browser, server), both_versions() as folders:
        notebooks = {name: open_notebook(browser, server, each) for name, each in folders.items()}
        for gesture, (code, *_) in GESTURES.items():
            for version in [*notebooks] * rounds:
                output = show(notebooks[version], code)
                laps[gesture, version] += time_gesture(output, gesture, moves)
    rows = []
    for gesture in GESTURES:
        now, old = (median(laps[gesture, version]) for version in ("now", "0.1"))
        rows.append([gesture, f"{now:.0f}", f"{old:.0f}", f"{old / now:.1f}×", "1×"])
    print_table(["Gesture", "Now", "Version 0.1", "Against 0.1", "Target"], rows)
