"""Slider to painted picture on White's scene: RegressionLab against each peer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from benchmarks.timing import ROUND_TRIP, jupyterlab, open_notebook, print_table, show, time_drag
from tests.browser.jupyter import Notebook, slider
from tests.browser.slow_link import slow_link

# The number of points, whether the link is slow, and the target against the best peer.
CASES = (
    (100, False, 3),
    (1_000, False, 3),
    (1_000, True, 8),
    (10_000, False, 5),
    (100_000, False, 8),
)
LIBRARIES = {
    "fitwidgets": ("fitwidgets", ".fw svg"),
    "matplotlib": ("`interact` + matplotlib", "img"),
    "ipympl": ("ipympl", "canvas"),
    "plotly_svg": ("plotly SVG", ".scatterlayer .js-line"),
    "plotly_gl": ("plotly GL", ".scatterlayer .js-line"),
    "bqplot": ("Plain bqplot", ".bqplot .curve"),
}
OUT_OF_THE_RACE = 2
"""A peer this many times slower than the best gets no second round."""
HOPELESS_MS = 400
"""A peer this slow on loopback is not tried with ten times the points."""


def time_slider(notebook: Notebook, library: str, n: int, moves: int) -> list[float]:
    picture = LIBRARIES[library][1] if library in LIBRARIES else ".noUi-handle"
    output = show(notebook, f"from benchmarks import scenes\nscenes.{library}({n})", picture)
    ours = library == "fitwidgets"
    handle = slider(output, "x to") if ours else output.locator(".noUi-handle")
    return time_drag(output, handle, (-5, 0), moves)


def race(
    notebook: Notebook, libraries: Sequence[str], n: int, rounds: int, moves: int
) -> tuple[dict[str, float], dict[str, float]]:
    """Each library's median first move, and its median later move."""
    firsts, laps, racing = defaultdict(list), defaultdict(list), list(libraries)
    for _ in range(rounds):
        for library in racing:
            first, *later = time_slider(notebook, library, n, moves)
            firsts[library].append(first)
            laps[library] += later
        slowest = OUT_OF_THE_RACE * best_peer({name: median(each) for name, each in laps.items()})
        racing = [
            each for each in racing[::-1] if each == "fitwidgets" or median(laps[each]) < slowest
        ]
    first_moves, later_moves = ({k: median(v) for k, v in each.items()} for each in (firsts, laps))
    return first_moves, later_moves


def best_peer(times: dict[str, float]) -> float:
    return min(ms for library, ms in times.items() if library != "fitwidgets")


def main(libraries: Sequence[str] = tuple(LIBRARIES), rounds: int = 2, moves: int = 7) -> None:
    rows, first_rows, trying = [], [], list(libraries)
    with jupyterlab() as (browser, server), slow_link(server.port, ROUND_TRIP) as port:
        for n, slow, target in CASES:
            notebook = open_notebook(browser, server, port=port if slow else None)
            firsts, times = race(notebook, trying, n, rounds, moves)
            notebook.close()
            server.end_kernels()
            trying = [each for each in trying if slow or times[each] < HOPELESS_MS]
            case = f"{n:,}, {ROUND_TRIP * 1000:.0f} ms round trip" if slow else f"{n:,}"
            cells = [f"{times[each]:.0f}" if each in times else "not run" for each in libraries]
            ratio = best_peer(times) / times["fitwidgets"]
            rows.append([case, *cells, f"{ratio:.1f}×", f"{target}×"])
            ours, theirs = firsts["fitwidgets"], best_peer(firsts)
            first_rows.append([case, f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}×"])
    names = [LIBRARIES[each][0] for each in libraries]
    print_table(["n", *names, "Against the best peer", "Target"], rows)
    print_table(["First move, n", "fitwidgets", "Best peer", "Against it"], first_rows)
