from datetime import datetime

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.tables import model_columns
from fitwidgets.tables.frames import points
from tests.tables.engines import ENGINES, as_table, read


@pytest.mark.parametrize("kind", ENGINES)
def test_a_gap_is_left_out_and_counted(kind):
    fit = fw.Regression.from_table(
        as_table(kind, {"x": [1, 2, 3, 4], "y": [1, 2, None, 5]}), "x", "y"
    )
    assert (fit.spectrum.r2, fit.dropped) == (pytest.approx(0.991758241758), 1)


@pytest.mark.parametrize("kind", ENGINES)
def test_dates_score_as_elapsed_time(kind):
    days, y = [1, 2, 9, 20], [1.0, 4.0, 2.0, 8.0]
    table = as_table(kind, {"at": [datetime(2024, 1, day) for day in days], "y": y})
    fit = fw.Regression.from_table(table, "at", "y")
    assert fit.spectrum.r2 == pytest.approx(fw.Regression(days, y).spectrum.r2)


@pytest.mark.parametrize("kind", ENGINES)
def test_counts_repeat_their_rows(kind):
    columns = {"x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 9, 7], "n": [2, 1, 3, 0, None]}
    fit = fw.Regression.from_table(as_table(kind, columns), "x", "y", count="n")
    rows = fw.Regression([1, 1, 2, 3, 3, 3], [1, 1, 3, 2, 2, 2])
    assert (fit.spectrum.r2, fit.dropped) == (pytest.approx(rows.spectrum.r2), 1)


@pytest.mark.parametrize(
    ("count", "message"), [(10**11, "at most 10,000,000"), (-1, "position 1"), (0.5, "whole")]
)
def test_impossible_repeats_are_refused(count, message):
    with pytest.raises(ValueError, match=message):
        points.regression_columns({"x": [1, 2], "y": [1, 2], "n": [1, count]}, "x", "y", "n")


def test_a_huge_lazy_frame_is_refused_before_it_is_fetched():
    duckdb = pytest.importorskip("duckdb")
    frame = duckdb.sql("select range as x, range as y from range(10000001)")
    with pytest.raises(ValueError, match="at most 10,000,000"):
        points.regression_columns(frame, "x", "y")


def test_a_stray_word_is_named_with_its_row():
    with pytest.raises(ValueError, match="'y', row 5, holds 'about 3'"):
        points.regression_columns(read("Title\nx,y\n1,2\n\n2,about 3\n"), "x", "y")


def test_padded_numbers_are_still_numbers():
    assert points.regression_columns(read("x,y\n01,2\n02,3\n"), "x", "y")[0].tolist() == [1, 2]


def test_numbers_that_floats_would_merge_are_refused():
    rows = "".join(f"{2**60 + step},{step}\n" for step in (0, 200, 300))
    with pytest.raises(ValueError, match="too large to tell apart"):
        fw.Regression.from_table(read("x,y\n" + rows), "x", "y")


def test_the_callers_arrays_are_untouched():
    table = {"x": np.array([1.0, 2, 3]), "y": np.array([1.0, 2, 4]), "n": [1, None, 1]}
    fw.Regression.from_table(table, "x", "y", count="n")
    assert table["y"].tolist() == [1, 2, 4]
    assert table["y"].flags.writeable


def test_the_unit_of_durations_is_told():
    found = model_columns({"km": [5, 10], "time": ["0:24:10", "0:51:00"]}, "km", "time")
    assert found.notes == ("Read 'time' as durations, in days.",)
