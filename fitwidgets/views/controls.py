"""Named sliders, lists and buttons for a live value."""

from __future__ import annotations

from typing import Any

from fitwidgets.core import checks
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views import assets, fields
from fitwidgets.views.base import Scene, View, as_live
from fitwidgets.views.settings import SETTINGS

DEFAULT = ("preset", "truth", "x_range", "sigma", "n", "degree", "compare", "new_sample", "reset")


class Controls(View):
    """Inputs for the named settings, or with no names the usual ones for the value.

    The names: "preset", "truth", "x_range" (or "x_min", "x_max"), "sigma", "n", "degree",
    "repeats", "compare", "ceiling", "new_sample", "resamples" and "reset".
    """

    accepts = (Simulation, Regression, Funnel)
    _esm = assets.script("controls.js")

    def __init__(self, source: Any, *names: str) -> None:
        live = as_live(source, self.accepts, "Controls")
        for name in names:
            checks.one_of("control", name, [*SETTINGS, "x_range", "reset"])
        for name in _expanded(names):
            if name != "reset" and not isinstance(live.value, SETTINGS[name].kinds):
                raise ValueError(f"A {type(live.value).__name__} has no {name!r} to control.")
        self._names = _expanded(names or DEFAULT)
        super().__init__(live)

    def _draw(self, value: Any) -> Scene:
        shown = [
            SETTINGS[name].field(name, value, self.live.initial)
            for name in self._names
            if name != "reset" and isinstance(value, SETTINGS[name].kinds)
        ]
        shown += [fields.button("reset", "Reset")] * ("reset" in self._names)
        return {"fields": shown, "summary": ""}

    def _on_set(self, name: str, **entered: Any) -> None:
        self.live.value = SETTINGS[name].apply(self.live.value, self.live.initial, **entered)

    def _headline(self) -> str:
        shown = self.scene.get("fields", ())
        return ", ".join(
            f"{f['with']['name']}={f['value']}" for f in shown if f["kind"] == "slider"
        )


def _expanded(names: tuple[str, ...]) -> list[str]:
    nested = (("x_min", "x_max") if name == "x_range" else (name,) for name in names)
    return list(dict.fromkeys(name for group in nested for name in group))
