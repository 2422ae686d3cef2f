"""What every value shares: it cannot change, and `replace` makes a checked copy."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from fitwidgets.core import checks


class Frozen:
    """A subclass checks its arguments, then stores them and its results with `_store`."""

    def _store(self, **attributes: Any) -> None:
        for value in attributes.values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)
        self.__dict__.update(attributes)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(
            f"A {type(self).__name__} cannot change. Use .replace({name}=...) for a new one, "
            f"or live.update({name}=...) to move the widgets."
        )


class Value(Frozen):
    """A frozen object that its arguments define. Each is kept as the attribute of that name."""

    _ARGUMENTS: ClassVar[tuple[str, ...]]

    def _arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._ARGUMENTS}

    def replace(self, **changes: Any) -> Self:
        """A new value with some arguments changed."""
        for name in changes:
            checks.one_of(f"{type(self).__name__} setting", name, self._ARGUMENTS)
        return type(self)(**{**self._arguments(), **changes})

    def __eq__(self, other: object) -> bool:
        """The same data and settings. How many rows were left out on the way does not count."""
        names = (name for name in self._ARGUMENTS if name != "dropped")
        return type(other) is type(self) and all(
            same(getattr(self, name), getattr(other, name)) for name in names
        )

    def __hash__(self) -> int:
        return hash(type(self))

    def __reduce__(self) -> tuple[Any, ...]:
        plain = {k: dict(v) if isinstance(v, Mapping) else v for k, v in self._arguments().items()}
        return _rebuild, (type(self), plain)


def _rebuild(kind: type[Value], arguments: dict[str, Any]) -> Value:
    return kind(**arguments)


def same(one: Any, other: Any) -> bool:
    """Equality that also takes arrays, and tells functions apart by identity."""
    if one is other or callable(one) or callable(other):
        return one is other
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return bool(one == other)
