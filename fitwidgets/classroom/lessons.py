"""Finds the lessons, copies them to a working folder, and opens them in JupyterLab."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote


def lessons() -> list[Path]:
    # A wheel holds the lessons inside the package; a checkout, beside it.
    package = Path(__file__).parents[1]
    folder = package / "lessons" if (package / "lessons").is_dir() else package.parent / "lessons"
    return sorted(folder.glob("*.ipynb"))


def copy_lessons(folder: Path, read: Callable[[Path], bytes] = Path.read_bytes) -> str:
    """Copies each lesson that `folder` lacks, and says what it did. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, differing = 0, []
    for lesson in lessons():
        content, target = read(lesson), folder / lesson.name
        try:
            with target.open("xb") as file:
                file.write(content)
            copied += 1
        except FileExistsError:
            if target.read_bytes() != content:
                differing.append(lesson.name)
    report = f"Lessons are in {folder.resolve()} ({copied} copied)."
    if differing:
        report += f"\nKept your own {', '.join(differing)}. Rename one to get a fresh copy."
    return report


def start_jupyterlab(folder: Path, options: Sequence[str]) -> None:
    if find_spec("jupyterlab") is None:
        raise ValueError('JupyterLab is not installed. Add it: pip install "jupyterlab>=4.7"')
    from jupyterlab.labapp import LabApp

    first = quote(lessons()[0].name)
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{first}",
            *options,
        ]
    )
