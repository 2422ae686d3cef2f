"""How numbers read on screen. The browser formats none."""

from __future__ import annotations

import itertools
import math

from fitwidgets.metrics import Spectrum

UNDEFINED = "undefined"


def _typeset(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    if exponent:
        text = f"{mantissa} × {power_of_ten(int(exponent))}"
    return text.replace("-", "−")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, trailing zeros included, so that columns do not flicker."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    if -5 <= exponent < 9:
        return _typeset(f"{value:,.{max(0, digits - 1 - exponent)}f}")
    return _typeset(f"{value:.{digits - 1}e}")


def plain(value: float, digits: int = 6) -> str:
    """A setting or a tick, without trailing zeros."""
    return _typeset(f"{value + 0.0:,.{digits}g}")


def compact(value: float) -> str:
    """A tick that must stay short however large it is."""
    for size, letter in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= 10 * size or (size > 1e3 and abs(value) >= size):
            return plain(value / size) + letter
    return plain(value)


def percent_tick(share: float) -> str:
    return plain(100 * share, 12) + "%"


def score(value: float) -> str:
    """Three decimals, or as many more as it takes to tell the score from 0 and from 1."""
    value = _settled(value)
    if value in (0, 1):
        return str(int(value))
    if not 0.1 <= abs(value) < 1000:
        return number(value, 3)
    return _typeset(f"{value:.{_decimals_short_of_one(value, 3)}f}")


def percent(value: float) -> str:
    """One decimal, or as many more as it takes to tell the share from 0% and from 100%."""
    if not math.isfinite(value):
        return number(value)
    value = _settled(value)
    if value in (0, 1):
        return f"{value:.0%}"
    if not 0.01 <= abs(value) < 100:
        return number(100 * value, 2) + "%"
    return _typeset(f"{value:.{_decimals_short_of_one(value, 3) - 2}%}")


def short_percent(value: float) -> str:
    """`percent` for a narrow column, where a speck is not worth its digits."""
    if not 0 < abs(_settled(value)) < 0.01:
        return percent(value)
    return "≈0%" if abs(value) < 5e-5 else _typeset(f"{value:.2%}")


def _settled(share: float) -> float:
    """0 or 1 for a share that only rounding keeps from it."""
    return 0.0 if abs(share) < 1e-14 else 1.0 if abs(1 - share) < 1e-13 else share


def _decimals_short_of_one(value: float, least: int) -> int:
    return max(least, math.ceil(-math.log10(abs(1 - value)) - 0.01))


def share(spectrum: Spectrum, value: float | None = None) -> str:
    """A spectrum's R², or another share on its scale: a percentage for pseudo-R², as at Heap."""
    return (score if spectrum.loss == "squared" else percent)(
        spectrum.r2 if value is None else value
    )


def digits_to_separate(*values: float) -> int:
    """Enough significant digits that the differences between these numbers can be read off."""
    gaps = [
        abs(a - b) / max(abs(a), abs(b)) for a, b in itertools.combinations(values, 2) if a != b
    ]
    return min(max(4, 3 + math.floor(-math.log10(min(gaps, default=1)))), 7)


def times(log_ratio: float) -> str:
    """A ratio from its natural logarithm, however large."""
    exponent, fraction = divmod(log_ratio / math.log(10), 1)
    if exponent < 6:
        return number(math.exp(log_ratio), 3)
    mantissa, _, carry = f"{10**fraction:.1e}".partition("e")
    return f"{mantissa} × {power_of_ten(int(exponent) + int(carry))}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def left_out(dropped: int) -> str:
    return f"{counted(dropped, 'row')} left out as missing." if dropped else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
