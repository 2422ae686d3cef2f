"""The settings that SweepPlot can sweep, each with its scores all along its axis."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from fitwidgets.core.frozen import same
from fitwidgets.regression import sweep
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.regression.sweep import Scores
from fitwidgets.views.controls.settings import MOST_SLID_DEGREE, range_end
from fitwidgets.views.kit.axes import Axis, LogAxis, tick
from fitwidgets.views.regression.editing import fit_of, with_same_line
from fitwidgets.views.scene import Ticks

_SAMPLES = 61


def _degrees(sim: Simulation) -> tuple[int, ...]:
    return tuple(sorted({1, 2, sim.degree, *sim.compare} - {0}))


@dataclass(frozen=True)
class Sweep:
    """`rows` are the scores at evenly spaced positions, and `inputs` all that they depend on."""

    kinds: ClassVar[tuple[type, ...]] = (Simulation,)
    argument: ClassVar[str]
    label: ClassVar[str]
    field: ClassVar[str]
    title: ClassVar[str]

    axis: Any
    inputs: tuple[Any, ...]
    rows: list[Scores]
    noise_free: Any = None

    @classmethod
    def of(cls, value: Any, old: Self | None, against: str | None) -> Self:
        """The sweep for `value`. It is `old` if nothing that it depends on has changed."""
        raise NotImplementedError

    def has(self, inputs: tuple[Any, ...]) -> bool:
        return all(map(same, inputs, self.inputs))

    @property
    def steps(self) -> int:
        return 100

    def here(self, value: Any) -> Scores:
        """This sample's own scores, which the bar shows and a challenge judges."""
        sample = value.replace(compare=[d for d in _degrees(value) if d < value.distinct_x])
        return dict(sample.models)

    def read(self, value: Any) -> float:
        return float(getattr(value, self.argument))

    def write(self, value: Any, setting: float) -> Any:
        return value.replace(**{self.argument: setting})

    def position(self, setting: float) -> float:
        return float(self.axis.position(setting))

    def setting(self, position: float) -> float:
        return float(self.axis.value(position))

    def ticks(self) -> Ticks:
        return list(self.axis.ticks())

    def peak(self, across: Any, scores: Any) -> tuple[float, float] | None:
        return sweep.peak(across, scores)

    def caption(self) -> str:
        return "The curves average over the noise. The markers are this sample’s scores."


class _RangeSweep(Sweep):
    argument, label, field, title = (
        "x_range",
        "x range",
        "x to",
        "end of the range of x (log scale)",
    )

    @classmethod
    def of(cls, value: Simulation, old: Self | None, against: str | None) -> Self:
        start, end = value.x_range
        widths = old.axis if old else LogAxis(0.1, 999.0)
        # The cursor's own rounding may step just past an end, which must not start a new sweep.
        if not widths.low * 0.99 <= end - start <= widths.high * 1.01:
            widths = LogAxis(min(widths.low, end - start), max(widths.high, end - start))
        shape = (start, value.truth, value.transform, value.distinct_x, _degrees(value), widths)
        if old and old.has((*shape, value.sigma)):
            return old
        if old and old.has(shape):
            clean = old.noise_free
        else:
            clean = sweep.over_x_max(
                value, _degrees(value), start + np.geomspace(widths.low, widths.high, _SAMPLES)
            )
        rows = [sweep.averaged(each, value.sigma) if each else {} for each in clean]
        return cls(widths, (*shape, value.sigma), rows, clean)

    @property
    def _start(self) -> float:
        return float(self.inputs[0])

    def read(self, value: Simulation) -> float:
        return value.x_range[1]

    def write(self, value: Simulation, setting: float) -> Any:
        return with_same_line(value, x_range=(value.x_range[0], setting))

    def position(self, setting: float) -> float:
        return float(self.axis.position(setting - self._start))

    def setting(self, position: float) -> float:
        return range_end(self._start, self.axis.value(position), 3)

    def ticks(self) -> Ticks:
        powers = range(math.ceil(math.log10(self.axis.low) - 0.01), 91)
        widths = [10.0**power for power in powers if 10.0**power <= self.axis.high * 1.01]
        ends = [range_end(self._start, width, 2 if width < 10 else 1) for width in widths]
        placed = [(self.position(end), tick(end)) for end in ends if end > self._start]
        return [(round(at, 4), label) for at, label in placed if -0.01 < at < 1.01]


class _SigmaSweep(Sweep):
    argument, label, field, title = "sigma", "noise σ", "Noise σ", "noise σ (log scale)"

    @classmethod
    def of(cls, value: Simulation, old: Self | None, against: str | None) -> Self:
        low, high = old.axis if old else (0.001, 10.0)
        axis = LogAxis(min(low, value.sigma or low), max(high, value.sigma))
        inputs = (
            value.truth,
            value.transform,
            value.x_range,
            value.distinct_x,
            _degrees(value),
            axis,
        )
        if old and old.has(inputs):
            return old
        clean = sweep.noise_free(value, _degrees(value))
        sigmas = np.geomspace(*axis, _SAMPLES).tolist()
        return cls(axis, inputs, [sweep.averaged(clean, sigma) for sigma in sigmas])


class _DegreeSweep(Sweep):
    kinds = (Simulation, Regression)
    argument, label, field, title = "degree", "degree", "Degree", "degree of the polynomial"

    @classmethod
    def of(cls, value: Simulation | Regression, old: Self | None, against: str | None) -> Self:
        fit, wanted = fit_of(value), max(MOST_SLID_DEGREE, value.degree)
        signal = getattr(value, "signal", None)
        inputs = (fit.positions, fit.heights, fit.used, signal, wanted, against)
        if old and old.has(inputs):
            return old
        highest = max(sweep.highest_degree(value, wanted), 1)
        return cls(Axis(0, highest), inputs, sweep.over_degree(value, highest, against))

    @property
    def steps(self) -> int:
        return int(self.axis.high)

    def here(self, value: Any) -> Scores:
        return self.rows[int(value.degree)]

    def setting(self, position: float) -> float:
        return round(position * self.steps)

    def ticks(self) -> Ticks:
        return list(self.axis.ticks(min(self.steps, 8)))

    def peak(self, across: Any, scores: Any) -> tuple[float, float] | None:
        if sweep.peak(across, scores) is None:
            return None
        return float(across[np.nanargmax(scores)]), float(np.nanmax(scores))

    def caption(self) -> str:
        return (
            "Each degree is fitted to this sample, then scored on it and on data it has not seen."
        )


SWEEPS: dict[str, type[Sweep]] = {
    each.argument: each for each in (_RangeSweep, _SigmaSweep, _DegreeSweep)
}
