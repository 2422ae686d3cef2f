"""Slider to painted picture on White's scene: RegressionLab against each peer."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.timing import jupyterlab, print_table, time_drag
from tests.browser.jupyter import Notebook

TARGETS = {100: 2, 1_000: 2, 10_000: 3, 100_000: 3}
PICTURES = {
    "fitwidgets": ".fw-spectrum svg",
    "matplotlib": "img",
    "ipympl": "canvas",
    "plotly_svg": ".scatterlayer .js-line",
    "plotly_gl": ".scatterlayer .js-line",
    "bqplot": ".bqplot .curve",
    "no_plot": ".noUi-handle",
}
NOT_PEERS = ("fitwidgets", "no_plot")
HOPELESS_MS = 600
"""A peer this slow is not tried with ten times the points."""
IMPORT = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})\n"


def time_slider(notebook: Notebook, library: str, n: int, moves: int) -> tuple[list[float], str]:
    """The laps, and how many points were drawn."""
    code = f"{IMPORT}from benchmarks import scenes\nscenes.{library}({n})"
    output = notebook.show(code, PICTURES[library])
    notebook.page.wait_for_timeout(1000)
    ours = output.get_by_role("slider", name="x to")
    handle = ours if library == "fitwidgets" else output.locator(".noUi-handle")
    laps = time_drag(output, handle, (-5, 0), moves)
    thinned = re.search(r"([\d,]+) of [\d,]+ simulated points drawn", output.inner_text())
    return laps, thinned[1] if thinned else f"{n:,}"


def main(
    sizes: Sequence[int] = tuple(TARGETS),
    libraries: Sequence[str] = tuple(PICTURES),
    rounds: int = 2,
    moves: int = 9,
) -> dict[int, float]:
    """Prints the table, and returns the best peer's median for each size."""
    rows, best_peers, trying = [], {}, list(libraries)
    with jupyterlab() as (browser, server):
        for n in sizes:
            notebook, laps, drawn = Notebook(browser, server), defaultdict(list), {}
            for turn in range(rounds):
                for library in trying[turn:] + trying[:turn]:
                    more, drawn[library] = time_slider(notebook, library, n, moves)
                    laps[library] += more
            notebook.close()
            server.end_kernels()
            times = {library: median(each) for library, each in laps.items()}
            trying = [library for library in trying if times[library] < HOPELESS_MS]
            best = min((ms for name, ms in times.items() if name not in NOT_PEERS), default=0)
            best_peers[n] = best
            cells = [f"{times[each]:.0f}" if each in times else "not run" for each in libraries]
            ratio = f"{best / times['fitwidgets']:.1f}×"
            rows.append([f"{n:,}", drawn["fitwidgets"], *cells, ratio, f"{TARGETS.get(n, 2)}×"])
    print_table(["n", "Points we draw", *libraries, "Against the best peer", "Target"], rows)
    return best_peers
