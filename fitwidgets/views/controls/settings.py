"""Each setting that Controls offers: how it is shown, and what it does to the value."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from fitwidgets import presets
from fitwidgets.core.frozen import same
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.regression.truth import true_values
from fitwidgets.views.kit import fields
from fitwidgets.views.regression.editing import with_same_line
from fitwidgets.views.scene import Field

MOST_SLID_DEGREE = 15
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
class Setting:
    """`argument` is the one that it changes, in a value of one of these `kinds`."""

    argument: str
    kinds: tuple[type, ...]

    def field(self, name: str, value: Any, initial: Any) -> Field:
        raise NotImplementedError

    def apply(self, current: Any, initial: Any, value: Any = None, stop: int | None = None) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Slider(Setting):
    """`stops(value, initial)` are the numbers that the slider lands on."""

    label: str
    stops: Callable[[Any, Any], Sequence[float]]
    is_logarithmic: Callable[[Any], bool] = lambda _: False
    read: Callable[[Any], float] | None = None
    write: Callable[[Any, float], Any] | None = None

    def field(self, name: str, value: Any, initial: Any) -> Field:
        stops = self.stops(value, initial)
        current = self.read(value) if self.read else getattr(value, self.argument)
        nearest = int(np.abs(np.subtract(stops, current)).argmin())
        slider = fields.slider("set", self.label, current, nearest, len(stops) - 1, name=name)
        return {**slider, "remark": "log scale" if self.is_logarithmic(value) else ""}

    def apply(self, current: Any, initial: Any, value: Any = None, stop: int | None = None) -> Any:
        if stop is None:
            number = fields.typed(self.label, value, count=self.argument == "n")
        else:
            stops = self.stops(current, initial)
            number = stops[min(stop, len(stops) - 1)]
        if self.write:
            return self.write(current, number)
        return current.replace(**{self.argument: number})


@dataclass(frozen=True)
class Choice(Setting):
    """`options(value, initial)` maps each name to what `read` returns and `write` takes."""

    label: str
    options: Callable[[Any, Any], Mapping[str, Any]]
    read: Callable[[Any], Any]
    write: Callable[[Any, Any], Any]

    def field(self, name: str, value: Any, initial: Any) -> Field:
        options, current = self.options(value, initial), self.read(value)
        chosen = next((k for k, v in options.items() if same(v, current)), None)
        return fields.select("set", self.label, list(options), chosen, name=name)

    def apply(self, current: Any, initial: Any, value: Any = None, stop: int | None = None) -> Any:
        return self.write(current, self.options(current, initial)[value])


@dataclass(frozen=True)
class Switch(Setting):
    label: str
    read: Callable[[Any], bool]
    write: Callable[[Any, bool], Any]

    def field(self, name: str, value: Any, initial: Any) -> Field:
        return fields.check("set", self.label, self.read(value), name=name)

    def apply(self, current: Any, initial: Any, value: Any = None, stop: int | None = None) -> Any:
        return self.write(current, value)


@dataclass(frozen=True)
class Press(Setting):
    label: Callable[[Any], str]
    write: Callable[[Any], Any]
    repeats: bool = False

    def field(self, name: str, value: Any, initial: Any) -> Field:
        return {**fields.button("set", self.label(value), name=name), "repeats": self.repeats}

    def apply(self, current: Any, initial: Any, value: Any = None, stop: int | None = None) -> Any:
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


def _with_x_min(sim: Simulation, low: float) -> Any:
    old_low, high = sim.x_range
    high = high if low < high else range_end(low, high - old_low, 3)
    return with_same_line(sim, x_range=(low, high))


def _sigma_stops(sim: Simulation, initial: Any) -> tuple[float, ...]:
    sigma = _started(sim, initial).sigma or 1
    return (0.0, *log_stops(min(0.001, sigma / 10), max(10, sigma * 10)))


def _truths(sim: Simulation, initial: Any) -> dict[str, Any]:
    own = _started(sim, initial).truth
    if any(own is known for known in presets.TRUTHS.values()):
        return presets.TRUTHS
    name = getattr(own, "__name__", "<lambda>")
    return {"your function" if name == "<lambda>" else f"{name}(x)": own, **presets.TRUTHS}


def _degrees(value: Simulation | Regression, _initial: Any) -> range:
    distinct = (
        value.distinct_x if isinstance(value, Simulation) else len(set(value.x[:999].tolist()))
    )
    supported = distinct - 1 if len(value.x) < 1000 else MOST_SLID_DEGREE
    return range(max(min(MOST_SLID_DEGREE, supported), value.degree, 1) + 1)


def _with_ceiling(sim: Simulation, estimated: bool) -> Simulation:
    if estimated:
        return sim.replace(ceiling="replicates", repeats=max(sim.repeats, 2))
    return sim.replace(ceiling="known")


def _transform(place: int, label: str) -> Choice:
    letter = "xy"[place]

    def write(value: Any, chosen: str | None) -> Any:
        pair = list(value.transform)
        pair[place] = chosen
        return value.replace(transform=tuple(pair))

    options = {letter: None, f"log {letter}": "log", f"√{letter}": "sqrt"}
    return Choice(
        "transform", _FITS, label, lambda *_: options, lambda v: v.transform[place], write
    )


def _resamples_label(value: Any) -> str:
    if value.resamples:
        return "Clear the samples"
    return "Draw 100 samples" if isinstance(value, Simulation) else "Resample 100 times"


def _always(_: Any) -> bool:
    return True


_SIM, _FITS = (Simulation,), (Simulation, Regression)

SETTINGS: dict[str, Setting] = {
    "preset": Choice(
        "everything",
        (*_FITS, Funnel),
        "Preset",
        lambda value, _: presets.FUNNELS if isinstance(value, Funnel) else presets.REGRESSIONS,
        lambda value: value,
        lambda _, preset: preset,
    ),
    "truth": Choice(
        "truth", _SIM, "True function", _truths, lambda s: s.truth, lambda s, f: s.replace(truth=f)
    ),
    "x_min": Slider(
        "x_range",
        _SIM,
        "x from",
        _x_min_stops,
        _needs_positive_x,
        lambda sim: sim.x_range[0],
        _with_x_min,
    ),
    "x_max": Slider(
        "x_range",
        _SIM,
        "x to",
        _x_max_stops,
        _always,
        lambda sim: sim.x_range[1],
        lambda sim, high: with_same_line(sim, x_range=(sim.x_range[0], high)),
    ),
    "sigma": Slider("sigma", _SIM, "Noise σ", _sigma_stops, _always),
    "n": Slider(
        "n",
        _SIM,
        "Points n",
        lambda sim, initial: log_stops(10, max(10_000, _started(sim, initial).n)),
        _always,
    ),
    "degree": Slider("degree", _FITS, "Degree", _degrees),
    "x_transform": _transform(0, "Fit against"),
    "y_transform": _transform(1, "Predict"),
    "repeats": Slider(
        "repeats",
        _SIM,
        "Repeats of each x",
        lambda sim, _: range(1 if sim.ceiling == "known" else 2, 21),
    ),
    "holdout": Slider(
        "holdout",
        (Regression,),
        "Held back, %",
        lambda *_: range(0, 55, 5),
        read=lambda fit: round(100 * fit.holdout, 9),
        write=lambda fit, percent: fit.replace(holdout=percent / 100),
    ),
    "compare": Switch(
        "compare",
        _FITS,
        "Line and quadratic too",
        lambda fit: bool(fit.compare),
        lambda fit, on: fit.replace(compare=(1, 2) if on else ()),
    ),
    "ceiling": Switch(
        "ceiling",
        _SIM,
        "Estimate σ² from repeats",
        lambda sim: sim.ceiling == "replicates",
        _with_ceiling,
    ),
    "new_sample": Press(
        "seed",
        _FITS,
        lambda value: "New sample" if isinstance(value, Simulation) else "New split",
        lambda value: value.new_sample(),
        repeats=True,
    ),
    "resamples": Press(
        "resamples",
        _FITS,
        _resamples_label,
        lambda value: value.replace(resamples=0 if value.resamples else 100),
    ),
}
