"""Where a slider move's time goes: when each stage ends, counted from the pointer event."""

from __future__ import annotations

from collections import defaultdict
from statistics import median

from benchmarks.slider import time_slider
from benchmarks.timing import jupyterlab, open_notebook, print_table

SCENES = [("no_plot", 0), *(("fitwidgets", n) for n in (100, 1_000, 100_000))]
LISTEN = """() => {
  window.moves = [];
  const note = stage => {
    const move = moves.at(-1) ?? {};
    move[stage] ??= performance.now() - move.start;
  };
  addEventListener("pointermove", event => {
    moves.push({ start: event.timeStamp });
    note("heard");
    requestAnimationFrame(() => note("handled"));
  }, true);
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  kernel.anyMessage.connect((_, { msg, direction }) => {
    if (direction === "recv" && msg.content.data?.method === "update") note("answered");
  });
}"""
STAGES = {"heard": "The page hears it", "handled": "Its script ends", "answered": "Python answers"}


def main(moves: int = 12) -> None:
    seen = defaultdict(list)
    with jupyterlab() as (browser, server):
        notebook = open_notebook(browser, server)
        notebook.page.evaluate(LISTEN)
        for scene in SCENES:
            laps = time_slider(notebook, *scene, moves)[1:]
            stages = notebook.page.evaluate("count => moves.slice(-count)", len(laps))
            for lap, stage in zip(laps, stages, strict=True):
                seen[scene].append([*(stage[name] for name in STAGES), lap])
    rows = [
        [
            f"n = {n:,}" if n else "A slider and a label, no plot",
            *(f"{median(column):.1f}" for column in zip(*each, strict=True)),
        ]
        for (_, n), each in seen.items()
    ]
    print_table(["Scene", *STAGES.values(), "Painted"], rows)
