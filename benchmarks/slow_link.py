"""How many stops are painted in one sweep of each one-axis handle, over a slow link."""

from __future__ import annotations

import time
from collections.abc import Sequence

from playwright.sync_api import Locator

from benchmarks.timing import (
    ROUND_TRIP,
    dragger,
    grab,
    jupyterlab,
    open_notebook,
    print_table,
    show,
    watch,
)
from tests.browser.jupyter import Notebook
from tests.browser.slow_link import slow_link

SWEEP_SECONDS = 1.5
REACTION_MS = 200
"""From the pointer's arrival on the handle to its first move."""
_LAB, _FUNNEL, _MINE = "fw.RegressionLab()", "fw.FunnelLab()", "fw.RegressionLab(my_line=True)"
_LOGISTIC = "fw.LogisticLab(fw.presets.EXAM)"
# What to show, and the start of the handle's name.
HANDLES = {
    "Slider: x to": (_LAB, "x to"),
    "Slider: x to, n = 100,000": ("fw.RegressionLab(fw.Simulation(n=100_000))", "x to"),
    "Slider: noise": (_LAB, "Noise"),
    "Slider: points": (_LAB, "Points n"),
    "Slider: degree": (_LAB, "Degree"),
    "My line: an end": (_MINE, "My line, left"),
    "My line: the middle": (_MINE, "My line, middle"),
    "Sweep cursor, with plot and bar": (
        "s = fw.SweepPlot(fw.Simulation())\nfw.Lab(s, fw.RegressionPlot(s), fw.SpectrumBar(s))",
        "Cursor",
    ),
    "Funnel level": (_FUNNEL, "Rate of Desktop"),
    "Funnel divider": (_FUNNEL, "Divider"),
    "Likelihood cursor": ("fw.LikelihoodCurve(measures=True)", "My rate"),
    "Heat map composition": ("fw.CompositionMap()", "Users in Desktop"),
    "A prediction's guess": (
        f"lab = {_LAB}\nfw.Lab(fw.Prediction(lab, 'Where?'), lab)",
        "My guess",
    ),
    "Logistic midpoint": (_LOGISTIC, "My curve, midpoint"),
    "Logistic steepness": (_LOGISTIC, "My curve, steepness"),
}
Place = tuple[int, int]


def far_end(handle: Locator, start: Place) -> Place:
    """Near the end of the handle's slider or chart that is further from it."""
    vertical = handle.get_attribute("aria-orientation") == "vertical"
    box = handle.evaluate(
        "handle => (handle.closest('.fw-chart') ?? handle).getBoundingClientRect().toJSON()"
    )
    low, high = (box["top"], box["bottom"]) if vertical else (box["left"], box["right"])
    ends = (low + 0.05 * (high - low), high - 0.05 * (high - low))
    far = round(max(ends, key=lambda end: abs(end - start[vertical])))
    return (start[0], far) if vertical else (far, start[1])


def sweep(handle: Locator) -> list[Place]:
    """Drags a handle to its far end at a steady speed, and gives the places that it passed."""
    page, move_to, start = handle.page, dragger(handle.page), grab(handle)
    arrived, end, places = time.perf_counter(), far_end(handle, start), []
    page.wait_for_timeout(max(0, REACTION_MS - 1000 * (time.perf_counter() - arrived)))
    began = time.perf_counter()
    while (share := (time.perf_counter() - began) / SWEEP_SECONDS) < 1:
        x, y = (round(a + share * (b - a)) for a, b in zip(start, end, strict=True))
        move_to(x, y)
        places.append((x, y))
    return places


def _handle(notebook: Notebook, code: str, name: str) -> Locator:
    output = show(notebook, code)
    watch(output, "pointermove")
    return output.get_by_role("slider", name=name).first


def stops_painted(far: Notebook, near: Notebook, code: str, name: str) -> tuple[int, int]:
    """How many of the different pictures along a sweep were shown while the hand was at them.

    The right pictures come from a second notebook, which waits for Python at every place.
    """
    handle = _handle(far, code, name)
    far.page.evaluate("stopwatch.film()")
    places = sweep(handle)
    film = far.page.evaluate("stopwatch.cut()")
    far.page.mouse.up()

    grab(_handle(near, code, name))
    move_to = dragger(near.page)
    at_first, right = near.page.evaluate("stopwatch.answer()"), {}
    for place in dict.fromkeys(places):
        move_to(*place)
        right[place] = near.page.evaluate("stopwatch.answer()")
    near.page.mouse.up()
    painted = {picture for x, y, picture in film if right.get((x, y)) == picture}
    return len(painted - {at_first}), len(set(right.values()) - {at_first})


def main(handles: Sequence[str] = tuple(HANDLES)) -> None:
    rows = []
    with jupyterlab() as (browser, server), slow_link(server.port, ROUND_TRIP) as port:
        far, near = open_notebook(browser, server, port=port), open_notebook(browser, server)
        for label in handles:
            painted, reached = stops_painted(far, near, *HANDLES[label])
            rows.append([label, reached, painted, f"{painted / reached:.0%}", "90%"])
    print_table(["Handle", "Stops reached", "Painted", "Share", "Target"], rows)
