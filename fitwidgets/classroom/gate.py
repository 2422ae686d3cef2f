"""Keeps a later lab, or a line of text, out of sight until a prediction has been answered."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from fitwidgets.classroom.work.keeper import Keeper
from fitwidgets.classroom.work.tasks import is_answered
from fitwidgets.views.host.widget import Host
from fitwidgets.views.scene import Scene
from fitwidgets.views.view import State, Terms, View, given

_WAIT = "Commit to the prediction above first."
_EVERYTHING = frozenset(("all", "fit", "truth", "scores"))


@dataclass(frozen=True)
class GateView(View):
    """`key` is the worksheet's key that it waits for, and `words` what it shows afterwards."""

    keeps_record = True

    key: str = ""
    words: str = ""
    is_open: bool = given(False)
    everywhere: bool = given(False)

    def terms(self, value: Any) -> Terms:
        if self.is_open:
            return Terms()
        return Terms(seal=_EVERYTHING, lock=_WAIT, everywhere=self.everywhere)

    def draw(self, state: State) -> Scene:
        if not self.is_open:
            return {"task": {"kind": "Waiting", "text": _WAIT}}
        if not self.words:
            return {}
        return {"task": {"kind": "Check", "text": self.words, "done": True}}

    def amended(self, scenes: list[Scene], own: int, state: State) -> list[Scene]:
        if self.is_open:
            return scenes
        return [scene if index == own else {} for index, scene in enumerate(scenes)]

    def digest(self, state: State) -> str:
        return self.words if self.is_open else "hidden"


class Gate(Host):
    """Opens once every prediction under a key of the worksheet is answered."""

    def __init__(self, keeper: Keeper, source: Any, view: GateView) -> None:
        self._keeper = keeper
        self._mount(source, view)
        keeper.standing.observe(self._follow)
        self._follow(None)

    def _follow(self, _standing: Any) -> None:
        view: Any = self.mounts[0].view
        if entry := self._keeper.entries.get(view.key):
            answered = [task.done for task in entry.tasks if task.kind == "prediction"]
        else:
            tasks = self._keeper.records.get(view.key, {}).get("tasks", [{"kind": "prediction"}])
            answered = [is_answered(task) for task in tasks if task.get("kind") == "prediction"]
        if all(answered) != view.is_open:
            self.mounts[0].change(view.replace(is_open=all(answered)))

    def __repr__(self) -> str:
        return self._digest(self.mounts)
