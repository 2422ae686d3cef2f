"""A printed number is either current or marked."""

import pytest

from fitwidgets.export.build import export
from tests.export.notebooks import Contents, write_notebook

RERUN, START, NEW = "Run again", "does not follow your changes", "new each time"
CELLS = {
    "import fitwidgets as fw, numpy as np\nsim = fw.Simulation()\nlive = fw.Live(sim)": [],
    "print(live.value.sigma)\nfw.SpectrumBar(live)": [START],
    "print(sim.spectrum.r2, fw.metrics.r2([1, 2], [1, 3]))": [],
    "live.value.spectrum.r2": [RERUN, START],
    "def score():\n    return live.value.sigma\nfirst = score()": [],
    "score()": [RERUN, START],
    "first * 2": [START],
    "log = []\nlive.observe(log.append);": [],
    "len(log)": [RERUN, START],
    "other = fw.Live(sim)\nprint(other.value.n)": [START],
    "fw.SpectrumBar(other)": [],
    "np.random.rand()": [NEW],
    "fw.SpectrumBar(fw.Regression([1, 2, 3], np.random.rand(3)))": [NEW],
    "np.random.RandomState(1).rand(), object()": [],
}


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    made = export(write_notebook(folder / "a.ipynb", *CELLS), folder / "a.html")
    main = Contents(made.entry).html.partition("<main>")[2].partition("</main>")[0]
    return dict(zip(CELLS, main.split('class="page-cell"')[1:], strict=True))


@pytest.mark.parametrize("source", CELLS)
def test_each_cell_has_the_labels_that_are_true_of_it(cells, source):
    assert [label for label in (RERUN, START, NEW) if label in cells[source]] == CELLS[source]
