"""The files in saved_by_0_1 were written by version 0.1. Never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.tables import parse_counts, read_saved_groups, read_saved_points

FOLDER = Path(__file__).with_name("saved_by_0_1")
CONTENTS = json.loads((FOLDER / "contents.json").read_text())


@pytest.mark.parametrize("name", [name for name in CONTENTS if name.startswith("funnel")])
def test_a_saved_funnel_opens_whole_with_no_question(name):
    data = (FOLDER / name).read_bytes()
    groups = {label: (converted, users) for label, converted, users in CONTENTS[name]}
    assert list(read_saved_groups(data).items()) == list(groups.items())
    table = fw.read_table(data)
    assert fw.Funnel.from_table(table, "group", "converted", users="users").groups == groups
    assert fw.rank_groupings(table, "converted", users="users")[0].groups == len(groups)
    assert list(parse_counts(data.decode()).items()) == list(groups.items())
    assert fw.Funnel(groups).to_csv().encode() == data


@pytest.mark.parametrize("name", [name for name in CONTENTS if name.startswith("points")])
def test_saved_points_open_whole_with_no_question(name):
    x, y, names = read_saved_points((FOLDER / name).read_bytes())
    np.testing.assert_array_equal(x, np.array(CONTENTS[name][0], x.dtype))
    assert y.tolist() == CONTENTS[name][1]
    assert fw.Regression.from_table(fw.read_table(FOLDER / name), *names).y.tolist() == y.tolist()


def test_a_total_added_by_hand_is_not_a_group():
    data = (FOLDER / "funnel_heap.csv").read_bytes()
    for row in (b"Total,200,1000\n", b",200,1000\n"):
        assert list(read_saved_groups(data + row)) == ["Mobile", "Desktop"]


def test_another_kind_of_file_is_named():
    with pytest.raises(ValueError, match="group, converted and users"):
        read_saved_groups(b"x,y\n1,2\n")
    with pytest.raises(ValueError, match="two columns"):
        read_saved_points((FOLDER / "funnel_heap.csv").read_bytes())
