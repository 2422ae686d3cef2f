"""Undo and redo for one Live, a step a gesture."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

MOST_STEPS = 100
MOST_BYTES = 20_000_000


class Step(NamedTuple):
    value: Any
    views: Mapping[Any, Any]
    """The options that went with it, such as the axes and the chosen columns."""


def _bytes(step: Step) -> int:
    return sum(each.nbytes for each in vars(step.value).values() if isinstance(each, np.ndarray))


class History:
    """Large values leave room for fewer steps, but the last one can always be undone."""

    def __init__(self, now: Step) -> None:
        self.earlier: list[Step] = []
        self.later: list[Step] = []
        self._now = now
        self._cause: object = None

    def record(self, now: Step, cause: object) -> None:
        """Notes the state after a change. Changes with one `cause` make one step; None is code."""
        before, self._now = self._now, now
        if cause is not None and cause == self._cause:
            if now.value == self.earlier[-1].value:
                self.earlier.pop()
                self._cause = None
        elif now.value is not before.value and now.value != before.value:
            self.earlier.append(before)
            self.later.clear()
            self._cause = cause
            while self.earlier[1:] and (
                len(self.earlier) > MOST_STEPS or sum(map(_bytes, self.earlier)) > MOST_BYTES
            ):
                del self.earlier[0]

    def travel(self, back: bool) -> Step | None:
        """The step to go to, if there is one."""
        source, target = (self.earlier, self.later) if back else (self.later, self.earlier)
        if not source:
            return None
        target.append(self._now)
        self._now, self._cause = source.pop(), None
        return self._now
