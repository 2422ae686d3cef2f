import numpy as np
import pytest
from pytest import approx

import fitwidgets as fw
from fitwidgets.presets import FUNNELS, HEAP
from fitwidgets.views.funnel import composition
from tests.views.gestures import Browser, points

DIVIDER = "Divider between Desktop and Mobile"
PASTE = "Paste counts from a spreadsheet"
HEAPS = {"Desktop": (150, 500), "Mobile": (50, 500)}


def groups(browser):
    return dict(browser.widget.live.value.groups)


def top_of_axis(browser):
    return browser.part("pictures")[0]["y"]["ticks"]


def test_the_editor_shows_heaps_numbers():
    editor = Browser(fw.FunnelEditor(parts=True))
    assert (editor.headline, editor.part("readouts")[0]["value"]) == ("6.5%", "1.2 × 10¹⁴")
    feet = [foot["detail"] for foot in editor.part("pictures")[0]["feet"]]
    assert feet == ["30.0% of 500, part 2.8%", "10.0% of 500, part 3.7%"]


def test_groups_can_be_added_renamed_removed_and_each_step_undone():
    editor = Browser(fw.FunnelEditor())
    editor.drag(DIVIDER, 40, 30, 20)
    editor.press("Add group")
    editor.enter("Name of group 3", " Tablet ")
    editor.send(*[editor.target("Remove Desktop")] * 2)
    assert groups(editor) == {"Mobile": (80, 800), "Tablet": (70, 500)}
    for _ in range(4):
        editor.press("Undo")
    assert groups(editor) == HEAPS


def test_a_row_can_be_typed_from_left_to_right():
    editor = Browser(fw.FunnelEditor())
    editor.enter("Name of group 1", "Web")
    assert not editor.enter("Converted in Web", "900")
    assert (editor["Converted in Web"]["value"], groups(editor)["Web"]) == ("900", (150, 500))
    assert "either number" in editor.stage["notice"]
    editor.enter("Size of Web", "4,000")
    assert groups(editor)["Web"] == (900, 4000)


@pytest.mark.parametrize(
    ("label", "typed", "message"),
    [
        ("Size of Mobile", "60.5", "'Mobile'"),
        ("Percent in Desktop", "101", "0% to 100%"),
        ("Name of group 1", "Mobile", "already a group"),
        ("Name of group 1", " ", "needs a name"),
        (PASTE, "only words", "two columns"),
    ],
)
def test_a_bad_edit_is_explained_and_loses_nothing(label, typed, message):
    editor = Browser(fw.FunnelEditor())
    assert message in editor.enter(label, typed)
    assert groups(editor) == HEAPS


def test_holding_the_rate_reaches_heaps_perfect_split():
    lab = Browser(fw.FunnelLab(hold_rate=True))
    lab.drag(DIVIDER, 20)
    lab.drag("Rate of Desktop", 100)
    assert lab.widget.live.value == HEAP["Perfect split"]


def test_a_held_rate_never_gives_way_or_resists_without_a_word():
    lab = Browser(fw.FunnelLab(hold_rate=True))
    lab.move("Rate of Desktop", 90)
    assert "stops at 40.0%" in lab.stage["notice"]
    lab.release()
    assert "stops at 40.0%" in lab.stage["notice"]
    for change in (lambda: lab.enter("Size of Mobile", "900"), lambda: lab.press("Remove Mobile")):
        change()
        assert "overall rate has moved" in lab.stage["notice"]


def test_a_squeezed_group_gets_its_rate_back():
    editor = Browser(fw.FunnelEditor())
    editor.drag(DIVIDER, 0)
    assert groups(editor)["Desktop"] == (0, 1)
    editor.drag(DIVIDER, 50)
    assert groups(editor) == HEAPS


def test_the_rate_axis_stays_until_a_block_reaches_its_top():
    editor = Browser(fw.FunnelEditor(fw.Funnel({"a": (300, 10_000), "b": (100, 10_000)})))
    ticks = top_of_axis(editor)
    editor.drag("Rate of a", 40, 80)
    assert (groups(editor)["a"], top_of_axis(editor)) == ((800, 10_000), ticks)
    editor.drag("Rate of a", 100)
    assert top_of_axis(editor)[-1][1] == "50%"
    editor.press("Reset")
    assert top_of_axis(editor) == ticks


def test_a_teacher_names_what_is_counted():
    named = fw.FunnelLab(unit="penguins", event="female")
    berkeley = fw.FunnelLab.from_table(
        fw.datasets.berkeley(), "gender", "admitted", users="applicants"
    )
    for lab, words in ((named, "female, % of penguins"), (berkeley, "admitted, % of applicants")):
        browser = Browser(lab)
        assert browser.part("pictures")[0]["y"]["title"] == words
        assert not {"Converted", "Users"} & set(browser["Counts"]["headings"])


def test_pasted_counts_are_saved_as_csv_that_reads_back():
    editor = Browser(fw.FunnelEditor())
    assert not editor.enter(PASTE, "group\tconverted\tusers\n=1+1\t3\t10\nNA\t5\t20\n")
    editor.press("Counts as CSV")
    table = fw.read_table(editor.messages[0]["download"]["text"].encode())
    saved = fw.Funnel.from_table(table, "group", "converted", users="users")
    assert saved.groups == groups(editor) == {"=1+1": (3, 10), "NA": (5, 20)}


def test_the_editor_shows_how_it_read_a_paste_and_takes_corrections():
    editor = Browser(fw.FunnelEditor(FUNNELS["Three groups"]))
    cells = (
        "Device\tUnique visitors\tConversions\nDesktop\t500\t150\nMobile\t500\t50\nTotal\t1000\t200"
    )
    editor.press("Counts", value=cells, row=0, column=0)
    assert groups(editor) == HEAPS
    assert [editor[f"Column {n} holds"]["value"] for n in (1, 2, 3)] == [
        "name",
        "users",
        "converted",
    ]
    assert [editor[f"Use row {n}"]["value"] for n in (1, 2, 3, 4)] == [False, True, True, False]
    editor.enter("Column 2 holds", "not converted")
    editor.enter("Use row 3", False)
    assert groups(editor)["Desktop"] == (150, 650)
    assert "Mobile" not in groups(editor)
    editor.press("Done")
    assert "Size of Desktop" in editor.inputs()


def test_a_doubtful_paste_changes_nothing_until_it_is_answered():
    editor = Browser(fw.FunnelEditor())
    editor.enter(PASTE, "class,survived,died\nFirst,60,70\nThird,20,90")
    assert groups(editor) == HEAPS
    answers = [k for k, (_, f) in editor.inputs().items() if f["action"]["do"] == "answer"]
    editor.press("Cancel")
    outcomes = []
    for answer in answers:
        editor.enter(PASTE, "class,survived,died\nFirst,60,70\nThird,20,90")
        editor.press(answer)
        outcomes.append(groups(editor)["First"])
        editor.press("Done")
    assert (60, 130) in outcomes


@pytest.mark.parametrize(
    ("cells", "row", "column", "changed"),
    [
        ("900\t4,000", 1, 1, {"Mobile": (900, 4000)}),
        ("Web\t16\t40\n", 1, 0, {"Mobile": None, "Web": (16, 40)}),
        ("600\n700\n", 0, 2, {"Desktop": (94, 600), "Mobile": (90, 700)}),
        ("1\t2\n3\t4\n", 1, 1, {"Mobile": (1, 2), "Tablet": (3, 4)}),
    ],
)
def test_a_few_cells_change_only_the_rows_they_are_pasted_into(cells, row, column, changed):
    editor = Browser(fw.FunnelEditor(FUNNELS["Three groups"]))
    assert not editor.press("Counts", value=cells, row=row, column=column)
    expected = {**FUNNELS["Three groups"].groups, **changed}
    assert groups(editor) == {name: counts for name, counts in expected.items() if counts}


def test_every_measure_picks_twenty_percent():
    curve = Browser(fw.LikelihoodCurve(measures=True))
    bests = (np.argmax, np.argmin, np.argmin, np.argmin, np.argmax)
    for picture, best in zip(curve.part("pictures"), bests, strict=True):
        across, up = points(picture["shapes"][-1])
        assert up[across == 0.2] == up[best(up)]
    curve.drag("My rate", 20)
    assert curve.part("summary") == "my rate 20.0%, log-likelihood −500.4"


@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_the_maps_contours_lie_at_their_levels(share):
    sizes = round(share * 1e6), round((1 - share) * 1e6)
    start = fw.Funnel({"a": (0, sizes[0]), "b": (5, sizes[1])})
    bands = Browser(fw.CompositionMap(start)).part("pictures")[0]["shapes"][:-1]
    for level, band in zip(composition.LEVELS, bands, strict=True):
        inside = [rates for rates in points(band).T if 0.01 < min(rates) <= max(rates) < 0.99]
        for rates in inside:
            counts = [(round(rate * n), n) for rate, n in zip(rates, sizes, strict=True)]
            score = fw.Funnel(dict(zip("ab", counts, strict=True))).spectrum.r2
            assert score == approx(level, rel=0.03)
        assert inside or level > 0.01


def test_the_map_and_the_editor_are_linked_both_ways():
    heat = Browser(fw.CompositionMap())
    editor = Browser(fw.FunnelEditor(heat.widget))
    marker = next(label for label in heat.inputs() if label.startswith("The two rates"))
    heat.drag(marker, x=0.6, y=0.2)
    heat.drag("Users in Desktop, %", 0)
    assert [editor[f"Rate of {name}"]["text"] for name in HEAPS] == ["60.0% of 10", "20.0% of 990"]
    editor.drag("Rate of Mobile", 90)
    assert heat[marker]["y"] == 0.9


def test_a_row_opens_its_funnel_and_no_users_record_reaches_the_browser():
    random = np.random.RandomState(0)
    table = {
        "email": [f"secret{n}" for n in range(2000)],
        "city": random.randint(0, 300, 2000).astype(str),
        "bought": random.uniform(size=2000) < 0.3,
    }
    board = fw.GroupingBoard(table, "bought")
    browser = Browser(board)
    for grouping in board.ranking:
        browser.press(grouping.name)
        assert board.live.value is grouping.funnel
        assert browser.headline == browser[grouping.name]["numbers"][0]
        assert len(browser["Counts"]["rows"]) <= 10
        assert "secret" not in browser.words


def test_the_board_takes_the_option_that_its_error_asks_for():
    with pytest.raises(ValueError, match="success="):
        fw.GroupingBoard(fw.datasets.anes96(), "vote")
    assert fw.GroupingBoard(fw.datasets.anes96(), "vote", success="Dole").ranking[0].name == "party"


def test_reset_takes_back_the_edits_and_leaves_the_same_column_open():
    board = fw.GroupingBoard(fw.datasets.product_funnel(), "converted")
    browser = Browser(board)
    browser.press("visitor")
    browser.drag("Rate of New", 90)
    browser.press("Reset")
    assert (board.live.value is board.ranking["visitor"].funnel, browser["visitor"]["open"]) == (
        True,
        True,
    )
