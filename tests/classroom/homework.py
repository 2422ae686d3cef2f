"""A small lesson, and a student who works through it."""

import base64
from pathlib import Path
from types import SimpleNamespace

import nbformat

from fitwidgets.classroom import worksheet
from tests.views.gestures import Browser

CELLS = [
    'import fitwidgets as fw\nsheet = fw.Worksheet("quiz")\nsheet',
    "lab = fw.RegressionLab(fw.presets.FEW_POINTS)\n"
    'guess = fw.Prediction(lab, "Where will the line land?", explain="Hours tell a lot.")\n'
    'first = sheet.add("guess", guess, lab)\nfirst',
    "game = fw.RegressionLab(fw.presets.FEW_POINTS, my_line=True)\n"
    'match = fw.Challenge(game, "match the best line")\n'
    'second = sheet.add("match", match, game)\nsecond',
    'poll = fw.Prediction(None, "Can R² be negative?", ["Yes", "No"], answer="Yes")\n'
    'sheet.add("poll", poll)',
    'points = sheet.add("points", fw.RegressionLab(fw.presets.FEW_POINTS))\npoints',
]
WORK = Path("quiz.work.json")
BEST_LINE = (50, 82)


def run(cells=CELLS):
    names = {}
    exec("\n".join(cells), names)
    return SimpleNamespace(**names)


def restart(cells=CELLS):
    """As in a new kernel, or in a second tab while the first stays open."""
    worksheet.keepers.clear()
    return run(cells)


def write_lesson(cells=CELLS, name="lesson.ipynb"):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, name)
    return name


def hand_in(path, student, guess=0.6, line=BEST_LINE, poll="Yes", cells=CELLS):
    WORK.unlink(missing_ok=True)
    kernel = restart(cells)
    kernel.sheet.student = student
    kernel.guess.commit(guess)
    kernel.poll.commit(poll)
    kernel.game.live.update(my_line=line)
    Path(path).parent.mkdir(exist_ok=True)
    kernel.sheet.save(path)
    WORK.unlink()
    worksheet.keepers.clear()
    return Path(path)


def upload(widget, label, name, data):
    content = base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
    return Browser(widget).press(label, name=name, content=content)
