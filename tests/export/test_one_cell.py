"""--cell exports a tagged cell with only the earlier code that it needs."""

import numpy as np
import pytest

from tests.export.notebooks import Contents, code, prose, write_notebook


def test_other_cells_stay_out(command, tmp_path):
    write_notebook(
        tmp_path / "a.ipynb",
        prose("private-prose"),
        "%matplotlib inline\nimport pandas as pd\nimport ipywidgets as w  # private-comment",
        "def caption(x):\n    return f'{x} {unit}'\nx = 'private-variable'",
        "size = 'private-earlier-value'\nw.Label('private-widget')",
        "size = 3; unit = 'cm'; slider = w.IntSlider()\nslider.max = 7",
        code("slider.description = caption(size)\nslider", "demo"),
        "w.Label('private-later')",
    )
    said = command("a.ipynb", "--cell", "demo", "-o", "a.html")
    page = Contents(tmp_path / "a.html")
    slider = next(iter(page.snapshot["models"].values()))["state"]
    assert (slider["description"], slider["max"]) == ("3 cm", 7)
    for secret in ("prose", "comment", "variable", "earlier-value", "widget", "later"):
        assert f"private-{secret}" not in page.everything
    assert "code from cells: 2, 3, 5" in said


def test_earlier_draws_from_a_generator_are_repeated(command, tmp_path):
    write_notebook(
        tmp_path / "a.ipynb",
        "import numpy as np\nrng = np.random.RandomState(1)\nfirst = rng.rand()",
        code("rng.rand()", "demo"),
    )
    command("a.ipynb", "--cell", "demo", "-o", "a.html")
    assert float(Contents(tmp_path / "a.html").printed(2)) == np.random.RandomState(1).rand(2)[1]


def test_a_change_that_cannot_be_traced_is_refused_until_tagged(command, tmp_path):
    start, target = "items = []\nalias = items", code("items", "demo")
    write_notebook(tmp_path / "a.ipynb", start, "alias.append(1)", target)
    with pytest.raises(ValueError, match=r"cell 3: alone, it shows something other.*setup"):
        command("a.ipynb", "--cell", "demo", "-o", "a.html")
    write_notebook(tmp_path / "a.ipynb", start, code("alias.append(1)", "setup"), target)
    command("a.ipynb", "--cell", "demo", "-o", "a.html")
    assert Contents(tmp_path / "a.html").printed(3) == "[1]"


def test_a_wrong_tag_lists_the_tags(command, tmp_path):
    write_notebook(tmp_path / "a.ipynb", code("1", "demo"))
    with pytest.raises(ValueError, match=r"tagged dmeo, and a\.ipynb has 0\. Its tags: demo"):
        command("a.ipynb", "--cell", "dmeo", "-o", "a.html")
