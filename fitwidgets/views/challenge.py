"""A goal that watches a live value and says when it is met."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fitwidgets.core import checks
from fitwidgets.views import assets
from fitwidgets.views.base import Scene, View, as_live
from fitwidgets.views.goals import GOALS, Goal


class Challenge(View):
    """`goal` in words with a `check(value)` of your own, or the name of one of `Challenge.names`.

    `met` says whether the value meets the goal now, and `solved` whether it ever has.
    """

    accepts = (object,)
    names = tuple(GOALS)
    _esm = assets.script("challenge.js")

    def __init__(
        self, source: Any, goal: str, check: Callable[[Any], Any] | None = None, hint: str = ""
    ) -> None:
        if check is None:
            self._goal = GOALS[checks.one_of("challenge (your own needs a check)", goal, GOALS)]
        elif callable(check):
            self._goal = Goal(str(goal), check)
        else:
            raise TypeError(
                "check must be a function of the value, such as "
                f"lambda value: value.spectrum.r2 > 0.9, not {check!r}."
            )
        self._hint = str(hint) or self._goal.hint
        self.met = self.solved = False
        super().__init__(as_live(source, self._goal.kinds, "This challenge"))

    def _draw(self, value: Any) -> Scene:
        goal, self.met = self._goal, False
        applies = isinstance(value, goal.kinds)
        self.met = applies and bool(goal.check(value))
        # Sweeping through the answer in mid-drag is not finding it.
        self.solved |= self.met and not self._held
        return {
            "goal": goal.words,
            "hint": self._hint,
            "met": self.met,
            "status": "✓ Solved."
            if self.met
            else "✓ Solved earlier."
            if self.solved
            else "Not yet.",
            "progress": goal.progress(value) if applies else "Press Reset to go back to its data.",
            "summary": "",
        }

    def _headline(self) -> str:
        return "met" if self.met else "not met"
