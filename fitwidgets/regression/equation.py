"""A model written out, with as many digits as it takes to draw the same curve from the text."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fitwidgets import text
from fitwidgets.core.checks import Floats

# The written model stays within this share of the outcome's standard deviation of the real one.
_TOLERANCE = 1e-3
_FEWEST_DIGITS, _COMFORTABLE_DIGITS, _ALL_DIGITS = 4, 7, 17


class Term(NamedTuple):
    coefficient: float
    name: str
    """Empty for the constant."""
    reach: float
    """The largest size of what the coefficient multiplies."""


def written(left: str, terms: Sequence[Term], spread: float) -> str:
    """`spread` is the size of the outcome's variation, which sets how many digits matter.

    >>> written("y", [Term(46.4, "", 1), Term(-3.563636, "x", 10)], spread=11)
    'y = 46.4 − 3.564 × x'
    """
    pieces = []
    for term, digits in zip(terms, _digits(terms, spread), strict=True):
        if digits:
            size = _number(abs(term.coefficient), digits)
            product = f"{size} × {term.name}" if term.name else size
            pieces += [
                "−" if term.coefficient < 0 else "+",
                term.name if size == "1" and term.name else product,
            ]
    sign, first, *rest = pieces or ["+", "0"]
    return " ".join([left, "=", first if sign == "+" else sign + first, *rest])


def polynomial(
    names: tuple[str, str],
    powers_about: Callable[[float, float], Floats],
    extent: tuple[float, float],
    spread: float,
) -> str:
    """`powers_about(origin, unit)` gives the coefficients of the powers of (x − origin)/unit.

    Plain powers of x are used unless measuring from a round number saves many digits.
    """
    (x_name, y_name), (low, high) = names, extent

    def terms(origin: float, unit: float) -> list[Term]:
        name = x_name
        if origin:
            name = f"({name} {'−' if origin > 0 else '+'} {_number(abs(origin), 15)})"
        if unit != 1:
            name = f"({name} / ({_number(unit, 1)}))"
        with np.errstate(all="ignore"):
            coefficients = powers_about(origin, unit)
            reach = (max(high - origin, origin - low) / unit) ** np.arange(len(coefficients))
        bracketed = name if origin or unit != 1 or name.isidentifier() else f"({name})"
        powers = ["", name, *(bracketed + text.power_of_ten(k)[2:] for k in range(2, len(reach)))]
        return list(map(Term, coefficients.tolist(), powers, reach.tolist()))

    def longest(candidate: list[Term]) -> float:
        usable = all(math.isfinite(t.coefficient) and 0 < t.reach < 1e300 for t in candidate)
        return max(_digits(candidate, spread)) if usable else math.inf

    best = terms(0.0, 1.0)
    if longest(best) > _COMFORTABLE_DIGITS and low < high:
        exponent = math.floor(math.log10(high / 2 - low / 2))
        origin = float(f"{round(low / 2 + high / 2, -exponent):.15g}")
        for candidate in (terms(origin, 1.0), terms(origin, 10.0**exponent)):
            if longest(candidate) < longest(best) - 1:
                best = candidate
    return written(y_name, best, spread)


def _digits(terms: Sequence[Term], spread: float) -> list[int]:
    """Significant digits for each term: 0 for one that only rounding keeps from zero."""
    sizes = [abs(term.coefficient) * term.reach for term in terms]
    allowed = _TOLERANCE * (spread or 1e-3 * max(sizes)) / len(terms)

    def needed(term: Term, size: float) -> int:
        if size <= 1e-8 * allowed:
            return 0
        last_place = math.floor(math.log10(2 * allowed) - math.log10(term.reach))
        return max(math.floor(math.log10(abs(term.coefficient))) - last_place + 1, _FEWEST_DIGITS)

    return list(map(needed, terms, sizes))


def _number(size: float, digits: int) -> str:
    if 1e-5 <= size < 1e16:
        whole = math.floor(math.log10(size)) + 1
        kept = min(max(digits, whole if whole <= _COMFORTABLE_DIGITS else 0), _ALL_DIGITS)
        return np.format_float_positional(size, kept, fractional=False, trim="-")
    scientific = np.format_float_scientific(size, min(digits, _ALL_DIGITS) - 1, trim="-")
    mantissa, _, exponent = scientific.partition("e")
    return f"{mantissa.rstrip('.')} × {text.power_of_ten(int(exponent))}"
