"""The settings that SweepPlot can sweep. Each keeps its results until they are out of date."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from fitwidgets import text
from fitwidgets.core.checks import Floats
from fitwidgets.core.frozen import same
from fitwidgets.regression import sweep
from fitwidgets.regression.simulation import Simulation
from fitwidgets.regression.sweep import Scores
from fitwidgets.views.axes import Axis, LogAxis, Ticks
from fitwidgets.views.settings import range_end

_STEPS = np.linspace(0, 1, 81)
_HIGHEST_DEGREE = 15


class _Memo:
    """The last result, for as long as its inputs stay the same objects or equal numbers."""

    def __init__(self) -> None:
        self._inputs: tuple[Any, ...] | None = None
        self._result: Any = None

    def get(self, inputs: tuple[Any, ...], compute: Callable[[], Any]) -> Any:
        if self._inputs is None or not all(map(same, inputs, self._inputs)):
            self._result, self._inputs = compute(), inputs
        return self._result


def _degrees(sim: Simulation) -> tuple[int, ...]:
    return tuple(sorted({1, 2, sim.degree, *sim.compare} - {0}))


class Sweep:
    label: ClassVar[str]
    field: ClassVar[str]
    title: ClassVar[str]
    caption = "Noise is averaged out, so one sample's scores differ a little from these."
    averaged = True
    step = 0.01

    def __init__(self) -> None:
        self._rows = _Memo()

    def rows(self, sim: Simulation) -> list[Scores]:
        """The scores at evenly spaced positions. Call it first: it also settles the axis."""
        raise NotImplementedError

    def at(self, sim: Simulation) -> Scores:
        return sweep.averaged(sweep.noise_free(sim, _degrees(sim)), sim.sigma)

    def read(self, sim: Simulation) -> float:
        raise NotImplementedError

    def write(self, sim: Simulation, value: float) -> Simulation:
        raise NotImplementedError

    def position(self, value: float) -> float:
        raise NotImplementedError

    def value(self, position: float) -> float:
        raise NotImplementedError

    def ticks(self) -> Ticks:
        raise NotImplementedError

    def peak(self, across: Floats, scores: Floats) -> tuple[float, float] | None:
        return sweep.peak(across, scores)


class _RangeSweep(Sweep):
    label, field, title = "x range", "x to", "x to (log-scaled width)"

    def __init__(self) -> None:
        super().__init__()
        self._widths, self._start, self._biases = LogAxis(0.1, 999.0), 0.0, _Memo()

    def rows(self, sim: Simulation) -> list[Scores]:
        self._start, end = sim.x_range
        width, (low, high) = end - self._start, self._widths
        # The cursor's own rounding may step just past an end, which must not start a new sweep.
        if not low * 0.99 <= width <= high * 1.01:
            self._widths = LogAxis(min(low, width), max(high, width))
        ends = self._start + np.geomspace(*self._widths, len(_STEPS))
        shape = (sim.truth, self._start, sim.distinct_x, _degrees(sim), self._widths)
        biases = self._biases.get(shape, lambda: sweep.over_x_max(sim, _degrees(sim), ends))
        rows: list[Scores] = self._rows.get(
            (*shape, sim.sigma), lambda: [sweep.averaged(b, sim.sigma) if b else {} for b in biases]
        )
        return rows

    def read(self, sim: Simulation) -> float:
        return sim.x_range[1]

    def write(self, sim: Simulation, value: float) -> Simulation:
        return sim.replace(x_range=(sim.x_range[0], value))

    def position(self, value: float) -> float:
        return float(self._widths.position(value - self._start))

    def value(self, position: float) -> float:
        return range_end(self._start, self._widths.value(position), 3)

    def ticks(self) -> Ticks:
        powers = range(math.ceil(math.log10(self._widths.low) - 0.01), 91)
        widths = [10.0**power for power in powers if 10.0**power <= self._widths.high * 1.01]
        ends = [range_end(self._start, width, 2 if width < 10 else 1) for width in widths]
        placed = [(self.position(end), text.plain(end, 9)) for end in ends if end > self._start]
        return [(round(at, 4), label) for at, label in placed if -0.01 < at < 1.01]


class _SigmaSweep(Sweep):
    label, field, title = "noise σ", "Noise σ", "noise σ (log scale)"

    def __init__(self) -> None:
        super().__init__()
        self._axis = LogAxis(0.001, 10.0)

    def rows(self, sim: Simulation) -> list[Scores]:
        low, high = self._axis
        self._axis = LogAxis(min(low, sim.sigma or low), max(high, sim.sigma))

        def compute() -> list[Scores]:
            clean = sweep.noise_free(sim, _degrees(sim))
            return [
                sweep.averaged(clean, s) for s in np.geomspace(*self._axis, len(_STEPS)).tolist()
            ]

        inputs = (sim.truth, sim.x_range, sim.distinct_x, _degrees(sim), self._axis)
        rows: list[Scores] = self._rows.get(inputs, compute)
        return rows

    def read(self, sim: Simulation) -> float:
        return sim.sigma

    def write(self, sim: Simulation, value: float) -> Simulation:
        return sim.replace(sigma=value)

    def position(self, value: float) -> float:
        return float(self._axis.position(value))

    def value(self, position: float) -> float:
        return self._axis.value(position)

    def ticks(self) -> Ticks:
        return self._axis.ticks()


class _DegreeSweep(Sweep):
    label, field, title = "degree", "Degree", "degree of the polynomial"
    caption = "Each degree is fitted to this sample, then scored on it and on fresh data."
    averaged = False

    def rows(self, sim: Simulation) -> list[Scores]:
        self._highest = min(max(_HIGHEST_DEGREE, sim.degree), sim.distinct_x - 1)
        self.step = 1 / self._highest
        inputs = (sim.x, sim.y, sim.signal, sim.sigma, self._highest)
        rows: list[Scores] = self._rows.get(inputs, lambda: sweep.over_degree(sim, self._highest))
        return rows

    def at(self, sim: Simulation) -> Scores:
        return self.rows(sim)[sim.degree]

    def read(self, sim: Simulation) -> float:
        return sim.degree

    def write(self, sim: Simulation, value: float) -> Simulation:
        return sim.replace(degree=value)

    def position(self, value: float) -> float:
        return value / self._highest

    def value(self, position: float) -> float:
        return round(position * self._highest)

    def ticks(self) -> Ticks:
        return Axis(0, self._highest).ticks(min(self._highest, 8))

    def peak(self, across: Floats, scores: Floats) -> tuple[float, float] | None:
        if sweep.peak(across, scores) is None:
            return None
        return float(across[np.nanargmax(scores)]), float(np.nanmax(scores))


SWEEPS: dict[str, type[Sweep]] = {
    "x_range": _RangeSweep,
    "sigma": _SigmaSweep,
    "degree": _DegreeSweep,
}
