"""What every value shares: it cannot change, and `replace` makes a checked copy."""

from __future__ import annotations

from typing import Any, Self

from fitwidgets import checks


class Frozen:
    """A subclass checks its arguments, then stores them and its results with `_store`."""

    def _store(self, **attributes: Any) -> None:
        for value in attributes.values():
            if hasattr(value, "setflags"):
                value.setflags(write=False)
        self.__dict__.update(attributes)

    def _arguments(self) -> dict[str, Any]:
        """The keyword arguments that build this value again."""
        raise NotImplementedError

    def replace(self, **changes: Any) -> Self:
        """A new value with some arguments changed."""
        arguments = self._arguments()
        for name in changes:
            checks.one_of(f"{type(self).__name__} setting", name, arguments)
        return type(self)(**{**arguments, **changes})

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(
            f"A {type(self).__name__} cannot change. Use .replace({name}=...) for a new one, "
            f"or live.update({name}=...) to move the widgets."
        )
