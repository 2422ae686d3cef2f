"""What a lab costs a shared hub, and whether drawing ahead keeps anything else waiting."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median

from benchmarks.slow_link import sweep
from benchmarks.timing import (
    both_versions,
    jupyterlab,
    open_notebook,
    place_of,
    print_table,
    show,
)
from tests.browser.jupyter import Notebook, slider

CPU = "__import__('time').process_time()"
HEAVY = {
    "A truth that takes 40 ms a call": """
import time
def slow(x):
    end = time.perf_counter() + 0.04
    while time.perf_counter() < end: pass
    return np.log(x)
lab = fw.RegressionLab(fw.Simulation(slow))""",
    "1,000,000 points": "lab = fw.RegressionLab(fw.Simulation(n=1_000_000))",
}
MOVE = "lambda: lab.live.update(x_range=(1, 20 + np.random.rand()))"
TIME_CELL = """async () => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const started = performance.now();
  await kernel.requestExecute({ code: "lab.live.hidden = ()", silent: true }).done;
  return performance.now() - started;
}"""
TIME_JUMP = """async slider => {
  const started = performance.now();
  slider.value = (Number(slider.value) + 47) % 120 + 5;
  for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type));
  await stopwatch.answer();
  return performance.now() - started;
}"""


def cost(notebook: Notebook, work: Callable[[], object]) -> list[str]:
    """The kernel's CPU time, messages and bytes during `work` and the half second after it."""
    before = notebook.python(CPU)
    notebook.page.wait_for_timeout(100)
    notebook.page.evaluate("stopwatch.listen()")
    work()
    notebook.page.wait_for_timeout(500)
    messages, size = notebook.page.evaluate("stopwatch.heard()")
    return [f"{1000 * (notebook.python(CPU) - before):.0f}", messages, f"{size / 1000:,.0f}"]


def costs(notebook: Notebook, n: int) -> dict[str, list[str]]:
    page, output = notebook.page, show(notebook, f"fw.RegressionLab(fw.Simulation(n={n}))")
    handle = output.get_by_role("slider", name="x to").first
    return {
        "Pointing at the slider": cost(notebook, lambda: page.mouse.move(*place_of(handle))),
        "Resting there": cost(notebook, lambda: page.wait_for_timeout(500)),
        "One sweep": cost(notebook, lambda: (sweep(handle), page.mouse.up())),
    }


def delays(notebook: Notebook, code: str, rounds: int) -> list[list[str]]:
    """For a cell and for a gesture: its time alone, and while frames are being drawn."""
    page, output = notebook.page, show(notebook, f"{code}\nlab")
    output.evaluate("output => stopwatch.watch(output)")
    handle = slider(output, "x to")
    one_frame = 1000 * min(notebook.python(f"__import__('timeit').repeat({MOVE}, number=1)"))
    rows = []
    for name, timed in (
        ("A cell", lambda: page.evaluate(TIME_CELL)),
        ("A gesture", lambda: handle.evaluate(TIME_JUMP)),
    ):
        alone, beside = [], []
        for turn in range(rounds):
            alone.append(timed())
            page.mouse.move(*place_of(handle))
            page.wait_for_timeout(20 + 13 * turn)
            beside.append(timed())
            page.mouse.move(0, 0)
            page.wait_for_timeout(150 + one_frame)
        times = (median(alone), median(beside), max(beside), one_frame)
        rows.append([name, *(f"{ms:.0f}" for ms in times)])
    return rows


def main(rounds: int = 6) -> None:
    with jupyterlab() as (browser, server), both_versions() as folders:
        now, old = (open_notebook(browser, server, folder) for folder in folders.values())
        rows = []
        for n in (1_000, 100_000):
            ours, theirs = costs(now, n), costs(old, n)
            rows += [[f"{name}, n = {n:,}", *ours[name], *theirs[name]] for name in ours]
        heads = ["CPU", "Messages", "kB"]
        print_table(["", *heads, *(f"0.1: {head}" for head in heads)], rows)
        rows = [[name, *row] for name, code in HEAVY.items() for row in delays(now, code, rounds)]
        heads = ["Alone", "While drawing ahead", "Worst", "One frame's work"]
        print_table(["Lab", "Waiting for", *heads], rows)
