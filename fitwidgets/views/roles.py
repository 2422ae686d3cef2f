"""Which models a student may see, and the colour each takes in every view."""

from __future__ import annotations

from typing import Any

from fitwidgets.funnel.groups import MY_RATE
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.fit import MY_LINE


def visible_models(value: Any, hidden: frozenset[str]) -> dict[str, tuple[Spectrum, str]]:
    """Each model's spectrum and role by name. The student's own comes first, then the main one."""
    models = {"model": value} if isinstance(value, Spectrum) else value.models
    mine = {name: (each, "mine") for name, each in models.items() if name in (MY_LINE, MY_RATE)}
    if "fit" in hidden:
        return mine
    return mine | {
        name: (each, "other" if index else "model")
        for index, (name, each) in enumerate(models.items())
        if name not in mine
    }
