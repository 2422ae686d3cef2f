"""A teacher's true function, evaluated once and out of that function's reach."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core.checks import Floats

TrueFunction = Callable[[Any], Any]
_PROBED_POINTS = 8


def true_values(truth: TrueFunction, x: NDArray[Any]) -> Floats:
    """A private copy of the true function at x, with NaN or inf wherever it has no value."""
    with np.errstate(all="ignore"):
        try:
            values = truth(x.copy())
        except (TypeError, ValueError):
            # Such as math.log, or a function with an `if`: it takes one number at a time.
            try:
                values = [np.nan if (v := truth(each)) is np.ma.masked else v for each in x]
            except (ArithmeticError, ValueError) as error:
                raise ValueError(
                    f"The true function (truth) fails between {x.min()} and {x.max()}: {error}"
                ) from error
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.shape not in ((), x.shape, (len(x), 1)):
        raise ValueError("The true function (truth) must return one real number for each x.")
    copy = np.empty(len(x))
    copy[:] = array.ravel()
    if hasattr(values, "mask") and isinstance(values, np.ma.MaskedArray):
        copy[np.broadcast_to(np.ma.getmaskarray(values).ravel(), x.shape)] = np.nan
    return copy


def finite_true_values(truth: TrueFunction, x: NDArray[Any]) -> Floats:
    values = true_values(truth, x)
    finite = np.isfinite(values)
    if not finite.all():
        raise ValueError(
            f"The true function (truth) has no finite value at x = {x[finite.argmin()]}. "
            "Keep the range of x where it has one."
        )
    return values


class EvaluatedTruth(NamedTuple):
    """A true function with its values at the data's x. Copies of a value share it."""

    function: TrueFunction
    x: NDArray[Any]
    values: Floats

    @classmethod
    def at(cls, truth: TrueFunction | EvaluatedTruth, x: NDArray[Any]) -> EvaluatedTruth:
        if isinstance(truth, EvaluatedTruth):
            if truth.x.dtype == x.dtype and np.array_equal(truth.x, x):
                return truth
            truth = truth.function
        evaluated = cls(truth, x, finite_true_values(truth, x))
        evaluated.values.setflags(write=False)
        # A look-up table, or a function of the whole of x, fails the probe but repeats in full.
        if not (
            isinstance(truth, np.ufunc)
            or evaluated.elsewhere(x[:0]) is not None
            or _agree(true_values(truth, x), evaluated.values)
        ):
            raise ValueError(
                "The true function (truth) gives different values each time it is called. "
                "It must be the curve alone, with no random noise."
            )
        return evaluated

    def elsewhere(self, x: NDArray[Any]) -> Floats | None:
        """The same truth at other x, or None if it exists only at the data's own."""
        probed = slice(None, None, -(-len(self.x) // _PROBED_POINTS))
        known = self.values[probed]
        try:
            values = true_values(self.function, np.concatenate([self.x[probed], x]))
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return None
        return values[len(known) :] if _agree(values[: len(known)], known) else None


def _agree(again: Floats, known: Floats) -> bool:
    return bool((np.abs(again - known) <= 1e-13 * np.abs(known).max()).all())
