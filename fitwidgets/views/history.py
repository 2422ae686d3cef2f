"""Undo for a Live value, one step a gesture."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any

from fitwidgets.core.live import Live
from fitwidgets.views import fields
from fitwidgets.views.base import View


class History:
    """Earlier values of a Live. Only those that `worth_keeping` accepts are held in memory."""

    def __init__(self, live: Live[Any], worth_keeping: Callable[[Any], bool]) -> None:
        self._live = live
        self._worth_keeping = worth_keeping
        self._earlier: deque[Any] = deque(maxlen=100)
        self._current = live.value
        self._cause: object = None
        self.close = live.observe(self._record)

    def __bool__(self) -> bool:
        return bool(self._earlier)

    def _record(self, value: Any) -> None:
        if value == self._current:
            self._current = value
            return
        cause = self._live.gesture and self._live.gesture.identity
        if (cause is None or cause != self._cause) and self._worth_keeping(self._current):
            self._earlier.append(self._current)
        self._current, self._cause = value, cause

    def undo(self) -> None:
        if self._earlier:
            self._current, self._cause = self._earlier.pop(), None
            self._live.value = self._current


class UndoableView(View):
    """A view with an Undo button, for the values that `worth_keeping` accepts."""

    def __init__(self, live: Live[Any], worth_keeping: Callable[[Any], bool]) -> None:
        # It observes before the view does, so that the button is up to date when it is drawn.
        self._history = History(live, worth_keeping)
        super().__init__(live)

    def _undo_button(self) -> fields.Field:
        return fields.button("undo", "Undo", enabled=bool(self._history))

    def _on_undo(self) -> None:
        self._history.undo()

    def close(self) -> None:
        if hasattr(self, "_history"):
            self._history.close()
        super().close()
