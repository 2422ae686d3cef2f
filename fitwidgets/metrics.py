"""Losses, and the spectrum that turns three of them into scores: every formula of fit."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fitwidgets.core import checks
from fitwidgets.core.checks import Floats

Loss = Literal["squared", "log"]


@dataclass(frozen=True)
class Spectrum:
    """The losses of the constant model, our model and, if known, the true model.

    A score that is undefined is NaN, and `note` says why. Nothing is clamped.

    `loss` is "squared" for squared error or "log" for negative log-likelihood. `true_source`
    says where the true loss came from. Squared errors are in multiples of `unit`², which is 1
    unless they would not fit in a float. `y_transform` is the scale that y was scored on: None,
    "log" or "sqrt". `reason` opens the `note`. With one, the model's loss may be infinite or NaN.

    >>> spectrum = Spectrum(constant=4.0, model=1.5, true=1.0)
    >>> spectrum.r2, spectrum.r2_true, round(spectrum.e2, 3), spectrum.e2_ratio
    (0.625, 0.75, 0.167, 0.5)
    """

    constant: float
    model: float
    true: float | None = None
    _: KW_ONLY
    loss: Loss = "squared"
    true_source: str = ""
    unit: float = 1.0
    y_transform: str | None = None
    reason: str = ""

    def __post_init__(self) -> None:
        checks.one_of("loss", self.loss, ("squared", "log"))
        if self.y_transform is not None:
            checks.one_of("y_transform", self.y_transform, ("log", "sqrt"))
        for name in ("constant", "model", "unit", *(() if self.true is None else ("true",))):
            given = getattr(self, name)
            if name == "model" and self.reason and not given < math.inf:
                given = math.inf if given > 0 else math.nan
            else:
                given = checks.number(name, given, low=0)
            object.__setattr__(self, name, given)

    @classmethod
    def from_predictions(
        cls,
        y: ArrayLike,
        predicted: ArrayLike,
        true: ArrayLike | None = None,
        *,
        constant: float | None = None,
    ) -> Spectrum:
        """Scores any model's predictions of a number by mean squared error.

        `constant` is the constant model's prediction, by default the mean of y. For held-out
        rows, give the mean of the training rows.

        >>> Spectrum.from_predictions([1, 2, 3], [1, 2, 4]).r2
        0.5
        """
        observed, *models = checks.complete_columns(
            y=y, predicted=predicted, **({} if true is None else {"true": true})
        )
        if constant is None:
            baseline = deviations(observed)
        else:
            baseline = observed - checks.number("constant", constant)
        return squared_error_spectrum(baseline, *(observed - m for m in models))

    @classmethod
    def from_probabilities(
        cls,
        y: ArrayLike,
        predicted: ArrayLike,
        true: ArrayLike | None = None,
        *,
        constant: float | None = None,
    ) -> Spectrum:
        """Scores any model's probabilities that y is 1, so that `r2` is McFadden's pseudo-R².

        `constant` is the constant model's probability, by default the share of y that is 1.

        >>> round(Spectrum.from_probabilities([1, 0], [0.8, 0.2]).r2, 3)
        0.678
        """
        named = {"predicted": predicted, **({} if true is None else {"true": true})}
        if np.shape(predicted)[1:] == (2,):
            raise ValueError("predicted has two columns. Give the chance of a 1: predicted[:, 1].")
        outcome, *models = checks.complete_columns(y=y, **named)
        other = outcome[(outcome != 0) & (outcome != 1)]
        if len(other):
            raise ValueError(f"y must hold only 0 and 1, or False and True, not {other[0]:g}.")
        for name, chance in zip(named, models, strict=True):
            outside = chance[(chance < 0) | (chance > 1)]
            if len(outside):
                raise ValueError(f"{name} must hold probabilities from 0 to 1, not {outside[0]:g}.")
        rate = None if constant is None else checks.number("constant", constant, 0, 1)
        return log_loss_spectrum(outcome, np.ones(len(outcome)), *models, constant=rate)

    @property
    def r2(self) -> float:
        """1 − model/constant: the share of the way from constant to zero. Higher is better."""
        return _ratio(self.constant - self.model, self.constant)

    @property
    def r2_true(self) -> float:
        """1 − true/constant: the R² of the true model, the ceiling."""
        return math.nan if self.true is None else _ratio(self.constant - self.true, self.constant)

    @property
    def e2(self) -> float:
        """(model − true)/(constant − true): White's revised E². Lower is better."""
        if self.true is None:
            return math.nan
        return _ratio(self.model - self.true, self.constant - self.true)

    @property
    def e2_ratio(self) -> float:
        """model/true − 1: White's first E². Lower is better."""
        return math.nan if self.true is None else _ratio(self.model - self.true, self.true)

    @property
    def score_name(self) -> str:
        """What `r2` is called for this kind of loss."""
        return "R²" if self.loss == "squared" else "pseudo-R²"

    @property
    def note(self) -> str:
        """One plain sentence on anything undefined or off the scale, else empty."""
        clauses = [self.reason] if self.reason and self.constant else []
        if self.constant == 0:
            clauses.append(f"every outcome is the same, so {self.score_name} is undefined")
        elif self.constant < self.model < math.inf:
            clauses.append(f"the model loses to the constant, so {self.score_name} is negative")
        if self.true is not None:
            if self.constant <= self.true:
                clauses.append(
                    "the true model does no better than the constant here, "
                    "so the revised E² is undefined"
                )
            elif self.model < self.true:
                clauses.append(
                    "the model beats the true one on this sample only, by matching some of its "
                    "noise, so E² is negative"
                )
            if self.true == 0:
                clauses.append("there is no noise, so the first E² is undefined")
        sentence = "; ".join(clauses)
        return f"{sentence[0].upper()}{sentence[1:]}." if sentence else ""

    def __repr__(self) -> str:
        true = "" if self.true is None else f", true={self.true:.6g}"
        return f"Spectrum(constant={self.constant:.6g}, model={self.model:.6g}{true})"


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0 else math.nan


# Squared and absolute error


def mse(y: ArrayLike, predicted: ArrayLike) -> float:
    """Mean squared error: mean((y − predicted)²). Lower is better.

    >>> mse([1, 2, 3], [1, 2, 6])
    3.0
    """
    return float(mean_square(_errors(y, predicted)))


def rmse(y: ArrayLike, predicted: ArrayLike) -> float:
    """The square root of `mse`, in the units of y. Lower is better.

    >>> rmse([0, 0], [2, -2])
    2.0
    """
    return root_mean_square(_errors(y, predicted))


def mae(y: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute error: mean(|y − predicted|). Lower is better.

    >>> mae([1, 2, 3], [1, 2, 6])
    1.0
    """
    return mean_absolute(_errors(y, predicted))


mad = mae


def r2(y: ArrayLike, predicted: ArrayLike) -> float:
    """1 − MSE(predicted)/MSE(mean of y). Higher is better; NaN when y is constant.

    >>> r2([1, 2, 3], [2, 4, 6])
    -6.0
    """
    return Spectrum.from_predictions(y, predicted).r2


def _errors(y: ArrayLike, predicted: ArrayLike) -> Floats:
    observed, model = checks.complete_columns(y=y, predicted=predicted)
    return observed - model


def deviations(y: Floats, name: str = "y") -> Floats:
    """y minus its mean, along the last axis: the errors of the constant model.

    Shifting by one of y's own values keeps the digits of a large offset, and makes the
    deviations of a constant y exactly zero.
    """
    try:
        with np.errstate(over="raise"):
            shifted: Floats = y - y[..., :1]
            shifted -= shifted.sum(axis=-1, keepdims=True) / y.shape[-1]
    except FloatingPointError:
        raise ValueError(f"{name} is too large to add up. Rescale it first.") from None
    return shifted


def mean_square(errors: Floats, unit: float = 1.0) -> Any:
    """The mean of (errors/unit)² along the last axis."""
    scaled = errors if unit == 1 else errors / unit
    # Not a BLAS dot product: its threads are slow to wake on a busy machine.
    return np.einsum("...i,...i", scaled, scaled) / errors.shape[-1]


def root_mean_square(errors: Floats) -> float:
    unit = unit_for(errors)
    return math.sqrt(mean_square(errors, unit)) * unit


def mean_absolute(errors: Floats) -> float:
    return float(np.abs(errors).mean())


def sum_of_squares(errors: Floats) -> float:
    return float(np.einsum("i,i", errors, errors))


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's r; NaN if either is constant."""
    across, up = (each / (root_mean_square(each) or math.nan) for each in map(deviations, (x, y)))
    return float(np.clip(np.einsum("i,i", across, up) / len(x), -1, 1))


def adjusted_r2(spectrum: Spectrum, rows: int, parameters: int) -> float:
    """R² with each sum of squares divided by its degrees of freedom; NaN if none is left.

    `parameters` counts the constant.
    """
    if rows <= parameters:
        return math.nan
    return 1 - _ratio(spectrum.model, spectrum.constant) * (rows - 1) / (rows - parameters)


def unit_for(*errors: Floats) -> float:
    """1, or a power of ten that keeps the squares of these errors inside the range of a float."""
    largest = max(max(float(each.max()), -float(each.min())) for each in errors)
    if not math.isfinite(largest):
        raise ValueError("y and its predictions are too large to subtract. Rescale them first.")
    if largest == 0 or 1e-100 < largest < 1e100:
        return 1.0
    return float(10.0 ** max(math.floor(math.log10(largest)), -307))


def squared_error_spectrum(
    constant: Floats, model: Floats, true: Floats | None = None, *, y_transform: str | None = None
) -> Spectrum:
    """The spectrum of mean squared errors, from each model's errors."""
    errors = [constant, model] if true is None else [constant, model, true]
    unit = unit_for(*errors)
    return Spectrum(
        *(mean_square(each, unit) for each in errors), unit=unit, y_transform=y_transform
    )


def expected_spectrum(
    constant_bias2: float, model_bias2: float, noise_variance: float, y_transform: str | None = None
) -> Spectrum:
    """The spectrum on new noise: each loss is the squared distance from the truth, plus σ²."""
    return Spectrum(
        constant_bias2 + noise_variance,
        model_bias2 + noise_variance,
        noise_variance,
        true_source="known σ²",
        y_transform=y_transform,
    )


def pure_error_variance(x: Floats, y: Floats, unit: float = 1.0) -> float:
    """SS_within/(n − distinct x): the noise variance as repeated x values estimate it."""
    _, first, group, sizes = np.unique(
        x, return_index=True, return_inverse=True, return_counts=True
    )
    if len(sizes) == len(x):
        raise ValueError(
            'Estimating the noise from "replicates" needs a repeated x, but every x is different.'
        )
    shifted = y - y[first][group]
    within = shifted - (np.bincount(group, shifted) / sizes)[group]
    return float(mean_square(within, unit)) * len(x) / (len(x) - len(sizes))


# Likelihood


def log_likelihood(converted: ArrayLike, users: ArrayLike, rate: ArrayLike) -> Floats:
    """converted·ln(rate) + (users − converted)·ln(1 − rate), for each element. Higher is better.

    It is per user, with no binomial coefficient, so counts and rows give one answer.

    >>> round(float(log_likelihood(200, 1000, 0.2)), 1)
    -500.4
    """
    yes, everyone, chance = (np.asarray(v, dtype=np.float64) for v in (converted, users, rate))
    with np.errstate(divide="ignore", invalid="ignore"):
        return _times(yes, np.log(chance)) + _times(everyone - yes, np.log1p(-chance))


def best_log_likelihood(converted: ArrayLike, users: ArrayLike) -> Floats:
    """`log_likelihood` at each element's own rate, its maximum. An empty group gives 0."""
    yes, everyone = (np.asarray(v, dtype=np.float64) for v in (converted, users))
    # The rarer outcome has the same likelihood, and its rate keeps every digit.
    rarer = np.minimum(yes, everyone - yes)
    return log_likelihood(rarer, everyone, rarer / np.where(everyone > 0, everyone, 1))


def log_likelihood_gains(converted: ArrayLike, users: ArrayLike) -> Floats:
    """What each group (last axis) gains by having its own rate instead of the overall one.

    Summing these avoids subtracting two nearly equal log-likelihoods, so groups at the overall
    rate gain exactly 0.
    """
    yes, everyone = (np.asarray(v, dtype=np.float64) for v in (converted, users))
    total = everyone.sum(axis=-1, keepdims=True)
    # The two outcomes miss their expected counts by the same amount. The rarer knows it best.
    rare = np.where(2 * yes.sum(axis=-1, keepdims=True) <= total, yes, everyone - yes)
    all_rare = rare.sum(axis=-1, keepdims=True)
    excess = rare * total - everyone * all_rare

    def gain(count: Floats, excess: Floats, overall: Floats) -> Floats:
        return _times(count, np.log1p(np.maximum(excess / (everyone * overall), -1 + 2**-53)))

    with np.errstate(divide="ignore", invalid="ignore"):
        gains = gain(rare, excess, all_rare) + gain(everyone - rare, -excess, total - all_rare)
    return np.maximum(gains, 0)


def grouping_losses(converted: ArrayLike, users: ArrayLike) -> tuple[Floats, Floats]:
    """Negative log-likelihoods with one rate for all, and with one a group (last axis)."""
    yes, everyone = (np.asarray(v, dtype=np.float64) for v in (converted, users))
    constant = 0.0 - best_log_likelihood(yes.sum(axis=-1), everyone.sum(axis=-1))
    direct = 0.0 - best_log_likelihood(yes, everyone).sum(axis=-1)
    gain = log_likelihood_gains(yes, everyone).sum(axis=-1)
    # Each route is exact at its own end of the spectrum.
    return constant, np.where(gain < direct, constant - gain, direct)


def share_removed(constant: ArrayLike, model: ArrayLike) -> Floats:
    """`Spectrum.r2` for whole arrays of losses."""
    whole = np.asarray(constant, dtype=np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(whole > 0, (whole - np.asarray(model)) / whole, np.nan)


def log_loss(log_likelihood: ArrayLike, users: float) -> Floats:
    """−log-likelihood per user, in nats. Lower is better."""
    return -np.asarray(log_likelihood, dtype=np.float64) / users


def cross_entropy(log_likelihood: ArrayLike, users: float) -> Floats:
    """`log_loss` in bits. Lower is better."""
    return log_loss(log_likelihood, users) / math.log(2)


def deviance(log_likelihood: ArrayLike) -> Floats:
    """−2 × log-likelihood, with one row a user. Lower is better."""
    return -2 * np.asarray(log_likelihood, dtype=np.float64)


def _times(count: Floats, logarithm: NDArray[Any]) -> Floats:
    """count × logarithm, where an outcome that never happened costs nothing."""
    return np.where(count > 0, count * logarithm, 0.0)


def pseudo_r2(
    spectrum: Spectrum, converted: Floats, users: Floats, chance: Floats
) -> dict[str, float]:
    """Five answers to "what is R² for a yes or no?", from one model's chance for each row.

    McFadden's is the share of log loss removed. Cox and Snell's is 1 − (L₀/L)^(2/n), and
    Nagelkerke's is that over its largest possible value. Tjur's is the mean chance given to the
    yeses less that given to the noes. Efron's is the share of squared error removed.
    """
    others = users - converted
    yes, no = float(converted.sum()), float(others.sum())
    if not (yes and no):
        return dict.fromkeys(("mcfadden", "cox_snell", "nagelkerke", "tjur", "efron"), math.nan)
    with np.errstate(over="ignore"):
        cox_snell = 0.0 - float(np.expm1(2 * (spectrum.model - spectrum.constant) / (yes + no)))
    squared_error = float((converted * (1 - chance) ** 2 + others * chance**2).sum())
    return {
        "mcfadden": spectrum.r2,
        "cox_snell": cox_snell,
        "nagelkerke": cox_snell / highest_cox_snell(spectrum.constant, yes + no),
        "tjur": float((converted * chance).sum() / yes - (others * chance).sum() / no),
        "efron": 1 - squared_error * (yes + no) / (yes * no),
    }


def highest_cox_snell(constant_loss: float, users: float) -> float:
    return 0.0 - math.expm1(-2 * constant_loss / users)


def log_loss_spectrum(
    converted: Floats,
    users: Floats,
    model: Floats,
    true: Floats | None = None,
    *,
    constant: float | None = None,
) -> Spectrum:
    """The spectrum of negative log-likelihoods, from each model's probability for each row."""
    yes, everyone = converted.sum(), users.sum()
    if constant is None:
        baseline = 0.0 - float(best_log_likelihood(yes, everyone))
    else:
        baseline = 0.0 - float(log_likelihood(yes, everyone, constant))
    ceiling = None if true is None else 0.0 - float(log_likelihood(converted, users, true).sum())
    for name, loss in (("constant", baseline), ("true", ceiling)):
        if loss == math.inf:
            raise ValueError(f"{name} gives no chance to something that happened.")
    each = log_likelihood(converted, users, model)
    reason = ""
    if ruled_out := int(np.isinf(each).sum()):
        rows = "one row" if ruled_out == 1 else f"{ruled_out:,} rows"
        reason = f"the model gave probability 0 to what happened in {rows}, so its loss is infinite"
        if ((model == 0) | (model == 1)).all():
            reason += "; every prediction is 0 or 1, so these may be classes, not probabilities"
    return Spectrum(baseline, 0.0 - float(each.sum()), ceiling, loss="log", reason=reason)
