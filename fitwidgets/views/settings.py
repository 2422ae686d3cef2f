"""Each setting that Controls offers: how it is shown, and what it does to the value."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from fitwidgets import presets
from fitwidgets.core.frozen import same
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression, true_values
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views import fields
from fitwidgets.views.fields import Field

_ROUND_MANTISSAS = (10, 11, 12, 13, 15, 16, 18, 20, 23, 25, 27, 30, 33, 36, *range(40, 100, 5))


@lru_cache(maxsize=64)
def log_stops(low: float, high: float) -> tuple[float, ...]:
    """Round numbers from `low` to `high`, about evenly spaced on a log scale."""
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)))
    numbers = (float(f"{mantissa}e{power}") for power in powers for mantissa in _ROUND_MANTISSAS)
    return tuple(number for number in numbers if low <= number <= high)


def range_end(start: float, width: float, digits: int) -> float:
    """start + width, rounded to `digits` significant digits of the width."""
    return round(start + width, digits - 1 - math.floor(math.log10(width)))


@dataclass(frozen=True)
class Slider:
    """`stops(value, initial)` are the numbers that the slider lands on."""

    label: str
    kinds: tuple[type, ...]
    read: Callable[[Any], float]
    write: Callable[[Any, float], Any]
    stops: Callable[[Any, Any], tuple[float, ...]]
    scale: Callable[[Any], str] = lambda _: ""

    def field(self, name: str, value: Any, initial: Any) -> Field:
        stops, current = self.stops(value, initial), self.read(value)
        nearest = int(np.abs(np.subtract(stops, current)).argmin())
        return fields.slider(
            "set", self.label, current, nearest, len(stops), self.scale(value), name=name
        )

    def apply(self, current: Any, initial: Any, value: Any = None, stop: int | None = None) -> Any:
        if stop is None:
            return self.write(current, fields.typed(self.label, value))
        stops = self.stops(current, initial)
        return self.write(current, stops[min(stop, len(stops) - 1)])


@dataclass(frozen=True)
class Choice:
    """`options(value, initial)` maps each name to what `read` returns and `write` takes."""

    label: str
    kinds: tuple[type, ...]
    read: Callable[[Any], Any]
    write: Callable[[Any, Any], Any]
    options: Callable[[Any, Any], dict[str, Any]]

    def field(self, name: str, value: Any, initial: Any) -> Field:
        options, current = self.options(value, initial), self.read(value)
        chosen = next((k for k, v in options.items() if same(v, current)), None)
        return fields.select("set", self.label, options, chosen, name=name)

    def apply(self, current: Any, initial: Any, value: str) -> Any:
        return self.write(current, self.options(current, initial)[value])


@dataclass(frozen=True)
class Switch:
    label: str
    kinds: tuple[type, ...]
    read: Callable[[Any], bool]
    write: Callable[[Any, bool], Any]

    def field(self, name: str, value: Any, _initial: Any) -> Field:
        return fields.check("set", self.label, self.read(value), name=name)

    def apply(self, current: Any, _initial: Any, value: bool) -> Any:
        return self.write(current, value)


@dataclass(frozen=True)
class Press:
    label: Callable[[Any], str]
    kinds: tuple[type, ...]
    write: Callable[[Any], Any]

    def field(self, name: str, value: Any, _initial: Any) -> Field:
        return fields.button("set", self.label(value), name=name)

    def apply(self, current: Any, _initial: Any) -> Any:
        return self.write(current)


def _started(value: Any, initial: Any) -> Any:
    """What a slider's reach is based on. It must not follow the slider itself."""
    return initial if isinstance(initial, type(value)) else presets.WHITE_WIDE


def _needs_positive_x(sim: Simulation) -> bool:
    try:
        return not np.isfinite(true_values(sim.truth, np.array([-1.0, 0.0]))).all()
    except ValueError:
        return True


def _x_min_stops(sim: Simulation, initial: Any) -> tuple[float, ...]:
    reach = abs(_started(sim, initial).x_range[0])
    if _needs_positive_x(sim):
        return log_stops(0.01, max(100, 10 * reach))
    step = 10.0 ** math.ceil(math.log10(max(10, reach))) / 100
    return tuple(round(index * step, 6) for index in range(-100, 101))


def _x_max_stops(sim: Simulation, initial: Any) -> tuple[float, ...]:
    low, high = _started(sim, initial).x_range
    return _range_ends(sim.x_range[0], min(0.01, high - low), max(1000, high - low))


@lru_cache(maxsize=8)
def _range_ends(start: float, narrowest: float, widest: float) -> tuple[float, ...]:
    return tuple(sorted({range_end(start, w, 2) for w in log_stops(narrowest, widest)}))


def _with_x_min(sim: Simulation, low: float) -> Simulation:
    old_low, high = sim.x_range
    return sim.replace(x_range=(low, high if low < high else range_end(low, high - old_low, 3)))


def _sigma_stops(sim: Simulation, initial: Any) -> tuple[float, ...]:
    sigma = _started(sim, initial).sigma or 1
    return (0.0, *log_stops(min(0.001, sigma / 10), max(10, sigma * 10)))


def _truths(sim: Simulation, initial: Any) -> dict[str, Any]:
    own = _started(sim, initial).truth
    if any(own is known for known in presets.TRUTHS.values()):
        return presets.TRUTHS
    name = getattr(own, "__name__", "<lambda>")
    return {"your function" if name == "<lambda>" else f"{name}(x)": own, **presets.TRUTHS}


def _with_repeats(sim: Simulation, repeats: float) -> Simulation:
    return sim.replace(repeats=repeats, ceiling=sim.ceiling if repeats > 1 else "known")


def _with_ceiling(sim: Simulation, estimated: bool) -> Simulation:
    if estimated:
        return sim.replace(ceiling="replicates", repeats=max(sim.repeats, 2))
    return sim.replace(ceiling="known")


def _log(_: Any) -> str:
    return "log scale"


_SIM, _FITS = (Simulation,), (Simulation, Regression)

SETTINGS: dict[str, Slider | Choice | Switch | Press] = {
    "preset": Choice(
        "Preset",
        (*_FITS, Funnel),
        lambda value: value,
        lambda _, preset: preset,
        lambda value, _: dict(
            presets.FUNNELS if isinstance(value, Funnel) else presets.REGRESSIONS
        ),
    ),
    "truth": Choice(
        "True function", _SIM, lambda s: s.truth, lambda s, f: s.replace(truth=f), _truths
    ),
    "x_min": Slider(
        "x from",
        _SIM,
        lambda s: s.x_range[0],
        _with_x_min,
        _x_min_stops,
        lambda s: "log scale" * _needs_positive_x(s),
    ),
    "x_max": Slider(
        "x to",
        _SIM,
        lambda s: s.x_range[1],
        lambda s, high: s.replace(x_range=(s.x_range[0], high)),
        _x_max_stops,
        _log,
    ),
    "sigma": Slider(
        "Noise σ", _SIM, lambda s: s.sigma, lambda s, v: s.replace(sigma=v), _sigma_stops, _log
    ),
    "n": Slider(
        "Points n",
        _SIM,
        lambda s: s.n,
        lambda s, n: s.replace(n=n),
        lambda s, initial: log_stops(10, max(10_000, _started(s, initial).n)),
        _log,
    ),
    "degree": Slider(
        "Degree",
        _FITS,
        lambda fit: fit.degree,
        lambda fit, degree: fit.replace(degree=degree),
        lambda *_: tuple(range(16)),
    ),
    "repeats": Slider(
        "Repeats of each x",
        _SIM,
        lambda s: s.repeats,
        _with_repeats,
        lambda *_: tuple(range(1, 21)),
    ),
    "compare": Switch(
        "Line and quadratic too",
        _FITS,
        lambda fit: bool(fit.compare),
        lambda fit, on: fit.replace(compare=(1, 2) if on else ()),
    ),
    "ceiling": Switch(
        "Estimate σ² from repeats", _SIM, lambda s: s.ceiling == "replicates", _with_ceiling
    ),
    "new_sample": Press(lambda _: "New sample", _SIM, Simulation.new_sample),
    "resamples": Press(
        lambda s: "Clear the samples" if s.resamples else "Draw 100 samples",
        _SIM,
        lambda s: s.replace(resamples=0 if s.resamples else 100),
    ),
}
