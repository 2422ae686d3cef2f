"""An S-curve through yes/no outcomes, with its place on the spectrum of log loss."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fitwidgets import metrics
from fitwidgets.core import checks, limits
from fitwidgets.core.checks import Floats
from fitwidgets.core.frozen import Value
from fitwidgets.funnel.groups import Funnel
from fitwidgets.metrics import Spectrum
from fitwidgets.regression import likelihood, predictors, sampling
from fitwidgets.regression.bins import Bins
from fitwidgets.regression.likelihood import probability
from fitwidgets.regression.logistic_fit import LogisticFit
from fitwidgets.regression.predictors import INTERCEPT, Predictors

MY_CURVE = "my curve"
Curve = tuple[float, float]


class LogisticRegression(Value):
    """The logistic fit of a yes/no outcome. Rows with a gap are left out.

    x: one predictor, or several as for `MultipleRegression`.
    outcome: 1 or True for a yes. With `users`, how many of each row's users said yes.
    my_curve: a student's own (midpoint, steepness): the x at which the chance is one half, and
        the rise in log-odds for each unit of x. It needs one numeric predictor.
    truth: the (midpoint, steepness) that the outcomes were drawn from, which gives a ceiling.
    seed: with `truth`, what `new_sample` counts on from.
    outcome_name: what a yes is called.

    >>> logit = LogisticRegression({"dose": [0, 1]}, [50, 150], users=[500, 500])
    >>> round(logit.spectrum.r2, 4), round(logit.predict(1), 2)
    (0.0648, 0.3)
    """

    _ARGUMENTS = ("my_curve", "truth", "seed", "outcome_name", "dropped", "x", "outcome", "users")

    x: Predictors
    outcome: Floats
    users: Floats
    my_curve: Curve | None
    truth: Curve | None
    seed: int
    outcome_name: str
    dropped: int
    _fit: LogisticFit

    def __init__(
        self,
        x: Any,
        outcome: ArrayLike,
        *,
        users: ArrayLike | None = None,
        my_curve: Curve | None = None,
        truth: Curve | None = None,
        seed: int = 0,
        outcome_name: str = "yes",
        dropped: int = 0,
    ) -> None:
        counts = {"outcome": outcome} if users is None else {"outcome": outcome, "users": users}
        offered, (yes, *rest), gaps = predictors.complete_rows(x, **counts)
        everyone = rest[0] if rest else np.ones(len(yes))
        _require_counts(yes, everyone, counted=bool(rest))
        if not (occupied := everyone > 0).all():
            offered = Predictors({name: column[occupied] for name, column in offered.items()})
            yes, everyone = yes[occupied], everyone[occupied]
        terms = offered.terms(offered)
        predictors.require_room(terms, len(yes))
        predictors.require_enough_rows(terms, int(everyone.sum()))
        self._store(
            x=offered,
            outcome=yes,
            users=everyone,
            seed=sampling.checked_seed(seed),
            outcome_name=str(outcome_name),
            dropped=checks.whole_number("dropped", dropped, 0, 2**53) + gaps,
            _fit=LogisticFit(offered, terms, yes, everyone - yes),
        )
        self._store(
            my_curve=self._checked("my_curve", my_curve), truth=self._checked("truth", truth)
        )

    @classmethod
    def from_table(
        cls,
        table: Any,
        x: str | Iterable[str],
        outcome: str,
        success: Any = None,
        *,
        users: str | None = None,
        count: str | None = None,
        categorical: str | Iterable[str] = (),
        **settings: Any,
    ) -> Self:
        """Fits columns of a table or data frame. The outcome is read as by `Funnel.from_table`.

        `categorical` names those of `x` whose numbers are only labels. `settings` are the
        constructor's keywords.
        """
        from fitwidgets.regression import tabular

        reading = {"yes_or_no": True, "success": success, "users": users, "count": count}
        found = tabular.read(table, x, outcome, categorical, **reading)
        settings.setdefault("outcome_name", success if isinstance(success, str) else found.y_name)
        return cls(found.x, found.y, users=found.users, **settings)

    @classmethod
    def simulate(
        cls,
        midpoint: float = 5.0,
        steepness: float = 1.0,
        n: int = 100,
        x_range: tuple[float, float] = (0, 10),
        seed: int = 0,
        *,
        names: tuple[str, str] = ("x", "yes"),
    ) -> Self:
        """`n` simulated people on an even grid, whose chance of a yes follows this S-curve."""
        ends = checks.pair("x_range", x_range, "(smallest x, largest x)")
        low, high = (checks.number("x_range", end) for end in ends)
        x = np.linspace(low, high, checks.whole_number("n", n, 2, limits.MAX_POINTS))
        truth = checks.number("midpoint", midpoint), checks.number("steepness", steepness)
        x_name, outcome_name = checks.pair("names", names, "(x name, outcome name)")
        outcome = _drawn(_log_odds(truth, x), np.ones(len(x)), sampling.checked_seed(seed))
        return cls({x_name: x}, outcome, truth=truth, seed=seed, outcome_name=outcome_name)

    def new_sample(self) -> Self:
        """The same people with their outcomes drawn again from `truth`."""
        if self.truth is None:
            raise ValueError("Only simulated outcomes can be drawn again: these have no truth.")
        seed = sampling.next_seed(self.seed)
        return self.replace(outcome=_drawn(self.log_odds_of("true"), self.users, seed), seed=seed)

    def replace(self, **changes: Any) -> Self:
        """A copy with some arguments changed. Moving `my_curve` alone fits nothing again."""
        if set(changes) != {"my_curve"}:
            return super().replace(**changes)
        moved = object.__new__(type(self))
        curve = self._checked("my_curve", changes["my_curve"])
        moved._store(**{**self._arguments(), "my_curve": curve}, _fit=self._fit)
        return moved

    # The fit

    @property
    def has_curve(self) -> bool:
        """Whether there is one numeric predictor, so that the fit is an S-curve along it."""
        return len(self.x) == 1 and not self.x.levels

    @property
    def name(self) -> str:
        return "best curve" if self.has_curve else "model"

    @property
    def rate(self) -> float:
        """The share who said yes: the constant model's one prediction."""
        return float(self.outcome.sum() / self.users.sum())

    @property
    def coefficients(self) -> dict[str, float]:
        """In log-odds, by name. NaN for one that is `redundant` or has no finite value."""
        keys = [INTERCEPT, *(term.key for term in self._fit.terms)]
        return dict(zip(keys, self._fit.solution.coefficients.tolist(), strict=True))

    @property
    def equation(self) -> str | None:
        """None where the outcomes are `separated`."""
        if self._fit.solution.separated.any():
            return None
        left = f"log-odds({self.outcome_name})"
        return self.x.equation(left, self._fit.terms, self._fit.solution.coefficients, 1.0)

    @property
    def my_equation(self) -> str | None:
        if not self.my_curve:
            return None
        midpoint, steepness = self.my_curve
        values = np.array([-midpoint * steepness, steepness])
        return self.x.equation(f"log-odds({self.outcome_name})", self._fit.terms, values, 1.0)

    @property
    def separated(self) -> int:
        """How many people's outcomes the predictors give away with certainty."""
        return int(self.users[self._fit.solution.separated].sum()) if self._fit.constant else 0

    @property
    def redundant(self) -> dict[str, str]:
        """A sentence on each predictor that is constant, or copies or sums earlier ones."""
        return predictors.redundancy(self._fit.terms, self._fit.solution.span.repeats)

    @property
    def note(self) -> str:
        """Sentences on separation and on redundant predictors, else empty."""
        return " ".join(filter(None, [self._separation(), *self.redundant.values()]))

    @property
    def probabilities(self) -> Floats:
        """The fitted chance of a yes in each row."""
        return probability(self._fit.solution.log_odds)

    def predict(self, x: Any) -> Any:
        """The chance of a yes at new predictors: a number for one row, else an array."""
        numbers, single = self.x.numbers_at(self._fit.terms, x)
        if self.has_curve:
            chance = self.curve(numbers[0])
        else:
            chance = probability(self._fit.solution.log_odds_at(numbers))
        return float(chance[0]) if single else chance

    # Along one predictor

    @property
    def positions(self) -> Floats:
        """The one predictor as numbers: for dates, the days since the first."""
        self._require_curve()
        return self._fit.positions

    @property
    def extent(self) -> tuple[float, float]:
        return float(self.positions.min()), float(self.positions.max())

    @property
    def steepness(self) -> float:
        """The best curve's rise in log-odds for each unit of x: infinite if it is a step."""
        x, (_, slope) = self.positions, self._fit.solution.coefficients
        if not self.separated:
            return float(slope)
        rises = x[self.outcome > 0].max() > x[self.outcome < self.users].max() or (
            x[self.outcome > 0].min() > x[self.outcome < self.users].min()
        )
        return math.inf if rises else -math.inf

    @property
    def midpoint(self) -> float:
        """The x at which the best curve passes one half, or steps; NaN if it is flat."""
        if self.separated:
            yes, no = self.positions[self.outcome > 0], self.positions[self.outcome < self.users]
            below, above = (no, yes) if self.steepness > 0 else (yes, no)
            return float(below.max() / 2 + above.min() / 2)
        if self._fit.loss == self._fit.constant:
            return math.nan
        nearest = np.abs(self._fit.solution.log_odds).argmin()
        return float(
            self.positions[nearest] - self._fit.solution.log_odds[nearest] / self.steepness
        )

    def curve(self, positions: ArrayLike, model: str | None = None) -> Floats:
        """The chance of a yes at `positions` by any of `models` (the fit), "constant" or "true"."""
        model, positions = self._known(model), np.asarray(positions, np.float64)
        if model == "constant":
            return np.full(len(positions), self.rate)
        if model != self.name:
            return probability(_log_odds(self._curves[model], positions))
        solution = self._fit.solution
        if self.separated and solution.separated.all():
            return np.asarray(
                (1 + np.sign(self.steepness) * np.sign(positions - self.midpoint)) / 2
            )
        return probability(solution.log_odds_at(positions[None]))

    def binned(self, bins: int = 8) -> Bins:
        """The observed rates along x. People with the same x stay in one bin."""
        bins = checks.whole_number("bins", bins, 1, 1000)
        self._require_curve()
        return Bins.of(*self._fit.tallies, bins)

    def funnel(self, bins: int = 8) -> Funnel:
        """`binned` as a `Funnel`: a rate for each bin, where the S-curve has two numbers in all."""
        return self.binned(bins).funnel()

    # Scores

    def log_odds_of(self, model: str | None = None) -> Floats:
        """In each row, by any of `models` (by default the fit), "constant" or "true"."""
        model = self._known(model)
        if model == "constant":
            with np.errstate(divide="ignore"):
                return np.full(len(self.users), np.log(self.rate) - np.log1p(-self.rate))
        if model == self.name:
            return self._fit.solution.log_odds.copy()
        return _log_odds(self._curves[model], self.positions)

    def losses_of(self, model: str | None = None) -> Floats:
        """Each row's −log of the chance given to what happened, summed over its people."""
        return likelihood.losses(self.log_odds_of(model), self._fit.yes, self._fit.no)

    def correct_share(self, model: str | None = None) -> float:
        """The share of people to whose outcome this model gave more than an even chance."""
        log_odds = self.log_odds_of(model)
        right = self._fit.yes[log_odds > 0].sum() + self._fit.no[log_odds < 0].sum()
        return float(right / self.users.sum())

    @property
    def losses(self) -> Floats:
        return self.losses_of()

    @cached_property
    def models(self) -> dict[str, Spectrum]:
        """The spectrum of the fit and of `my_curve`, by name."""
        losses = {name: float(self.losses_of(name).sum()) for name in self._curves}
        true = losses.pop("true", None)
        source = "" if true is None else "known curve"
        return {
            name: Spectrum(self._fit.constant, loss, true, loss="log", true_source=source)
            for name, loss in {self.name: self._fit.loss, **losses}.items()
        }

    @property
    def spectrum(self) -> Spectrum:
        return self.models[self.name]

    @property
    def my_spectrum(self) -> Spectrum | None:
        return self.models.get(MY_CURVE)

    @property
    def held_out(self) -> Spectrum:
        """Each person predicted without themselves, by the constant too."""
        known = self.spectrum
        return dataclasses.replace(
            self._fit.held_out, true=known.true, true_source=known.true_source
        )

    @property
    def pseudo_r2(self) -> dict[str, float]:
        """The fit's "mcfadden", "cox_snell", "nagelkerke", "tjur" and "efron"."""
        return self.pseudo_r2_of(self.name)

    @property
    def highest_cox_snell(self) -> float:
        """What even a perfect model would score. It is 0.75 at most."""
        return metrics.highest_cox_snell(self._fit.constant, float(self.users.sum()))

    def pseudo_r2_of(self, model: str) -> dict[str, float]:
        chance = probability(self.log_odds_of(model))
        return metrics.pseudo_r2(self.models[model], self.outcome, self.users, chance)

    def to_csv(self) -> str:
        """The rows as CSV text, with a column of users if any row has more than one."""
        from fitwidgets.tables import write_csv

        table: dict[str, Any] = dict(self.x)
        counts = [(self.outcome_name, self.outcome), ("users", self.users)]
        for name, column in counts[: 2 if self.users.max() > 1 else 1]:
            table[f"{name} (count)" if name in table else name] = column.astype(np.int64)
        return write_csv(table)

    def __repr__(self) -> str:
        return (
            f"LogisticRegression(n={self.users.sum():.0f}, x={list(self.x)}, "
            f"r2={self.spectrum.r2:.6g})"
        )

    @property
    def _curves(self) -> dict[str, Curve]:
        return {name: c for name, c in ((MY_CURVE, self.my_curve), ("true", self.truth)) if c}

    def _require_curve(self) -> None:
        if not self.has_curve:
            raise ValueError("An S-curve needs exactly one predictor, and a numeric one.")

    def _known(self, model: str | None) -> str:
        return checks.one_of("model", model or self.name, (self.name, "constant", *self._curves))

    def _checked(self, name: str, curve: Any) -> Curve | None:
        if curve is None:
            return None
        pair = checks.pair(name, curve, "(midpoint, steepness)")
        midpoint, steepness = map(checks.number, ("midpoint", "steepness"), pair)
        if not abs(steepness) * max(abs(end - midpoint) for end in self.extent) < 1e90:
            raise ValueError("That midpoint or steepness is too large to work with.")
        return midpoint, steepness

    def _separation(self) -> str:
        if not self.separated:
            return ""
        solution = self._fit.solution
        unbounded = [
            term.predictor
            for k, term in enumerate(self._fit.terms)
            if math.isnan(solution.coefficients[k + 1]) and k not in solution.span.repeats
        ]
        names = predictors.listed(list(dict.fromkeys(unbounded)) or list(self.x))
        if solution.separated.all():
            return (
                f"The outcomes are perfectly separated by {names}, so no finite slope exists: "
                "every steeper curve fits better, and pseudo-R² tends to 1."
            )
        return (
            f"The outcomes of {self.separated:,} of the {self.users.sum():,.0f} are perfectly "
            f"separated by {names}, so no finite slope exists. The scores are those that ever "
            "steeper fits tend to."
        )


def _log_odds(curve: Curve, positions: Floats) -> Floats:
    midpoint, steepness = curve
    return steepness * (np.asarray(positions) - midpoint)


def _drawn(log_odds: Floats, users: Floats, seed: int) -> Floats:
    stream, chance = sampling.stream(seed, sampling.OUTCOMES), probability(log_odds)
    if users.max() > 1:
        return np.asarray(stream.binomial(users.astype(np.intp), chance), np.float64)
    # One draw a person, whatever the curve, so that a small change to it flips few outcomes.
    return (stream.random_sample(len(users)) < chance).astype(np.float64)


def _require_counts(yes: Floats, users: Floats, counted: bool) -> None:
    wrong = (yes < 0) | (yes > users) | (yes != np.floor(yes)) | (users != np.floor(users))
    if wrong.any():
        row = int(wrong.argmax())
        if not counted:
            raise ValueError(
                f"outcome must hold only 0 and 1, or False and True, not {yes[row]:g}. "
                "For counts of yes, give the users of each row as well."
            )
        raise ValueError(
            f"One row has an outcome of {yes[row]:g} out of {users[row]:g} users. Both must be "
            "whole numbers, with the outcome from 0 to the number of users."
        )
    if not 0 < users.sum() <= limits.MAX_USERS:
        raise ValueError(f"There must be 1 to {limits.MAX_USERS:,} users, not {users.sum():,.0f}.")
