"""Named sliders, lists and buttons for a live value."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from fitwidgets.core import checks
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.controls.settings import SETTINGS
from fitwidgets.views.host.widget import Host
from fitwidgets.views.scene import Field, Scene
from fitwidgets.views.view import State, View, remembered

_PAIRS = {"x_range": ("x_min", "x_max"), "transform": ("x_transform", "y_transform"), "reset": ()}
_USUAL: dict[type, tuple[str, ...]] = {
    Simulation: ("truth", "x_max", "sigma", "n", "degree"),
    Regression: ("degree", "x_transform"),
    Funnel: ("preset",),
}


@dataclass(frozen=True)
class ControlsView(View):
    """With no `names`, the usual settings are on show, and all the others behind More."""

    accepts = (Simulation, Regression, Funnel)

    names: tuple[str, ...] | None = None
    simulation: Simulation | None = remembered()
    """The one whose points are being edited by hand. Its sliders stay, and lead back to it."""

    @classmethod
    def checked(cls, names: Iterable[str] | None) -> Self:
        if names is None:
            return cls()
        listed = [checks.one_of("control", name, [*SETTINGS, *_PAIRS]) for name in names]
        return cls(tuple(dict.fromkeys(n for name in listed for n in _PAIRS.get(name, (name,)))))

    def require_offered(self, value: Any) -> None:
        for name in self.names or ():
            if not isinstance(value, SETTINGS[name].kinds):
                raise ValueError(f"A {type(value).__name__} has no {name!r} to control.")

    def follow(self, state: State, held: bool) -> Self:
        value, known = state.value, self.simulation
        if isinstance(value, Simulation):
            return self.replace(simulation=value)
        same_truth = known and getattr(value, "truth", None) is known.fit.truth
        return self if same_truth else self.replace(simulation=None)

    def _subject(self, name: str, state: State) -> Any:
        """The value that a setting applies to, if any does."""
        setting = SETTINGS[name]
        offered = [
            each for each in (state.value, self.simulation) if isinstance(each, setting.kinds)
        ]
        return offered[0] if offered and state.allows(setting.argument) else None

    def _fields(self, names: Iterable[str], state: State) -> list[Field]:
        subjects = ((name, self._subject(name, state)) for name in names)
        return [
            SETTINGS[n].field(n, each, state.initial) for n, each in subjects if each is not None
        ]

    def draw(self, state: State) -> Scene:
        if self.names is not None:
            return {"fields": self._fields(self.names, state)}
        value = self.simulation or state.value
        usual = next(names for kind, names in _USUAL.items() if isinstance(value, kind))
        # A preset would take the place of somebody's own data.
        skipped = (*usual, "preset") if isinstance(state.initial, Regression) else usual
        others = (name for name in SETTINGS if name not in skipped)
        return {"fields": self._fields(usual, state), "more": self._fields(others, state)}

    def on_set(self, state: State, name: str, **entered: Any) -> Any:
        return SETTINGS[name].apply(self._subject(name, state), state.initial, **entered)

    def digest(self, state: State) -> str:
        sliders = (each for each in self.draw(state)["fields"] if each["kind"] == "slider")
        return ", ".join(f"{s['action']['arguments']['name']}={s['value']}" for s in sliders)


class Controls(Host):
    """Inputs for a value's settings.

    Parameters
    ----------
    source : a Live, another view, or a Simulation, Regression or Funnel.
    *names : the settings to show, by default the usual ones. They are "preset", "truth", "x_range"
        (or "x_min", "x_max"), "sigma", "n", "degree", "transform" (or "x_transform",
        "y_transform"), "repeats", "holdout", "compare", "ceiling", "new_sample" and "resamples".
        Every lab has "reset".
    """

    def __init__(self, source: Any, *names: str) -> None:
        view = ControlsView.checked(names or None)
        self._mount(source, view)
        view.require_offered(self.live.value)
