"""The marks of a logistic fit: people at 0 and 1, curves, binned rates and each person's loss."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.regression import columns, likelihood
from fitwidgets.regression.bins import Bins
from fitwidgets.regression.logistic import MY_CURVE, LogisticRegression
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Role, Scale

CHANCE = Axis(-0.14, 1.14)
HIGHEST_LOSS = 4
MOST_DOTS = 1000
MOST_STICKS = 150
_SPREAD_OUT_ABOVE = 60
_EVEN = np.linspace(0, 1, 100)
_BEND = np.linspace(-8, 8, 81)


def along(logit: LogisticRegression) -> Floats:
    """Each row's place on the x axis: its one predictor, or else the model's own log-odds."""
    if logit.has_curve:
        return logit.positions
    log_odds = logit.log_odds_of()
    reach = max(float(np.abs(log_odds[np.isfinite(log_odds)]).max(initial=0)), 5) + 1
    return log_odds.clip(-reach, reach)


def x_title(logit: LogisticRegression) -> str:
    if not logit.has_curve:
        return "the model’s log-odds"
    ((name, column),) = logit.x.items()
    return (
        f"{name}, in {columns.days_since_name(column.min())}" if column.dtype.kind == "M" else name
    )


def chance_scale(logit: LogisticRegression) -> Scale:
    labels = {0.0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1.0: "1"}
    ticks = [(round(CHANCE.position(at), 4), label) for at, label in labels.items()]
    return {"title": f"chance of {logit.outcome_name}", "ticks": ticks}


@lru_cache(maxsize=4)
def _shuffled(n: int) -> np.ndarray:
    return np.random.RandomState(0).permutation(n)[:MOST_DOTS].copy()


class People(NamedTuple):
    """A fair sample of the rows, each with the outcomes that happened in it."""

    rows: np.ndarray
    outcome: Floats
    x: Floats

    @classmethod
    def of(cls, logit: LogisticRegression, most: int) -> People:
        rows = np.sort(_shuffled(len(logit.users))[:most])
        yes, no = rows[logit.outcome[rows] > 0], rows[logit.outcome[rows] < logit.users[rows]]
        rows = np.concatenate([yes, no])
        return cls(rows, np.repeat([1.0, 0.0], [len(yes), len(no)]), along(logit)[rows])

    def log_odds(self, logit: LogisticRegression, model: str) -> Floats:
        return np.asarray(logit.log_odds_of(model)[self.rows])


def add_people(chart: Chart, logit: LogisticRegression) -> int:
    """A crowd is spread outwards from 0 and 1, so that it shows how thick it is."""
    people = People.of(logit, MOST_DOTS)
    heights = people.outcome
    if len(heights) > _SPREAD_OUT_ABOVE:
        heights = heights + (2 * heights - 1) * 0.11 * (people.rows * 0.6180339887 % 1)
    chart.dots(people.x, heights)
    return len(heights)


def add_rates(chart: Chart, logit: LogisticRegression) -> int:
    """For rows of counts, where one dot at 0 and one at 1 would say nothing."""
    rows = _shuffled(len(logit.users))
    chart.dots(along(logit)[rows], logit.outcome[rows] / logit.users[rows])
    return len(rows)


def add_curve(chart: Chart, logit: LogisticRegression, name: str, role: Role) -> None:
    low, high = chart.across
    grid = low + (high - low) * _EVEN
    if not logit.has_curve:
        chart.curve(grid, likelihood.probability(grid), role, name)
        return
    known = {MY_CURVE: logit.my_curve, "true": logit.truth}
    midpoint, steepness = known.get(name) or (logit.midpoint, logit.steepness)
    if steepness and np.isfinite(midpoint):
        # However steep it is, its bend gets its share of the points.
        bend = midpoint + _BEND / min(abs(steepness), 1e5 / (high - low))
        grid = np.union1d(grid, bend[(bend > low) & (bend < high)])
    chart.curve(grid, logit.curve(grid, name), role, name)


def add_bins(chart: Chart, bins: Bins) -> None:
    edges = np.concatenate([bins.low[:1], (bins.high[:-1] + bins.low[1:]) / 2, bins.high[-1:]])
    gaps = np.full(len(bins.low), np.nan)
    x = np.column_stack([edges[:-1], edges[1:], gaps]).ravel()
    chart.shape("thin", x, np.column_stack([bins.rates, bins.rates, gaps]).ravel(), "other")
    for centre, rate in zip(bins.centre.tolist(), bins.rates.tolist(), strict=True):
        chart.pin(centre, rate, "other")


def loss_panel(
    above: Chart, logit: LogisticRegression, model: str, role: Role
) -> tuple[Chart, str]:
    """Draws each miss in the chart above and what it costs below. Also says what it leaves out."""
    people = People.of(logit, MOST_STICKS)
    log_odds, x = people.log_odds(logit, model), np.repeat(people.x, 2)
    if logit.users.max() == 1:
        misses = np.column_stack([people.outcome, likelihood.probability(log_odds)])
        above.shape("sticks", x, misses.ravel(), role)
    each = likelihood.losses(log_odds, people.outcome, 1 - people.outcome)
    axis = Axis(0, HIGHEST_LOSS * 1.1)
    panel = Chart(above.across, axis, above.picture["x"], axis.scale("loss", 3))
    shown = np.minimum(each, axis.high)
    panel.shape("sticks", x, np.column_stack([np.zeros(len(each)), shown]).ravel(), role)
    panel.shape("dots", people.x[each <= axis.high], each[each <= axis.high], role, size=7)
    if each.max() > axis.high:
        panel.label(f"↑ {each.max():.3g}", people.x[each.argmax()], 0.6 * axis.high, role)
    above.picture["x"] = {"title": "", "ticks": [(at, "") for at, _ in panel.picture["x"]["ticks"]]}
    partial = len(logit.users) > MOST_STICKS
    return panel, f"Losses are drawn for {MOST_STICKS} rows, picked at random." if partial else ""
