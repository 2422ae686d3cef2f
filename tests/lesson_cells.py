"""Runs a lesson's code in this process, for tests that need the very labs that it shows."""

import ast
import json
from pathlib import Path

import ipywidgets
import nbformat

from tests.refresh_lessons import LESSONS
from tests.views.gestures import Browser

REVEAL = "Reveal without guessing"

CODE = {
    path.stem: [
        cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"
    ]
    for path in LESSONS
}
CODE_OF_0_1 = json.loads(Path(__file__).with_name("lessons_0.1.json").read_text("utf-8"))
"""The code cells of the lessons in version 0.1, of which students have copies."""


def widgets_of(cells):
    """Runs the cells in turn, and yields the code and the result of each that ends in a widget."""
    names = {}
    for source in cells:
        module = ast.parse(source)
        last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
        exec(compile(module, "<cell>", "exec"), names)
        shown = last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)
        if isinstance(shown, ipywidgets.Widget):
            yield source, shown


def opened_labs(cells):
    """As `widgets_of`, with each prediction revealed on the way."""
    for source, lab in widgets_of(cells):
        page = Browser(lab)
        while REVEAL in page.inputs():
            page.press(REVEAL)
        yield source, lab
