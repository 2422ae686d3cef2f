import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fitwidgets as fw
from fitwidgets.tables import parse_counts, regression_columns, write_csv
from tests.tables.engines import read

RISKY = ["=1+1", "+1", "-x", "@a", "\t=1", "01", "1e5", "1-2", "3/4", "Mar-1", "5%", "TRUE", "9:30"]
AWKWARD = ["NA", "'x", "'=x", "'", "", " ", " a ", "a,b", "a;=b", 'a"b', "a\nb", "a\r\nb", "Köln"]
AWKWARD += ["日本", "u\u0308", "(blank)", "group", "# x", "</script>", "<img src=x onerror=a()>"]
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
labels = (
    st.sampled_from(RISKY + AWKWARD) | st.text(max_size=8) | st.text("'=1 ,;\"\t\n#.", max_size=4)
)


def funnel_again(funnel):
    return fw.Funnel.from_table(read(funnel.to_csv()), "group", "converted", users="users")


@pytest.mark.parametrize("label", RISKY + AWKWARD)
def test_a_label_reads_back(label):
    funnel = fw.Funnel({label: (1, 1000), "other": (0, 0)})
    assert funnel_again(funnel) == funnel
    assert parse_counts(funnel.to_csv()) == funnel.groups


@seeded
@given(st.lists(labels, min_size=1, max_size=5, unique=True))
def test_any_labels_read_back(names):
    funnel = fw.Funnel({name: (place, 9) for place, name in enumerate(names)})
    assert funnel_again(funnel) == funnel


def test_a_group_called_total_is_kept():
    funnel = fw.Funnel({"a": (1, 2), "b": (1, 2), "Total": (2, 4)})
    assert funnel_again(funnel) == funnel


@pytest.mark.parametrize("label", RISKY)
def test_a_spreadsheet_sees_text(label):
    rows = list(csv.reader(io.StringIO(write_csv({label: [label], "n": [-1]}))))
    assert rows == [["'" + label, "n"], ["'" + label, "-1"]]


def test_excel_is_told_the_encoding_and_other_separators_are_quoted():
    assert write_csv({"a": ["é;=1"]}) == '\ufeffa\n"é;=1"\n'


def test_apostrophes_in_other_peoples_files_are_kept():
    assert read("a,b\n'90s,1\n'Tis,2\n")["a"].tolist() == ["'90s", "'Tis"]


@seeded
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.just(1.234), min_size=1),
    st.lists(labels, min_size=2, max_size=2, unique=True),
)
def test_floats_read_back_under_any_names(values, names):
    table = read(write_csv(dict.fromkeys(names, np.array(values))))
    assert [each.tolist() for each in regression_columns(table, *names)] == [values, values]


@pytest.mark.parametrize("unit", ["M", "D", "h", "s", "ms", "us", "ns"])
def test_dates_read_back(unit):
    x = np.datetime64("2024-01-01", unit) + np.array([0, 1, 25, 1001]).astype(f"m8[{unit}]")
    table = read(write_csv({"x": x, "y": np.arange(4.0)}))
    assert (regression_columns(table, "x", "y")[0] == x).all()


def test_a_regression_reads_back():
    fit = fw.Regression([0.1, 1 / 3, 1e15], [1.234, 2.5, -1e-300], names=("2024", "a, b"))
    again = fw.Regression.from_table(read(fit.to_csv()), *fit.names)
    assert (again.x.tolist(), again.y.tolist()) == (fit.x.tolist(), fit.y.tolist())
