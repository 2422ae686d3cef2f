"""How soon the picture settles after 60 quick moves, with a 100 ms round trip to the kernel."""

from __future__ import annotations

import random
from statistics import median

from benchmarks.gestures import GESTURES
from benchmarks.timing import grab, jupyterlab, lap, print_table, watch
from tests.browser.jupyter import Notebook
from tests.browser.slow_link import slow_link

TARGET_MS = 250


def main(rounds: int = 9) -> None:
    rows, chance = [], random.Random(0)
    with jupyterlab() as (browser, server), slow_link(server.port, round_trip=0.1) as port:
        notebook = Notebook(browser, server, port=port)
        page = notebook.page
        for gesture, step in (("Slider, n = 1,000", (-2.5, 0)), ("Funnel level", (0, -2))):
            code, name, _ = GESTURES[gesture]
            laps = []
            for _ in range(rounds):
                output = notebook.show(code)
                page.wait_for_timeout(700)
                watch(output, "pointermove")
                x, y = grab(output.get_by_role("slider", name=name))
                for move in range(1, 61):
                    # Uneven pauses, so that the last move falls anywhere in a round trip.
                    page.wait_for_timeout(chance.uniform(0, 8))
                    page.mouse.move(x + move * step[0], y + move * step[1])
                laps.append(lap(page))
                page.mouse.up()
            rows.append([gesture, f"{median(laps):.0f}", f"{max(laps):.0f}", TARGET_MS])
    print_table(["Settling after the last move", "Median", "Worst", "Target"], rows)
