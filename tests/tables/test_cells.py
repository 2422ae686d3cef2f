"""Numbers, gaps and dates as people write them."""

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.tables import describe_columns, regression_columns
from tests.tables.engines import asked, read


def column(*cells, **options):
    return regression_columns(
        read("x\ty\n" + "".join(f"{c}\t1\n" for c in cells), **options), "x", "y"
    )[0]


@pytest.mark.parametrize(
    ("text", "x", "y", "large"),
    [
        ('age,apps,salary\n20,"1,2",950\n30,"2,3","45,000"\n', "age", "salary", 45_000),
        ("age;apps;salary\n20;1,2;950\n30;2,3;45,000\n", "age", "salary", 45_000),
        ("Version;Umsatz\n17.2;12.400\n17.3;950\n", "Version", "Umsatz", 12_400),
        ("Version;Umsatz\n17.2;12.417\n17.3;1.952\n", "Version", "Umsatz", 12_417),
        ("x\ty\n0.5\t1.234\n1.5\t987\n", "x", "y", 1234),
    ],
)
def test_one_columns_mark_does_not_decide_anothers(text, x, y, large):
    table = read(text)
    options = asked(lambda: fw.Regression.from_table(table, x, y)).choices[0].options
    for data in (table, text.encode()):
        assert fw.Regression.from_table(fw.read_table(data, **options), x, y).y.max() == large


@pytest.mark.parametrize("gap", ["..", ":", "?", "...", "--", "*", "#WERT!", "#NV"])
@pytest.mark.parametrize("first", [True, False])
def test_a_mark_among_numbers_is_a_gap(gap, first):
    cells = [str(n / 2) for n in range(40)]
    table = {"x": [gap, *cells] if first else [*cells, gap], "won": [0] * 20 + [1] * 21}
    assert fw.Regression.from_table(table, "x", "won").dropped == 1
    assert fw.rank_groupings(table, "won")[0].groups == 11


def test_a_word_among_numbers_is_asked_about():
    table = {"x": ["k.A.", *(str(n / 2) for n in range(40))], "won": [0] * 20 + [1] * 21}
    options = asked(lambda: fw.Regression.from_table(table, "x", "won")).choices[0].options
    assert fw.Regression.from_table(fw.read_table(table, **options), "x", "won").dropped == 1
    assert fw.rank_groupings(table, "won")[0].note.endswith("'k.A.' counts as blank")


def test_a_ranking_asks_rather_than_take_numbers_for_labels():
    table = {"pay": [f"{n},250" for n in range(1, 41)], "won": [0] * 20 + [1] * 20}
    options = asked(lambda: fw.rank_groupings(table, "won")).choices[0].options
    assert fw.rank_groupings(fw.read_table(table, **options), "won")[0].groups == 10


def years(*cells, **options):
    return [day.year for day in column(*cells, **options).tolist()]


def test_two_digit_years():
    assert years("3/15/52", "4/20/61", "5/21/75") == [1952, 1961, 1975]
    assert years("15-Mar-65", "20-Apr-99", "21-May-04") == [1965, 1999, 2004]
    assert years("15.03.19", "20.04.24") == [2019, 2024]
    for cells in (["3/15/52", "4/20/61"], ["3/15/22", "4/20/45", "5/21/75"]):
        question = asked(lambda: years(*cells))  # noqa: B023
        for label, options in question.choices:
            found = years(*cells, **options)
            assert label == f"From {min(found)} to {max(found)}"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024/03/15 2:05:11 PM GMT+1", "2024-03-15T13:05:11"),
        ("2024/03/15 2:05:11 pm EST", "2024-03-15T19:05:11"),
        ("Fri Mar 15 2024 14:05:11 GMT+0100 (Central European Time)", "2024-03-15T13:05:11"),
        ("2024-01-02 14:00:00-10:00", "2024-01-03T00:00"),
        ("2024-01-02 14:00-05:00", "2024-01-02T19:00"),
        ("2024年3月15日", "2024-03-15"),
        ("15. 3. 2024", "2024-03-15"),
    ],
)
def test_moments(cell, expected):
    assert column(cell)[0] == np.datetime64(expected)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-02 14:00-15:30",
        "2024-01-02 09:00-10:00",
        "1/13/24 9:00-11",
        "May",
        "May 5",
        "1-2",
        "Mar-24",
    ],
)
def test_what_is_not_one_moment_is_text(cell):
    assert describe_columns({"x": [cell]}) == {"x": "text"}


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["0:24:10", "26:00:00.5"], [1450, 93_600.5]),
        (["59:10", "1:02:03"], [3550, 3723]),
        (["9:30", "1:15 PM"], [34_200, 47_700]),
        (["1:02.5"], [62.5]),
        (["1 day, 0:00:01", "0 days 00:24:10"], [86_401, 1450]),
    ],
)
def test_durations_are_days(cells, seconds):
    assert column(*cells) * 86_400 == pytest.approx(seconds)


def test_a_short_year_that_may_come_first():
    cells = ["24/03/01", "24/03/02", "24/03/15"]
    choices = asked(lambda: years(*cells)).choices
    assert [years(*cells, **options) for _, options in choices] == [[2024] * 3, [2001, 2002, 2015]]
