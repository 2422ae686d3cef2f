"""RegressionFigure with its bar, on small and large data, in JupyterLab and in an exported page."""

from __future__ import annotations

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.timing import (
    SCREEN,
    add_stopwatch,
    jupyterlab,
    open_notebook,
    print_table,
    show,
    time_drag,
)
from tests.browser.jupyter import PRELUDE, slider
from tests.browser.pages import open_live

LAB = "f = fw.RegressionFigure(fw.Simulation(n={}).fit, mode={!r})\nfw.Lab(f, fw.SpectrumBar(f))"
# The mode, what is dragged, how far each move goes, and the sizes.
GESTURES = {
    "Drag a point": ("points", ".dot >> nth=5", (3, 6), (10, 60)),
    "Brush a range": ("range", ".overlay", (25, 0), (60, 1_000, 100_000, 1_000_000)),
    "Pan": ("pan", ".fw-figure rect[style*='cursor: move']", (12, 4), (60, 1_000, 1_000_000)),
}


def main(moves: int = 7) -> None:
    rows, page_rows = [], []
    with jupyterlab() as (browser, server), tempfile.TemporaryDirectory() as folder:
        notebook = open_notebook(browser, server)
        for gesture, (mode, part, step, sizes) in GESTURES.items():
            for n in sizes:
                output = show(notebook, LAB.format(n, mode), part)
                laps = time_drag(output, output.locator(part), step, moves)
                rows.append([gesture, f"{n:,}", f"{median(laps):.0f}", f"{max(laps):.0f}"])
        notebook.close()

        script = Path(folder) / "lab.py"
        for gesture, code, find, step in (
            ("Slider", "fw.RegressionLab()", lambda page: slider(page, "x to"), (-5, 0)),
            ("Brush", LAB.format(1000, "range"), lambda page: page.locator(".overlay"), (25, 0)),
        ):
            script.write_text(PRELUDE + code, "utf-8")
            page = open_live(browser, script, folder, **SCREEN)
            add_stopwatch(page)
            page.wait_for_timeout(500)
            first, *later = time_drag(page.locator("main"), find(page), step, moves)
            page_rows.append([f"{gesture}, n = 1,000", f"{first:.0f}", f"{median(later):.0f}"])
            page.context.close()
    print_table(["RegressionFigure", "n", "Median", "Worst"], rows)
    print_table(["In an exported page", "First move", "Later moves"], page_rows)
