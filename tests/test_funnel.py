import math

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import fitwidgets as fw
from fitwidgets.funnel import draft


def funnel(*counts, **more):
    return fw.Funnel({f"g{index}": pair for index, pair in enumerate(counts)}, **more)


group = st.integers(1, 300).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
groups = st.lists(group, min_size=2, max_size=6).filter(lambda g: funnel(*g).spectrum.constant)


@pytest.mark.parametrize(
    ("counts", "log_likelihood", "r2"),
    [
        ([(200, 1000)], -500.402424, 0),
        ([(150, 500), (50, 500)], -467.973638, 0.0648054131827),
        ([(95, 500), (105, 500)], -500.089818, 0.000624709002),
        ([(200, 990), (0, 10)], -498.158393, 0.00448445083224),
        ([(200, 200), (0, 800)], 0, 1),
    ],
)
def test_heaps_figures(counts, log_likelihood, r2):
    f = funnel(*counts)
    assert f.log_likelihood == approx(log_likelihood, abs=1e-6)
    assert f.null_log_likelihood == approx(-500.402424, abs=1e-6)
    assert f.spectrum.r2 == (r2 if r2 in (0, 1) else approx(r2, abs=1e-12))


def test_heaps_likelihood_ratio_and_base_rates():
    assert funnel((150, 500), (50, 500)).likelihood_ratio == approx(1.2e14, rel=0.02)
    scores = [funnel((3 * n, 10_000), (n, 10_000)).spectrum.r2 for n in (1000, 100, 10)]
    assert scores == approx([0.065, 0.027, 0.018], abs=5e-4)


@given(group, st.integers(1, 10**6))
def test_equal_rates_score_exactly_zero(pair, times):
    assume(0 < pair[0] < pair[1])
    assert funnel(pair, (pair[0] * times, pair[1] * times)).spectrum.r2 == 0


@pytest.mark.parametrize(
    "counts",
    [
        [(1, 10**11), (3, 10**11)],
        [(10**11 - 1, 10**11), (10**9, 10**9)],
        [(10**9, 3 * 10**9), (10**9 + 10**5, 3 * 10**9)],
    ],
)
def test_huge_counts_agree_with_exact_arithmetic(counts):
    def best(k, n):
        return sum(c * mpmath.log(mpmath.mpf(c) / n) for c in (k, n - k) if c)

    with mpmath.workdps(60):
        exact = 1 - sum(best(*pair) for pair in counts) / best(*map(sum, zip(*counts, strict=True)))
    assert funnel(*counts).spectrum.r2 == approx(float(exact), abs=1e-13)


@given(groups)
def test_counts_equal_rows(counts):
    f = funnel(*counts)
    outcomes = np.concatenate([np.arange(n) < k for k, n in counts])
    by_row = fw.Spectrum.from_probabilities(outcomes, np.repeat(f.rates, f.users))
    assert (by_row.constant, by_row.r2) == approx((f.spectrum.constant, f.spectrum.r2), abs=1e-9)
    assert f.parts.sum() == approx(f.spectrum.r2, abs=1e-12)


@given(groups, group)
def test_splitting_a_group_never_lowers_the_score(counts, part):
    merged = (counts[0][0] + part[0], counts[0][1] + part[1])
    assert funnel(*counts, part).spectrum.r2 >= funnel(merged, *counts[1:]).spectrum.r2 - 1e-15


@given(groups)
def test_an_empty_group_changes_nothing(counts):
    assert funnel(*counts, (0, 0)).spectrum == funnel(*counts).spectrum


@pytest.mark.parametrize("counts", [[(0, 5), (0, 7)], [(5, 5), (7, 7)]])
def test_one_outcome_for_all_is_undefined_with_a_reason(counts):
    assert math.isnan(funnel(*counts).spectrum.r2)
    assert "undefined" in funnel(*counts).spectrum.note


@given(groups)
def test_true_rates_that_match_the_counts_tie_with_the_model(counts):
    f = funnel(*counts)
    known = f.replace(true_rates=dict(zip(f.names, f.rates, strict=True)))
    assert known.spectrum.true == known.spectrum.model


def test_true_rates_give_a_ceiling():
    rates = {"g1": 0.1, "g0": 0.3}
    assert funnel((150, 500), (50, 500), true_rates=rates).spectrum.r2_true == approx(0.0648054132)
    assert funnel((160, 500), (40, 500), true_rates=rates).spectrum.e2 < 0
    for bad, message in [({"g0": 0.3}, "'g1' has none"), ({"g0": 0, "g1": 0.1}, "contradict")]:
        with pytest.raises(ValueError, match=message):
            funnel((150, 500), (50, 500), true_rates=bad)


@pytest.mark.parametrize(
    "bad",
    [
        (6, 5),
        (-1, 5),
        (1.5, 5),
        (1, 5.5),
        (1, math.nan),
        ("1", 5),
        (True, 5),
        5,
        (1, 2, 3),
        (1, 10**13),
    ],
)
def test_bad_counts_are_refused_naming_the_group(bad):
    with pytest.raises((ValueError, TypeError), match="'Tablet'"):
        fw.Funnel({"Desktop": (1, 2), "Tablet": bad})


@pytest.mark.parametrize("bad", [{}, {"a": (0, 0)}, [(1, 2)], {1: (1, 2), "1": (1, 2)}])
def test_bad_groups_are_refused(bad):
    with pytest.raises((ValueError, TypeError), match="groups"):
        fw.Funnel(bad)


@pytest.mark.parametrize("hold", [False, True])
@given(groups, st.lists(st.floats(0, 1), max_size=30))
def test_a_long_drag_that_ends_where_it_began_changes_nothing(hold, counts, path):
    start = funnel(*counts)
    moved, rates = start, None
    for share in [*path, start.shares[0]]:
        rates = draft.exact_rates(moved, rates)
        moved = draft.move_divider(
            start if hold else moved, start.rates if hold else rates, 0, share, hold
        )
        assert moved.total_users == start.total_users
        if hold:
            assert moved.total_converted == start.total_converted
        else:
            assert (abs(moved.converted - start.rates * moved.users) <= 0.5 + 1e-9).all()
    assert moved == start
    for rate in [*path, start.rates[1]]:
        moved = draft.set_rate(start, 1, rate, hold)
        assert (moved.users == start.users).all()
        assert moved.total_converted == start.total_converted or not hold
    assert moved == start
