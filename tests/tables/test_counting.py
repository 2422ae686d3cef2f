from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.tables import count_groups, describe_columns
from fitwidgets.tables.count import engine, tally
from tests.tables.engines import ENGINES, LAZY, as_table, read

every_engine = pytest.mark.parametrize("kind", ENGINES)


def ordered(table, *arguments, **options):
    groups, dropped = count_groups(table, *arguments, **options)
    assert all(type(count) is int for pair in groups.values() for count in pair)
    return list(groups.items()), dropped


@every_engine
def test_na_is_namibia(kind):
    columns = {"country": ["NA", "NA", "US", "US", "DE", "DE"], "won": [1, 1, 1, 0, 0, 0]}
    funnel = fw.Funnel.from_table(as_table(kind, columns), "country", "won")
    assert list(funnel.groups.items()) == [("DE", (0, 2)), ("NA", (2, 2)), ("US", (1, 2))]
    assert funnel.spectrum.r2 == pytest.approx(2 / 3)


def test_no_word_is_a_missing_label():
    words = ["NA", "N/A", "None", "null", "nan", "-", "#N/A"]
    table = read("plan,won\n" + "".join(f"{word},1\n" for word in words))
    assert set(count_groups(table, "plan", "won")[0]) == set(words)


@every_engine
@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["b", None, "A"], ["A", "b"]),
        ([10, None, 9], ["9", "10"]),
        ([0.5, None, 0.0], ["0", "0.5"]),
        ([True, None, False], ["False", "True"]),
        ([date(2024, 2, 1), None, date(2023, 1, 5)], ["2023-01-05", "2024-02-01"]),
        (
            [datetime(2024, 1, 1, 9, 30), None, datetime(2024, 1, 1)],
            ["2024-01-01", "2024-01-01 09:30"],
        ),
    ],
)
def test_an_empty_cell_is_its_own_group(kind, labels, names):
    table = as_table(kind, {"by": labels, "won": [1, 1, 0]})
    expected = [(names[0], (0, 1)), (names[1], (1, 1)), ("(blank)", (1, 1))]
    assert ordered(table, "by", "won") == (expected, 0)


@pytest.mark.parametrize("kind", [kind for kind in ENGINES if kind != "file"])
def test_every_kind_of_gap_is_one_group(kind):
    columns = {"text": ["", None, "(blank)"], "number": [np.nan, None, 1.0], "won": [1, 0, 1]}
    table = as_table(kind, columns)
    assert count_groups(table, "text", "won")[0] == {"(blank)": (1, 1), "((blank))": (1, 2)}
    assert count_groups(table, "number", "won")[0] == {"1": (1, 1), "(blank)": (1, 2)}


@every_engine
@pytest.mark.parametrize(
    "outcome",
    [
        [1, 0, None, 1],
        [1.0, 0.0, np.nan, 1.0],
        [True, False, None, True],
        ["1", "0", "", "1.0"],
        ["TRUE", "false", None, " True "],
        ["Yes ", " NO", "NA", "yes"],
        ["y", "N", " ", "Y"],
    ],
)
def test_outcomes_in_any_spelling_and_an_empty_one_is_counted(kind, outcome):
    table = as_table(kind, {"by": ["a", "a", "c", "b"], "won": outcome})
    assert ordered(table, "by", "won") == ([("a", (1, 2)), ("b", (1, 1))], 1)


@every_engine
def test_other_outcomes_are_refused_until_success_names_one(kind):
    table = as_table(kind, {"by": ["a"] * 4, "plan": ["Paid", "none", "paid ", None]})
    with pytest.raises(ValueError, match=r"'Paid', 'none'.*success="):
        count_groups(table, "by", "plan")
    assert count_groups(table, "by", "plan", success="paid") == ({"a": (2, 3)}, 1)
    with pytest.raises(ValueError, match=r"'piad' is not in 'plan'"):
        count_groups(table, "by", "plan", success="piad")


@pytest.mark.parametrize("values", [[1, 2], [0, -1], [0.5, 1], ["yes", "maybe"], ["1", "01"]])
def test_near_outcomes_are_refused(values):
    with pytest.raises(ValueError, match="must be 1/0"):
        count_groups({"by": ["a", "b"], "won": values}, "by", "won")


@pytest.mark.parametrize(
    ("values", "success"),
    [([2, 1, 1], 2), (["2", "1", "1"], 2.0), (["no", "Y", "yes"], False), ([0, 1, 1], "no")],
)
def test_success_matches_by_meaning(values, success):
    assert count_groups({"by": [1] * 3, "o": values}, "by", "o", success=success)[0] == {
        "1": (1, 3)
    }


@every_engine
@pytest.mark.parametrize("labels", [["01", "1"], ["1.1", "1.10"], ["AA", "aa"], [2**60, 2**60 + 1]])
def test_labels_that_only_look_alike_are_two_groups(kind, labels):
    groups, _ = count_groups(as_table(kind, {"by": labels, "won": [1, 0]}), "by", "won")
    assert list(groups) == list(map(str, labels))


@pytest.mark.parametrize("kind", ["mapping", "file", "pandas-arrow", "polars", "duckdb"])
def test_long_ids_survive_a_gap(kind):
    table = as_table(kind, {"by": [2**60, 2**60 + 1, None], "won": [1, 0, 1]})
    assert list(count_groups(table, "by", "won")[0]) == [str(2**60), str(2**60 + 1), "(blank)"]


@every_engine
def test_rows_and_counts_agree_by_several_columns(kind):
    counts = {
        "device": ["Mobile", "Desktop", "Mobile", None, "Mobile"],
        "year": [2024, 2024, 9, 9, 2024],
        "won": [1, 3, 0, 1, 2],
        "users": [4, 5, 2, 1, 2],
    }
    rows = {name: [] for name in ("device", "year", "won")}
    for device, year, won, users in zip(*counts.values(), strict=True):
        rows["device"] += [device] * users
        rows["year"] += [year] * users
        rows["won"] += [1] * won + [0] * (users - won)
    expected = [
        ("Desktop / 2024", (3, 5)),
        ("Mobile / 9", (0, 2)),
        ("Mobile / 2024", (3, 6)),
        ("(blank) / 9", (1, 1)),
    ]
    by = ["device", "year"]
    assert ordered(as_table(kind, rows), by, "won") == (expected, 0)
    assert ordered(as_table(kind, counts), by, "won", users="users") == (expected, 0)


def test_joined_names_never_collide():
    table = {"a": ["x / y", "x", "x /"], "b": ["z", "y / z", "y / z"], "won": [1, 0, 1]}
    assert len(count_groups(table, ["a", "b"], "won")[0]) == 3


@every_engine
@pytest.mark.parametrize(("won", "users"), [(6, 5), (-1, 5), (1.5, 5), (1, 5.5)])
def test_impossible_counts_are_refused_though_their_sums_would_pass(kind, won, users):
    columns = {"by": ["Tablet"] * 2, "won": [won, 10], "users": [users, 100]}
    with pytest.raises(ValueError, match="group 'Tablet'"):
        count_groups(as_table(kind, columns), "by", "won", users="users")


@every_engine
def test_a_row_with_half_its_counts_is_left_out(kind):
    columns = {"by": ["a", "a", "a", "b"], "won": [1, None, 2, 0], "users": [4, 9, None, 0]}
    table = fw.read_table(as_table(kind, columns), empty_as_zero=False)
    found = count_groups(table, "by", "won", users="users")
    assert found == ({"a": (1, 4), "b": (0, 0)}, 2)


@every_engine
def test_columns_are_found_and_described(kind):
    columns = {"Device Type": ["a"], "won": [1], "day": [date(2024, 1, 2)], "spend": [0.5]}
    table = as_table(kind, columns)
    assert count_groups(table, "device_type", "WON")[0] == {"a": (1, 1)}
    with pytest.raises(ValueError, match="Did you mean 'spend'"):
        count_groups(table, "spned", "won")
    described = describe_columns(table)
    assert [described[name] for name in ("Device Type", "won", "spend")] == [
        "text",
        "number",
        "number",
    ]
    stamps = as_table(kind, {"at": [datetime(2024, 1, 2, 3)], "n": [1]})
    assert describe_columns(stamps)["at"] == "date"


@every_engine
def test_a_table_with_no_outcomes_says_so(kind):
    with pytest.raises(ValueError, match="no users with a value in 'won'"):
        count_groups(as_table(kind, {"by": ["a"], "won": [np.nan]}), "by", "won")


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (np.array([0.1, 0.2], np.float32), ["0.1", "0.2"]),
        (np.array([-0.0, 0.5]), ["0", "0.5"]),
        (np.array([-128, 127], np.int8), ["-128", "127"]),
        (np.array([3, 4], np.uint64), ["3", "4"]),
        (np.array([2**63, 2**63 + 1], np.uint64), [str(2**63), str(2**63 + 1)]),
        (np.array([b"a", b"b"]), ["a", "b"]),
        (np.ma.array([1, 2], mask=[False, True]), ["1", "(blank)"]),
        ([1, "a"], ["1", "a"]),
        (["a", float("nan")], ["a", "(blank)"]),
        ([Decimal("1.50"), Decimal(2)], ["1.5", "2"]),
        ([[1], [2]], ["[1]", "[2]"]),
        ([timedelta(1), timedelta(hours=36)], ["1", "1.5"]),
        (range(2), ["0", "1"]),
        (
            [datetime(2024, 1, 1, 12, tzinfo=timezone(timedelta(hours=2))), None],
            ["2024-01-01 10:00", "(blank)"],
        ),
    ],
)
def test_any_kind_of_array_groups(values, names):
    groups, _ = count_groups({"by": values, "won": [1, 0]}, "by", "won")
    assert list(groups.items()) == [(names[0], (1, 1)), (names[1], (0, 1))]


def test_pandas_types_and_numbered_columns():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            0: pd.Categorical(["b", None, "b"], categories=["unused", "b"]),
            1: pd.array([True, False, pd.NA], "boolean"),
            2: pd.cut([1, 5, 5], [0, 2, 9]),
            3: pd.array([0.5, pd.NA, 1], "Float64"),
            4: pd.to_datetime(["2024-01-01 12:00+02:00", None, None]),
        },
        index=[7, 7, 3],
    )
    assert count_groups(frame, 0, 1) == ({"b": (1, 1), "(blank)": (0, 1)}, 1)
    assert list(count_groups(frame, 2, 1)[0]) == ["(0, 2]", "(2, 9]"]
    assert list(count_groups(frame, 3, 1)[0]) == ["0.5", "(blank)"]
    assert list(count_groups(frame, 4, 1)[0]) == ["2024-01-01 10:00", "(blank)"]


@pytest.mark.parametrize("lazy", [False, True])
def test_polars_types(lazy):
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame(
        {
            "enum": pl.Series(["b", None], dtype=pl.Enum(["unused", "b"])),
            "decimal": [Decimal("1.50"), None],
            "list": [[1], None],
            "nothing": [None, None],
            "won": pl.Series(["yes", "no"], dtype=pl.Categorical),
        }
    )
    table = frame.lazy() if lazy else frame
    for name, label in (("enum", "b"), ("decimal", "1.5"), ("list", "[1]")):
        assert count_groups(table, name, "won")[0] == {label: (1, 1), "(blank)": (0, 1)}
    assert count_groups(table, "nothing", "won")[0] == {"(blank)": (1, 2)}


def test_a_categorical_that_fills_its_code_type():
    pd = pytest.importorskip("pandas")
    for size in (126, 127, 128):
        frame = pd.DataFrame({"by": pd.Categorical([*range(size), None]), "won": 1})
        assert list(count_groups(frame, "by", "won")[0]) == [*map(str, range(size)), "(blank)"]


@pytest.mark.parametrize("rows", [50, 12_000])
def test_duckdb_intervals_are_amounts(rows):
    query = f"select to_hours(range::int) as wait, range % 2 as won from range({rows})"
    found = fw.rank_groupings(pytest.importorskip("duckdb").sql(query), "won")[0]
    assert found.funnel.users.tolist() == [rows // 10] * 10


def test_mistaken_tables_are_explained():
    pd = pytest.importorskip("pandas")
    with pytest.raises(ValueError, match="same number of values"):
        count_groups({"by": [1, 2], "won": [1]}, "by", "won")
    with pytest.raises(ValueError, match="order or by index"):
        count_groups({"by": pd.Series([1, 2]), "won": pd.Series([1, 0], [1, 0])}, "by", "won")
    with pytest.raises(TypeError, match=r"read_table\('a.csv'\)"):
        count_groups("a.csv", "by", "won")
    with pytest.raises(TypeError, match="not be a list"):
        count_groups([1], "by", "won")


@pytest.mark.parametrize("kind", ["mapping", "duckdb"])
def test_too_many_groups_are_refused(kind, monkeypatch):
    monkeypatch.setattr(tally, "MAX_GROUPS", 2)
    monkeypatch.setattr(engine, "MAX_GROUPS", 2)
    with pytest.raises(ValueError, match="more than 2 groups"):
        count_groups(as_table(kind, {"by": [1, 2, 3], "won": [1, 0, 1]}), "by", "won")


@pytest.mark.parametrize("kind", LAZY)
def test_only_counts_leave_a_lazy_frame(kind, monkeypatch):
    import narwhals as nw

    random = np.random.RandomState(0)
    size = 3_000
    spend = random.rand(size)
    columns = {
        "id": np.arange(size),
        "device": random.choice(["a", "b"], size),
        "spend": np.ma.array(spend, mask=spend > 0.95).filled(np.nan),
        "cents": (spend * 2_000).astype(np.int64),
        "at": (spend * 1e12).astype("datetime64[us]"),
        "won": random.rand(size) < spend,
    }
    expected = fw.rank_groupings(columns, "won")
    monkeypatch.setattr(engine, "MAX_SURVEYED_GROUPS", 50)
    fetched, collect = [], nw.LazyFrame.collect

    def watched(frame, *arguments, **options):
        result = collect(frame, *arguments, **options)
        fetched.append(len(result))
        return result

    monkeypatch.setattr(nw.LazyFrame, "collect", watched)
    table = as_table(kind, columns)
    describe_columns(table)
    assert not fetched
    ranking = fw.rank_groupings(table, "won", progress=False)
    assert max(fetched) <= 51
    for found, wanted in zip(ranking, expected, strict=True):
        assert (found.name, found.raw, found.chance, found.note, found.sentence) == (
            wanted.name,
            wanted.raw,
            wanted.chance,
            wanted.note,
            wanted.sentence,
        )
        assert list(found.funnel.groups.items()) == list(wanted.funnel.groups.items())


def test_groups_written_with_a_decimal_comma_come_in_order_of_size():
    table = fw.read_table(b"hours;passed\n2;yes\n1,5;no\n10;yes\n3,5;no\n")
    assert fw.Funnel.from_table(table, "hours", "passed").names == ("1,5", "2", "3,5", "10")
