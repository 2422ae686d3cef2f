"""Which models a student may see, and the look that each takes in every view."""

from __future__ import annotations

from typing import Any, NamedTuple

from fitwidgets.metrics import Spectrum
from fitwidgets.views.scene import Role


class Model(NamedTuple):
    id: str
    """Stays the same when the name changes, as from "line" to "quadratic"."""
    name: str
    spectrum: Spectrum
    role: Role
    variant: int = 0
    hollow: bool = False


def visible_models(value: Any, hidden: frozenset[str]) -> list[Model]:
    """The student's own model comes first, then the main one, then any others."""
    named = dict(getattr(value, "models", None) or {"model": getattr(value, "spectrum", value)})
    mine = []
    if getattr(value, "my_spectrum", None) is not None:
        mine = [Model("mine", *named.popitem(), "mine")]
    if "fit" in hidden:
        return [] if "scores" in hidden else mine
    main, *others = named.items()
    return [
        *mine,
        Model("main", *main, "model"),
        *(Model(f"other {index}", *each, "other", index) for index, each in enumerate(others)),
    ]
