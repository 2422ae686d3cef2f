"""A goal that watches a live value and says when it is met."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from fitwidgets.classroom.goals import GOALS, Goal
from fitwidgets.core import checks
from fitwidgets.views.host.moment import require_accepted
from fitwidgets.views.host.widget import Host, live_of
from fitwidgets.views.scene import Scene
from fitwidgets.views.view import NOTHING, State, Terms, View, given, remembered


@dataclass(frozen=True)
class ChallengeView(View):
    keeps_record = True

    goal: Goal = given()
    met: bool = remembered(False)
    solution: Any = remembered()
    """The first value that met the goal with no handle held."""

    def terms(self, value: Any) -> Terms:
        withheld = self.goal.withheld if self.solution is None else NOTHING
        return Terms(seal=withheld, free=self.goal.offered)

    def follow(self, state: State, held: bool) -> Self:
        met = self.goal.is_met(state.value, state.initial)
        # Sweeping through the answer in mid-drag is not finding it.
        found = met and not held and self.solution is None
        return self.replace(met=met, solution=state.value if found else self.solution)

    def draw(self, state: State) -> Scene:
        if state.locked:
            return {}
        earlier = "Not yet." if self.solution is None else "✓ Solved earlier."
        return {
            "task": {
                "kind": "Challenge",
                "text": self.goal.words,
                "status": "✓ Solved." if self.met else earlier,
                "done": self.met or self.solution is not None,
                "progress": self.goal.progress_of(state.value, state.initial),
                "hint": self.goal.hint,
            }
        }

    def digest(self, state: State) -> str:
        return "met" if self.met else "not met"


class Challenge(Host):
    """A goal for the student. `met` says whether it is met now, and `solved` whether it ever was.

    Parameters
    ----------
    source : the lab, Live or value to watch.
    goal : the name of one of `Challenge.names`, or your own goal in words.
    check : for your own goal, a function that says whether a value meets it.
    hint : shown on request.
    progress : a function that says in words how near a value is.
    free : the arguments of the value that the student may change, such as ["degree"]. Any other
        change fails the challenge, and the lab offers no control for it.
    """

    names = tuple(GOALS)

    def __init__(
        self,
        source: Any,
        goal: str,
        check: Callable[[Any], Any] | None = None,
        hint: str = "",
        *,
        progress: Callable[[Any], object] | None = None,
        free: Iterable[str] | None = None,
    ) -> None:
        if check is None:
            chosen = GOALS[checks.one_of("challenge (your own needs a check)", goal, GOALS)]
        elif callable(check):
            chosen = Goal(str(goal), check)
        else:
            raise TypeError(
                "check must be a function of the value, such as "
                f"lambda value: value.spectrum.r2 > 0.9, not {check!r}."
            )
        start = getattr(live_of(source), "value", source)
        require_accepted(start, chosen.kinds, "This challenge")
        chosen = chosen._replace(
            hint=str(hint) or chosen.hint, progress=progress or chosen.progress
        )
        if free is not None:
            listed = [free] if isinstance(free, str) else free
            names = getattr(start, "_ARGUMENTS", ())
            chosen = chosen._replace(free=tuple(checks.one_of("setting", n, names) for n in listed))
        self._mount(source, ChallengeView(goal=chosen))

    @property
    def _view(self) -> Any:
        return self.mounts[0].view

    @property
    def met(self) -> bool:
        return bool(self._view.met) and not self.mounts[0].failure

    @property
    def solved(self) -> bool:
        return self._view.solution is not None
