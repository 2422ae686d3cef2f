"""A file, a mapping, a frame and an engine mean the same by the same cells."""

import pickle

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.tables import count_groups, list_columns, model_columns, regression_columns
from tests.tables.engines import ENGINES, as_table, asked, from_csv, read

every_engine = pytest.mark.parametrize("kind", ENGINES)


def as_typed(kind, columns):
    """Unlike saving, typing a file guards no label."""
    if kind != "file":
        return as_table(kind, columns)
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return read(
        "".join(",".join(f'"{"" if c is None else c}"' for c in row) + "\n" for row in rows)
    )


@every_engine
def test_labels_are_cleaned_alike(kind):
    labels = ["b", "b ", " b", "Mobile", "MOBILE", "Mobile", "Köln", "Ko\u0308ln", " ", None]
    table = as_typed(kind, {"by": labels, "won": [1, 0] * 5})
    expected = {"b": (2, 3), "Köln": (1, 2), "Mobile": (1, 3), "(blank)": (1, 2)}
    assert count_groups(table, "by", "won")[0] == expected


@every_engine
def test_genotypes_stay_apart(kind):
    columns = {"by": ["AABB", "AaBb", "aabb"], "type": ["AA", "Aa", "aa"]}
    found = count_groups(as_typed(kind, columns), "by", "type", success="aa")[0]
    assert found == {"AABB": (0, 1), "AaBb": (0, 1), "aabb": (1, 1)}


@every_engine
def test_short_codes_are_asked_about_and_both_answers_work(kind):
    table = as_typed(kind, {"by": ["M", "m", "M", "F"], "won": [1, 0, 0, 1]})
    question = asked(lambda: count_groups(table, "by", "won"))
    assert pickle.loads(pickle.dumps(question)).choices == question.choices
    tables = [fw.read_table(table, **options) for _, options in question.choices]
    assert [len(count_groups(each, "by", "won")[0]) for each in tables] == [3, 2]
    asked(lambda: count_groups(table, "won", "by", success="m"))
    assert "M and m are kept apart" in fw.rank_groupings(table, "won")[0].note


@pytest.mark.parametrize("kind", ["file", "pandas", "polars-lazy", "duckdb"])
def test_many_dates_and_labels_as_text(kind):
    random = np.random.RandomState(0)
    days = np.arange(12_000)
    labels = [f"shop {n}{' ' * (n % 2)}" for n in range(11_000)] + ["SHOP 1"] * 1000
    columns = {
        "day": (np.datetime64("1950-01-01") + days).astype(str).tolist(),
        "shop": labels,
        "won": (random.rand(12_000) < days / 12_000).astype(int).tolist(),
    }
    found, expected = (fw.rank_groupings(t, "won") for t in (as_typed(kind, columns), columns))
    assert repr(found) == repr(expected)
    assert (found["day"].groups, found["shop"].groups) == (10, 11_000)


@every_engine
@pytest.mark.parametrize("answers", [(True, False), (1, 0), ("yes", "no")])
def test_frequency_rows(kind, answers):
    table = as_typed(kind, {"g": ["a", "a"], "y": list(answers), "n": [150, 350]})
    options = asked(lambda: count_groups(table, "g", "y", users="n")).choices[0].options
    assert options == {"users": None, "count": "n"}
    assert fw.Funnel.from_table(table, "g", "y", **options).groups == {"a": (150, 500)}
    assert fw.rank_groupings(table, "y", count="n")[0].funnel.groups == {"a": (150, 500)}


@every_engine
def test_many_frequency_rows_and_rare_counts(kind):
    table = as_table(
        kind, {"g": ["a", "b", "b"] * 1000, "y": [1, 0, 1] * 1000, "n": [2, 3, 4] * 1000}
    )
    question = asked(lambda: count_groups(table, "g", "y", users="n"))
    found = [count_groups(table, "g", "y", **{"users": "n", **o})[0] for _, o in question.choices]
    assert [each["b"] for each in found] == [(4000, 7000), (1000, 7000)]


@every_engine
def test_an_empty_count_beside_its_users(kind):
    table = from_csv(kind, "g,won,n\na,150,500\nb,,400\nc,3,9\n")
    question = asked(lambda: count_groups(table, "g", "won", users="n"))
    zero, unknown = (
        count_groups(fw.read_table(table, **options), "g", "won", users="n")
        for _, options in question.choices
    )
    assert (zero[0]["b"], unknown[1]) == ((0, 400), 1)
    dashed = from_csv(kind, "g,won,n\na,150,500\nb,-,400\n")
    assert count_groups(dashed, "g", "won", users="n")[0]["b"] == (0, 400)


@every_engine
def test_na_is_a_no_among_codes_and_a_gap_among_words(kind):
    columns = {"g": ["a"] * 4, "at": ["EU", "NA", "APAC", None], "plan": ["paid", "NA", "free", ""]}
    table = as_typed(kind, columns)
    assert count_groups(table, "g", "at", success="EU") == ({"a": (1, 3)}, 1)
    assert count_groups(table, "g", "at", success="NA") == ({"a": (1, 3)}, 1)
    assert count_groups(table, "g", "plan", success="paid") == ({"a": (1, 2)}, 2)
    choices = asked(lambda: count_groups(table, "g", "at")).choices
    assert [label for label, _ in choices] == ["APAC", "EU", "NA"]


@every_engine
def test_each_person_counts_once(kind):
    columns = {
        "who": ["a", "a", "b", "b", "c", None, None, "d"],
        "device": ["Mobile", "Mobile", "Mobile", "Desktop", None, "Mobile", "Mobile", "Mobile"],
        "won": [0, 1, 0, 0, 1, 0, 0, None],
    }
    funnel = fw.Funnel.from_table(as_table(kind, columns), "device", "won", user="who")
    assert funnel.groups == {"(several)": (0, 1), "Mobile": (1, 3), "(blank)": (1, 1)}
    assert funnel.dropped == 1


@every_engine
@pytest.mark.parametrize("y", [[True, None, False, True], ["yes", None, "No", "Y"]])
def test_yes_and_no_are_one_and_zero(kind, y):
    found = regression_columns(as_typed(kind, {"x": [1, 2, 3, 4], "y": y}), "x", "y")[1]
    np.testing.assert_array_equal(found, [1, np.nan, 0, 1])


@every_engine
@pytest.mark.parametrize("form", ["%Y%m%d", "%d%m%Y", "%y%m%d", "%Y%m%d%H%M"])
def test_dates_written_as_whole_numbers(kind, form):
    days = (np.datetime64("2023-12-01") + np.arange(60)).tolist()
    columns = {"day": [int(day.strftime(form)) for day in days], "y": list(range(60))}
    fit = fw.Regression.from_table(as_table(kind, columns), "day", "y")
    assert fit.spectrum.r2 == pytest.approx(1)


def test_amounts_that_could_spell_dates_stay_numbers():
    for x in ([200_000, 201_000, 190_500, 250_000], [1_012_000, 2_012_000, 3_012_000, 4_012_000]):
        assert regression_columns({"x": x, "y": [1, 2, 3, 5]}, "x", "y")[0].tolist() == x


def test_centuries_in_nanoseconds():
    years = [1700, 1850, 2000, 2020]
    table = {"at": np.array(list(map(str, years)), "datetime64[ns]"), "year": years}
    assert fw.Regression.from_table(table, "at", "year").spectrum.r2 == pytest.approx(1)


def test_a_named_index_is_a_column():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"g": list("aabbc"), "x": [1, 1, 2, 2, 4], "won": [1, 0, 1, 1, 0]})
    counts = frame.groupby(["g", "x"])["won"].agg(["sum", "size"])
    assert count_groups(counts, "g", "sum", users="size") == count_groups(frame, "g", "won")
    assert fw.Regression.from_table(frame.groupby("x")["won"].mean(), "x", "won").x[2] == 4


@every_engine
def test_the_columns_of_a_model(kind):
    columns = {
        "size": [1.5, None, 3, 4],
        "kind": ["b", "B b", None, "a"],
        "day": ["2024-01-03", "2024-01-01", "2024-01-02", None],
        "plan": ["paid", "free", "paid", None],
        "n": [2, 1, 5, 1],
    }
    found = model_columns(
        as_typed(kind, columns),
        ["size", "kind", "day"],
        "plan",
        yes_or_no=True,
        success="paid",
        count="n",
    )
    values = [*(each.values for each in found.x.values()), found.y, found.users]
    nan = np.nan
    expected = [[1.5, nan, 3, 4], [1, 2, nan, 0], [2, 0, 1, nan], [2, 0, 5, nan], [2, 1, 5, 1]]
    np.testing.assert_array_equal(values, expected)
    assert found.x["kind"].labels == ("a", "b", "B b")
    assert found.notes == tuple(f"Left out 1 row with no value in {n!r}." for n in found.x)


@pytest.mark.parametrize("first", ['""', "", "Unnamed: 0", "X", "id"])
def test_row_numbers_are_not_the_default_x(first):
    rows = "1,7,a,31,9,yes\n2,7,b,45,8,no\n3,7,a,27,5,no\n"
    found = list_columns(read(f"{first},same,kind,age,pay,won\n{rows}"))
    assert (found.x, found.y, found.by, found.outcome) == ("age", "pay", "kind", "won")
    assert "numbers the rows" in found.notes[0]
    assert "kind" not in found.usable_as("x")
    assert "'a', which is not a number" in found.columns["kind"].why_not["y"]


def test_a_counting_column_with_a_name_is_data():
    found = list_columns({"week": [1, 2, 3], "sales": [5, 9, 7], "cost": [2, 1, 4]})
    assert (found.x, found.y, found.notes) == ("week", "sales", ())
