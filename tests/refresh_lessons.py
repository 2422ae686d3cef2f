"""Runs the lessons and saves their outputs for nbval: `python -m tests.refresh_lessons [01 ...]`.

The arguments are the starts of file names; with none, every lesson is refreshed.

Each widget is saved as its one-line text alone. A saved view without its kernel would greet
students with "model not found".
"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = sorted((Path(__file__).parents[1] / "lessons").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    # In an empty folder, so that nobody's saved work is read into the outputs, and none is left.
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, store_widget_state=False, record_timing=False)
        client.execute(cwd=folder)
    for cell in notebook.cells:
        cell.metadata.pop("trusted", None)
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(WIDGET, None)
    notebook.metadata = {key: notebook.metadata[key] for key in ("kernelspec",)}
    notebook.metadata["language_info"] = {"name": "python"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for start in sys.argv[1:] or [""]:
        chosen = [path for path in LESSONS if path.name.startswith(Path(start).name)]
        if not chosen:
            sys.exit(f"No lesson's file name starts with {start!r}.")
        for path in chosen:
            refresh(path)
