"""However a solution is marked, it is left out of the page, or the export stops and says why."""

import pytest
from nbformat.v4 import new_raw_cell

from fitwidgets.export.build import export
from fitwidgets.export.document import read_documents
from tests.export.notebooks import Contents, code, prose, write_notebook


def tagged(tag):
    return lambda secret: [code(f"print('{secret}')", tag)]


def written(source):
    return lambda secret: [code(source.replace("?", f"print('{secret}')"))]


SECRETS = {
    **{
        tag: tagged(tag)
        for tag in ("remove_cell", "Remove-cell", "solution", "Solutions", "instructor-only")
    },
    "nbgrader": written("kept = 1\n### BEGIN SOLUTION\n?\n### END SOLUTION"),
    "in a function": written("def f():\n    # begin solution\n    ?\n    # end solution"),
    "hidden tests": written("### BEGIN HIDDEN TESTS\n?\n### END HIDDEN TESTS"),
    "otter's line": written("? # SOLUTION"),
    "quarto": written("#| include: false\n?"),
    "quarto's tags": written("#| tags: [remove-cell]\n?"),
    "nbdev": written("#|hide\n?"),
    "unused": lambda secret: [code(f"key = '{secret}'", "remove-input", "remove_output")],
    "output": lambda secret: [code(f"print('{secret[::-1]}'[::-1])", "remove-output")],
    "stdout": lambda secret: [code(f"print('{secret[::-1]}'[::-1])", "remove-stdout")],
    "nbsphinx": lambda secret: [code(f"'{secret}'", nbsphinx="hidden")],
    "answer cell": lambda secret: [code(f"'{secret}'", nbgrader={"solution": True})],
    "markdown": lambda secret: [prose(secret, metadata={"tags": ["remove-input"]})],
    "in prose": lambda secret: [
        prose(f"Why?\n=== BEGIN MARK SCHEME ===\n{secret}\n=== END MARK SCHEME ===")
    ],
    "across cells": lambda secret: [
        new_raw_cell("# BEGIN SOLUTION"),
        prose(secret),
        code(f"'{secret}'"),
        new_raw_cell("# END SOLUTION"),
    ],
}


def secret_of(name):
    return f"secret-{list(SECRETS).index(name)}-here"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    cells = [cell for name, make in SECRETS.items() for cell in make(secret_of(name))]
    needed = "#| include: false\nbase = 40"
    write_notebook(folder / "a.ipynb", needed, "base + 2", *cells, "kept")
    return Contents(export(folder / "a.ipynb", folder / "a.html").entry)


@pytest.mark.parametrize("name", SECRETS)
def test_a_solution_is_nowhere_in_the_page(page, name):
    assert secret_of(name) not in page.everything


def test_unseen_set_up_still_runs(page):
    assert page.printed(2) == "42"
    assert ">40<" not in page.html


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["### BEGIN SOLUTION\nx = 1"], "cell 1: a solution begins here and has no end"),
        (["x = 1\n### END SOLUTION"], "cell 1: .* has no beginning"),
        ([prose("```{solution} one\n42\n```")], "cell 1: .*hides something"),
        ([prose("::: {.content-hidden}\n42\n:::")], "cell 1: .*hides something"),
        ([prose("```{dropdown} Why?\n42\n```")], "cell 1: .*hides something"),
        (["x = 1  ### BEGIN SOLUTION (a)"], "cell 1: .*hides something"),
        ([code("x = 1", "solution"), "x"], "(?s)cell 2.*NameError.*Solutions.*cells: 1"),
        (
            ["def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION", "print(f())"],
            "(?s)cell 2.*Solutions are left out",
        ),
    ],
)
def test_what_cannot_be_honoured_stops_the_export(command, tmp_path, cells, message):
    write_notebook(tmp_path / "a.ipynb", *cells)
    with pytest.raises(ValueError, match=message):
        command("a.ipynb", "-o", "a.html")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (code("1", "hide-cell"), ("folded", "folded")),
        (code("1", "hide_output"), ("shown", "folded")),
        (code("1", jupyter={"source_hidden": True, "outputs_hidden": True}), ("folded", "folded")),
        (code("1", collapsed=True), ("shown", "folded")),
        (code("#| echo: false\n1"), ("removed", "shown")),
        (code("solution = 1  # the solution of x = 1"), ("shown", "shown")),
    ],
)
def test_cells_fold_as_they_did_for_their_author(tmp_path, cell, expected):
    ((read,),) = [one.cells for one in read_documents(write_notebook(tmp_path / "a.ipynb", cell))]
    assert (read.input, read.output) == expected


def test_a_collapsed_section_is_folded_up_to_the_next_heading(command, tmp_path):
    heading = prose("## Answer", metadata={"jp-MarkdownHeadingCollapsed": True})
    write_notebook(tmp_path / "a.ipynb", heading, prose("### Why"), prose("42"), prose("## Next"))
    command("a.ipynb", "-o", "a.html")
    assert Contents(tmp_path / "a.html").html.count(">Hidden text</summary>") == 2
