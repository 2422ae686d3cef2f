"""Keeps a student's work through re-runs, restarts and reloads, and hands it in."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from fitwidgets.classroom.gate import Gate, GateView
from fitwidgets.classroom.prediction import NoLab
from fitwidgets.classroom.sheet_view import SheetView, open_hand_in
from fitwidgets.classroom.work import document, stores
from fitwidgets.classroom.work.entry import Entry
from fitwidgets.classroom.work.keeper import Keeper
from fitwidgets.classroom.work.results import RESERVED, results
from fitwidgets.core import page_storage
from fitwidgets.core.live import Live, checked
from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.lab import Lab
from fitwidgets.views.host.moment import Moment
from fitwidgets.views.host.widget import Host, live_of, mounted

_NAME = re.compile(r"\w[\w .-]{0,59}")
_LONGEST_KEY = 60

keepers: dict[tuple[Any, str], Keeper] = {}
"""By place and name, so that running a Worksheet's cell again carries on with the same work."""
_grading: list[tuple[str, dict[str, Keeper]]] = []


@contextmanager
def detached(student: str = "") -> Iterator[dict[str, Keeper]]:
    """Collects the worksheets made inside it, by name. They read and write no file."""
    if _grading:
        raise ValueError("A lesson that is being graded cannot run another.")
    _grading.append((student, {}))
    try:
        yield _grading[0][1]
    finally:
        _grading.clear()


def _keeper(name: str, folder: str | os.PathLike[str]) -> Keeper:
    if _grading:
        student, made = _grading[0]
        made.setdefault(name, Keeper(name, stores.Store())).rename(student)
        return made[name]
    if stores.is_shared_app():
        return Keeper(name, stores.VisitStore())
    storage, path = page_storage.current, stores.work_file(Path(folder).resolve(), name)
    place = (storage or path, name)
    if place not in keepers or keepers[place].was_deleted():
        store = stores.BrowserStore(storage, path.name) if storage else stores.FileStore(path)
        keepers[place] = keeper = Keeper(name, store)
        if storage:
            storage.observe(lambda written: keeper.sync())
    keepers[place].sync()
    return keepers[place]


def _contents(widget: Any) -> Iterator[tuple[Live[Any], Mount | None]]:
    """Every Live in a view or a box of them, with each of its mounts."""
    if isinstance(widget, Host):
        yield from ((mount.live, mount) for mount in widget.mounts)
    elif live := live_of(widget):
        yield live, None
    for child in getattr(widget, "children", ()):
        yield from _contents(child)


def _sampler(own_sample: Any, live: Live[Any], mounts: list[Mount]) -> Callable[[int], Any]:
    first, views = live.initial, tuple(mount.first for mount in mounts if mount.live is live)

    @lru_cache(maxsize=2)
    def sample(seed: int) -> Any:
        made = own_sample(seed) if callable(own_sample) else first.replace(seed=seed).new_sample()
        return Moment(checked(made), made, {}, views).state().value

    if not callable(own_sample) and not (
        hasattr(first, "new_sample") and sample(0).spectrum != sample(2).spectrum
    ):
        raise ValueError(
            "own_sample=True needs simulated data. For other data, give a function that makes the "
            "value from a seed."
        )
    return sample


class Worksheet(Host):
    """Keeps the state of all that is added to it. Shown, it has the name, progress and Hand in.

    Parameters
    ----------
    name : of the assignment. Work is kept in NAME.work.json or, in a page, in the browser.
    folder : where that file goes. By default it is the working folder, beside the notebook.
    """

    def __init__(self, name: str, *, folder: str | os.PathLike[str] = ".") -> None:
        if not isinstance(name, str) or not _NAME.fullmatch(name) or name != document.tidy(name):
            raise ValueError(
                "A worksheet's name goes into a file's, so it takes up to 60 letters, digits, "
                f'spaces, dots and hyphens, as in "beat-the-mean", not {name!r}.'
            )
        self._keeper = _keeper(name, folder)
        view = SheetView(keeper=self._keeper)
        super().__init__(mounted(self._keeper.standing, ("Worksheet", view)))

    def add(
        self,
        key: str,
        *views: Any,
        after: str | None = None,
        own_sample: bool | Callable[[int], Any] = False,
    ) -> Any:
        """Returns the view, or a Lab of several, as the student left it.

        key : names this piece of work in the file, and its column of grades.
        after : an earlier key. These views stay out of sight until its prediction is answered.
        own_sample : True draws a simulation afresh from `seed`. A function makes the lab's first
            value from that seed.
        """
        if not isinstance(key, str) or not key or key != document.tidy(key, _LONGEST_KEY):
            raise TypeError('add takes a short key and then views, as in add("first-line", lab).')
        if key in RESERVED:
            raise ValueError(f"{key!r} is a column of the grades. Choose another key.")
        contents = [each for view in views for each in _contents(view)]
        if not contents or any(isinstance(view, Worksheet) for view in views):
            raise TypeError(f"add takes labs, predictions and challenges: add({key!r}, lab).")
        lives = [live for live, _ in contents]
        mounts = list(dict.fromkeys(mount for _, mount in contents if mount))
        sample = _sampler(own_sample, lives[0], mounts) if own_sample else None
        gates = [] if after is None else self._gates(after, key, views)
        self._keeper.add(key, Entry(lives, mounts, sample))
        shown = gates or views
        return shown[0] if len(shown) == 1 else Lab(*shown)

    def after(self, key: str, words: object) -> Any:
        """Text, such as worked numbers, that shows once the prediction under `key` is answered."""
        return Gate(self._keeper, NoLab(), GateView(self._earlier(key), str(words)))

    def _earlier(self, key: str) -> str:
        entry = self._keeper.entries.get(key)
        if key not in self._keeper.records and not entry:
            raise ValueError(f"Nothing has been added as {key!r} yet. Run the cells above first.")
        if entry and not any(task.kind == "prediction" for task in entry.tasks):
            raise ValueError(f"There is no prediction under {key!r} to wait for.")
        return key

    def _gates(self, after: str, key: str, views: tuple[Any, ...]) -> list[Any]:
        """`views`, with a gate before each that starts a frame of its own."""
        if self._earlier(after) == key:
            raise ValueError(f"{key!r} cannot wait for itself.")
        asked = [part.live for part in getattr(self._keeper.entries.get(after), "parts", ())]
        shown, last = [], None
        for view in views:
            if (live := live_of(view)) and live is not last:
                # The lab that the question is about must stay in sight.
                shown.append(
                    Gate(self._keeper, live, GateView(after, everywhere=live not in asked))
                )
            shown.append(view)
            last = live
        return shown

    @property
    def student(self) -> str:
        """The name or ID that the student has given."""
        self._keeper.name_was_read = True
        return self._keeper.student

    @student.setter
    def student(self, name: str | int) -> None:
        if not _grading:
            self._keeper.rename(document.tidy(str(name)))

    @property
    def seed(self) -> int:
        """A seed made from `student`, which is the same on every machine."""
        return document.seed_of(self.student)

    @property
    def results(self) -> dict[str, Any]:
        """What `fitwidgets grade` would write for this work, by column."""
        self._keeper.sync()
        return results(self._keeper, self._keeper.document).columns

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the hand-in."""
        if not _grading:
            self._keeper.sync()
            stores.write_atomically(Path(path), self._keeper.document.as_text().encode())

    def open(self, path: str | os.PathLike[str] | None = None) -> None:
        """Replaces the work with a hand-in's. The earlier work is kept under another name."""
        # ipywidgets calls a method of this name, with no argument, as a widget is made.
        if path is not None and not _grading:
            open_hand_in(self._keeper, Path(path).name, stores.read_start(Path(path)))
