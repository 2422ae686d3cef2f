import io
import json

import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets.views.composition_map import LEVELS, contours
from tests.views.gestures import act, spans, views_in


def test_the_editor_shows_heaps_numbers():
    scene = fw.FunnelEditor().scene
    assert [each["text"] for each in scene["readouts"]] == [
        "−500.4",
        "−468.0",
        "1.2 × 10¹⁴",
        "6.5%",
    ]
    assert [row["part"] for row in scene["rows"]] == ["2.8%", "3.7%"]


def test_groups_can_be_added_renamed_removed_and_each_step_undone():
    editor = fw.FunnelEditor()
    start = editor.live.value
    for share in (0.4, 0.3, 0.2):
        act(editor, "divider", index=0, share=share, drag="a", held=share > 0.2)
    act(editor, "add")
    act(editor, "rename", index=2, value=" Tablet ")
    for _ in range(2):
        act(editor, "remove", index=0, name="Desktop")
    assert editor.live.value.groups == {"Mobile": (80, 800), "Tablet": (70, 500)}
    for _ in range(4):
        act(editor, "undo")
    assert editor.live.value is start


@pytest.mark.parametrize(
    ("do", "arguments", "message"),
    [
        ("type_count", {"index": 0, "column": "converted", "value": "501"}, "'Desktop' has 501"),
        ("type_count", {"index": 1, "column": "users", "value": "60.5"}, "'Mobile'"),
        ("type_rate", {"index": 0, "value": "101"}, "0% to 100%"),
        ("rename", {"index": 0, "value": "Mobile"}, "already a group"),
        ("rename", {"index": 0, "value": " "}, "needs a name"),
        ("paste", {"value": "a\t9\t5\nb\t1\t5"}, "'a'"),
    ],
)
def test_a_bad_edit_is_explained_and_loses_nothing(do, arguments, message):
    editor = fw.FunnelEditor()
    assert message in act(editor, do, **arguments)
    assert editor.live.value is editor.live.initial


def test_holding_the_rate_reaches_heaps_perfect_split():
    lab = fw.FunnelLab(hold_rate=True)
    act(lab.editor, "divider", index=0, share=0.2)
    act(lab.editor, "level", index=0, level=1)
    assert lab.live.value == fw.presets.HEAP["Perfect split"]


def test_pasted_counts_are_saved_as_csv_that_reads_back(monkeypatch):
    editor, sent = fw.FunnelEditor(), []
    monkeypatch.setattr(editor, "send", sent.append)
    assert not act(editor, "paste", value="group\tconverted\tusers\n=1+1\t3\t10\nNA\t5\t20\n")
    act(editor, "save_csv")
    table = fw.read_table(io.BytesIO(sent[0]["text"].encode()))
    assert fw.Funnel.from_table(table, "group", "converted", users="users") == editor.live.value
    assert editor.live.value.groups == {"=1+1": (3, 10), "NA": (5, 20)}


def test_every_measure_picks_twenty_percent():
    curve = fw.LikelihoodCurve(measures=True)
    for panel, best in zip(curve.scene["panels"], (max, min, min, min, max), strict=True):
        points = [tuple(map(int, p.split(","))) for p in panel["curves"][0]["points"].split()]
        assert best(points, key=lambda point: point[1])[0] == 2000
    act(curve, "cursor", at=0.201)
    assert curve.scene["summary"] == "my rate 20.0%, log-likelihood −500.4"


@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_the_maps_contours_lie_at_their_levels(share):
    sizes = round(share * 1e6), round((1 - share) * 1e6)
    for level, contour in zip(LEVELS, contours(share), strict=True):
        points = np.array([point.split(",") for point in contour.split()], float) / 1e4
        inside = [p for p in points if 0.01 < p[0] < p[1] < 0.99]
        for rates in [*inside, *(1 - rates for rates in inside)]:
            counts = [(round(rate * n), n) for rate, n in zip(rates, sizes, strict=True)]
            score = fw.Funnel(dict(zip("ab", counts, strict=True))).spectrum.r2
            assert score == approx(level, rel=0.03)
        assert inside or level > 0.01


def test_the_map_and_the_editor_are_linked_both_ways():
    heat = fw.CompositionMap()
    editor = fw.FunnelEditor(heat)
    act(heat, "marker", x=0.6, y=0.2)
    act(heat, "share", stop=0)
    assert [block["detail"] for block in editor.scene["blocks"]] == ["60.0% of 10", "20.0% of 990"]
    act(editor, "level", index=1, level=0.9)
    assert heat.scene["marker"]["y"] == 0.9


def test_a_row_opens_its_funnel_and_no_users_record_reaches_the_browser():
    random = np.random.RandomState(0)
    table = {
        "email": [f"secret{n}" for n in range(2000)],
        "city": random.randint(0, 300, 2000).astype(str),
        "bought": random.uniform(size=2000) < 0.3,
    }
    board = fw.GroupingBoard(table, "bought")
    _, editor, bar = views_in(board)
    for place, grouping in enumerate(board.ranking):
        act(board.rows, "open", place=place)
        assert board.live.value is grouping.funnel
        assert spans(bar)["pseudo-R²"] == board.rows.scene["rows"][place]["scores"][1]
        assert len(editor.scene["rows"]) <= 8
        assert "secret" not in json.dumps([view.scene for view in views_in(board)])


def test_columns_can_be_chosen_from_a_table():
    penguins = fw.datasets.penguins()
    lab = fw.RegressionLab.from_table(penguins)
    act(lab.picker, "choose", place=1, value="body_mass_g")
    assert lab.live.value == fw.Regression.from_table(penguins, "bill_length_mm", "body_mass_g")
    funnels = fw.FunnelLab.from_table(penguins, outcome="sex", success="male")
    picker = views_in(funnels)[0]
    act(picker, "choose", place=1, value="island")
    by_both = fw.Funnel.from_table(penguins, ["species", "island"], "sex", success="male")
    assert funnels.live.value == by_both
    assert "11 rows left out" in funnels.editor.scene["caption"]
    act(picker, "choose", place=0, value="year")
    act(funnels.editor, "undo")
    assert [field["value"] for field in picker.scene["fields"]] == ["species", "island"]


def test_the_picker_finds_columns_as_people_name_them():
    table = {"Year": [2024] * 3, "Age": [1, 2, 3], "Spend": [2, 5, 4], "Won": [0, 1, 1]}
    for names in ({}, {"x": "age", "y": "SPEND"}):
        assert fw.ColumnPicker(table, **names).live.value.names == ("Age", "Spend")
    assert "Won" not in fw.ColumnPicker(table, outcome="won").scene["fields"][0]["options"]
