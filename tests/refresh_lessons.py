"""Runs the lessons and saves their outputs for nbval: `python -m tests.refresh_lessons`.

Each widget is saved as its one-line text alone. A saved view without its kernel would greet
students with "model not found".
"""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = sorted((Path(__file__).parents[1] / "lessons").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"

if __name__ == "__main__":
    for path in LESSONS:
        notebook = nbformat.read(path, as_version=4)
        NotebookClient(notebook, store_widget_state=False, record_timing=False).execute()
        for cell in notebook.cells:
            cell.metadata.pop("trusted", None)
            for output in cell.get("outputs", ()):
                output.get("data", {}).pop(WIDGET, None)
        notebook.metadata = {key: notebook.metadata[key] for key in ("kernelspec",)}
        notebook.metadata["language_info"] = {"name": "python"}
        nbformat.write(notebook, path)
