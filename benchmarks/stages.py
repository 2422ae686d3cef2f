"""Where a slider move's time goes: when each stage ends, counted from the pointer event."""

from __future__ import annotations

from collections import defaultdict
from statistics import median

from benchmarks.slider import time_slider
from benchmarks.timing import jupyterlab, print_table
from tests.browser.jupyter import Notebook

SCENES = [("no_plot", 0), *(("fitwidgets", n) for n in (100, 1_000, 10_000, 100_000))]
LISTEN = """() => {
  window.moves = [];
  addEventListener("pointermove", event => moves.push({ start: event.timeStamp }), true);
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  kernel.anyMessage.connect((_, { msg, direction }) => {
    const [move, stage] = [moves.at(-1) ?? {}, msg.content.execution_state ?? direction];
    move[stage] ??= performance.now() - move.start;
  });
}"""
STAGES = {
    "send": "Sent",
    "busy": "Kernel's first sign of life",
    "recv": "First update arrives",
    "idle": "All updates applied",
}


def main(rounds: int = 2, moves: int = 9) -> None:
    seen = defaultdict(list)
    with jupyterlab() as (browser, server):
        notebook = Notebook(browser, server)
        notebook.page.evaluate(LISTEN)
        for _ in range(rounds):
            for scene in SCENES:
                laps, _ = time_slider(notebook, *scene, moves)
                stages = notebook.page.evaluate("count => moves.slice(-count)", moves)
                for lap, stage in zip(laps, stages, strict=True):
                    seen[scene].append([*(stage[name] for name in STAGES), lap])
    rows = [
        [f"n = {n:,}" if n else "No plot", *(f"{median(c):.0f}" for c in zip(*each, strict=True))]
        for (_, n), each in seen.items()
    ]
    print_table(["Scene", *STAGES.values(), "Painted"], rows)
