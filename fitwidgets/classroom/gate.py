"""Keeps a later lab, or a line of text, out of sight until a prediction has been answered."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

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
