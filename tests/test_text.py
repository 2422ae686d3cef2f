import math

import pytest

from fitwidgets import text


@pytest.mark.parametrize(
    ("write", "value", "written"),
    [
        (text.score, 0.759707, "0.760"),
        (text.score, 0.00726594, "0.00727"),
        (text.score, -0.00083349, "−0.000833"),
        (text.score, 85.5819, "85.582"),
        (text.score, 0.99999, "0.99999"),
        (text.score, 0.9996, "0.9996"),
        (text.score, 1 - 1e-16, "1"),
        (text.score, -0.0, "0"),
        (text.score, -3e20, "−3.00 × 10²⁰"),
        (text.score, math.nan, "undefined"),
        (text.percent, 0.0648054, "6.5%"),
        (text.percent, 0.000624709, "0.062%"),
        (text.percent, 0.99999, "99.999%"),
        (text.number, 9.99996, "10.00"),
        (text.times, 32.428786, "1.2 × 10¹⁴"),
        (text.times, 2302.585092, "1.0 × 10¹⁰⁰⁰"),
        (text.times, 0, "1.00"),
    ],
)
def test_numbers_read_as_they_should(write, value, written):
    assert write(value) == written
