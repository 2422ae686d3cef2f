"""One observable value that views share."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from fitwidgets.core import checks
from fitwidgets.core.frozen import Value

Held = TypeVar("Held")


class Gesture(NamedTuple):
    """What is causing a change. All the steps of one drag are one gesture."""

    identity: object
    held: bool


class Live(Generic[Held]):
    """Holds a frozen value and tells its observers when it is replaced.

    It also holds what is `hidden` from the student ("fit", "truth"), so that no view gives away
    what another keeps back.

    >>> from fitwidgets import Simulation
    >>> live = Live(Simulation())
    >>> live.update(sigma=0.5)
    >>> live.value.sigma
    0.5
    """

    def __init__(self, value: Held, *, hidden: Iterable[str] = ()) -> None:
        self._observers: list[Callable[[Held], object]] = []
        self.gesture: Gesture | None = None
        self._value = self.initial = _checked(value)
        self._hidden = self._initially_hidden = _checked_parts(hidden)

    @property
    def value(self) -> Held:
        return self._value

    @value.setter
    def value(self, value: Held) -> None:
        self._publish(_checked(value), self._hidden)

    @property
    def hidden(self) -> frozenset[str]:
        return self._hidden

    @hidden.setter
    def hidden(self, parts: Iterable[str]) -> None:
        self._publish(self._value, _checked_parts(parts))

    def reveal(self, part: str, shown: bool = True) -> None:
        """Shows "fit" or "truth" in every view, or with `shown=False` hides it."""
        parts = _checked_parts(part)
        self.hidden = self.hidden - parts if shown else self.hidden | parts

    def start_hidden(self, parts: Iterable[str]) -> None:
        """Hides these parts now and after each `reset`."""
        self._initially_hidden |= _checked_parts(parts)
        self.hidden |= self._initially_hidden

    def update(self, **changes: Any) -> None:
        """Changes some arguments of the value. If they are refused, nothing changes."""
        current: Any = self._value
        replace: Any = type(current).replace if isinstance(current, Value) else dataclasses.replace
        self.value = replace(current, **changes)

    def reset(self) -> None:
        """Goes back to how it started."""
        self._publish(self.initial, self._initially_hidden)

    def observe(self, observer: Callable[[Held], object]) -> Callable[[], None]:
        """Calls `observer(value)` after each change. Returns the function that stops it."""
        self._observers.append(observer)

        def stop() -> None:
            if observer in self._observers:
                self._observers.remove(observer)

        return stop

    def _publish(self, value: Held, hidden: frozenset[str]) -> None:
        self._value, self._hidden = value, hidden
        # One failing observer must not leave the later ones showing the old value.
        failures = []
        for observer in list(self._observers):
            try:
                observer(self._value)
            except Exception as failure:
                failures.append(failure)
        if failures:
            raise failures[0]

    def __repr__(self) -> str:
        return f"Live({self._value!r})"


def _checked(value: Held) -> Held:
    if not (isinstance(value, Value) or dataclasses.is_dataclass(type(value))):
        raise TypeError(
            "value must be a Simulation, Regression, Funnel or Spectrum, "
            f"not a {type(value).__name__}."
        )
    return value


def _checked_parts(parts: Iterable[str]) -> frozenset[str]:
    listed = [parts] if isinstance(parts, str) else parts
    return frozenset(checks.one_of("part to hide:", part, ("fit", "truth")) for part in listed)
