"""One observable value that views share."""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, Protocol, TypeVar, runtime_checkable

from fitwidgets.core import checks
from fitwidgets.core.frozen import Value

Held = TypeVar("Held")

PARTS = ("fit", "truth")
CHANGING = threading.RLock()
"""Held during a change, since JupyterLab delivers gestures in a thread beside a running cell."""


@runtime_checkable
class Scored(Protocol):
    """What the bar needs of a value, which must not change once it is made.

    `spectrum` is the main model's. A value may also have `models` (every Spectrum by name: the main
    one first, and last the student's own if there is a `my_spectrum`), `held_out`, `adjusted_r2`,
    `chance` and `spread`.
    """

    @property
    def spectrum(self) -> Any: ...


class Live(Generic[Held]):
    """Holds a frozen value and tells its observers when it is replaced.

    Parameters
    ----------
    value : a Simulation, Regression, Funnel or Spectrum, or any frozen value with a `spectrum`.
    hidden : the parts, "fit" and "truth", that every view keeps back until they are revealed.

    >>> from fitwidgets import Simulation
    >>> live = Live(Simulation())
    >>> live.update(sigma=0.5)
    >>> live.value.sigma
    0.5
    """

    def __init__(self, value: Held, *, hidden: Iterable[str] = ()) -> None:
        self._observers: list[Callable[[Held], object]] = []
        self._value = self.initial = checked(value)
        self.initially_shown: Mapping[str, bool] = dict.fromkeys(checked_parts(hidden), False)
        self.shown: Mapping[str, bool] = self.initially_shown
        """Which parts have been hidden or revealed. For any other, each lab decides."""
        self.views: Any = None
        """What the view layer keeps for this Live."""

    @property
    def value(self) -> Held:
        return self._value

    @value.setter
    def value(self, value: Held) -> None:
        self.publish(value, self.shown)

    @property
    def hidden(self) -> frozenset[str]:
        return frozenset(part for part, shown in self.shown.items() if not shown)

    @hidden.setter
    def hidden(self, parts: Iterable[str]) -> None:
        hidden = checked_parts(parts)
        self.publish(self._value, {part: part not in hidden for part in PARTS})

    def reveal(self, part: str, shown: bool = True) -> None:
        """Shows "fit" or "truth" in every view, or with `shown=False` hides it."""
        self.publish(self._value, {**self.shown, **dict.fromkeys(checked_parts(part), shown)})

    def update(self, **changes: Any) -> None:
        """Changes some arguments of the value. If they are refused, nothing changes."""
        with CHANGING:
            current: Any = self._value
            replace: Any = getattr(type(current), "replace", dataclasses.replace)
            self.value = replace(current, **changes)

    def reset(self) -> None:
        """Goes back to how it started."""
        self.publish(self.initial, self.initially_shown)

    def observe(self, observer: Callable[[Held], object]) -> Callable[[], None]:
        """Calls `observer(value)` after each change. Returns the function that stops it."""
        self._observers.append(observer)

        def stop() -> None:
            if observer in self._observers:
                self._observers.remove(observer)

        return stop

    def publish(self, value: Held, shown: Mapping[str, bool]) -> None:
        """Changes the value and what is shown of it at once."""
        # One failing observer must not leave the later ones showing the old value.
        failures = []
        with CHANGING:
            self._value, self.shown = checked(value), shown
            for observer in list(self._observers):
                try:
                    observer(self._value)
                except Exception as failure:
                    failures.append(failure)
        if failures:
            raise failures[0]

    def __repr__(self) -> str:
        return f"Live({self._value!r})"


def checked(value: Held) -> Held:
    if not (isinstance(value, Value | Scored) or dataclasses.is_dataclass(type(value))):
        raise TypeError(
            "value must be a Simulation, Regression, Funnel or other value with a spectrum, "
            f"not a {type(value).__name__}."
        )
    return value


def checked_parts(parts: Iterable[str]) -> frozenset[str]:
    listed = [parts] if isinstance(parts, str) else parts
    return frozenset(checks.one_of("part to hide:", part, PARTS) for part in listed)
