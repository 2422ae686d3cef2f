"""The first lab of a fresh kernel and page, from running the cell to drawn, against version 0.1."""

from __future__ import annotations

from collections import defaultdict
from statistics import median

from benchmarks.timing import both_versions, jupyterlab, lap, open_notebook, print_table
from tests.browser.jupyter import Notebook

CODE = "import fitwidgets as fw\nfw.RegressionLab()"
PICTURES = {"now": ".fw-chart svg", "0.1": ".bqplot .curve"}
RUN = """async code => {
  const [cell] = jupyterapp.shell.currentWidget.content.widgets;
  cell.model.sharedModel.setSource(code);
  await new Promise(done => setTimeout(done, 700));
  stopwatch.watch(cell.outputArea.node);
  const started = performance.now();
  await jupyterapp.commands.execute("notebook:run-cell");
  return performance.now() - started;
}"""


def time_first_lab(notebook: Notebook, picture: str) -> tuple[float, float]:
    """When the cell ends, and when its output is drawn."""
    ran = notebook.page.evaluate(RUN, CODE)
    notebook.page.locator(picture).first.wait_for(state="attached")
    return ran, lap(notebook.page)


def main(rounds: int = 3) -> None:
    laps = defaultdict(list)
    with jupyterlab() as (browser, server), both_versions() as folders:
        for version in [*folders] * rounds:
            notebook = open_notebook(browser, server, folders[version])
            laps[version].append(time_first_lab(notebook, PICTURES[version]))
            notebook.close()
            server.end_kernels()
    rows = []
    for index, (stage, target) in enumerate((("The cell ends", ""), ("The lab is drawn", "0.50"))):
        now, old = (median(each[index] for each in laps[version]) for version in ("now", "0.1"))
        rows.append([stage, f"{now:,.0f}", f"{old:,.0f}", f"{now / old:.2f}", target])
    print_table(["First lab", "Now", "Version 0.1", "Now ÷ 0.1", "Target"], rows)
