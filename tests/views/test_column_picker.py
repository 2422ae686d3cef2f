import base64
import io

import openpyxl
import pytest

import fitwidgets as fw
from tests.views.gestures import Browser

PENGUINS = fw.datasets.penguins()


def upload(browser, content, name="mine.csv"):
    encoded = base64.b64encode(content).decode()
    assert not browser.press("Open a CSV or xlsx file", name=name, content=encoded)
    return browser.widget.live.value


def answers(browser):
    return [label for label, (_, f) in browser.inputs().items() if f["action"]["do"] == "answer"]


def test_columns_can_be_chosen_for_a_fit_and_its_colours():
    lab = Browser(fw.RegressionLab.from_table(PENGUINS))
    lab.enter("y", "body_mass_g")
    assert lab.widget.live.value == fw.Regression.from_table(
        PENGUINS, "bill_length_mm", "body_mass_g"
    )
    lab.enter("Colour by", "species")
    names = {end["text"] for end in lab.part("pictures")[0]["ends"]}
    assert {"Adelie", "Chinstrap", "Gentoo", "line"} <= names


def test_the_lists_name_the_grouping_on_screen_after_undo_and_paste():
    lab = Browser(fw.FunnelLab.from_table(PENGUINS, "species", "sex", success="male"))
    lab.enter("and by", "island")
    by_both = fw.Funnel.from_table(PENGUINS, ["species", "island"], "sex", success="male")
    assert lab.widget.live.value == by_both
    assert "11 rows left out" in lab.words
    lab.enter("Group by", "year")
    lab.press("Undo")
    assert [lab[label]["value"] for label in ("Group by", "and by")] == ["species", "island"]
    lab.enter("Paste counts from a spreadsheet", "a,1,5\nb,2,9")
    assert lab["Group by"]["value"] is None
    lab.press("Undo")
    assert lab["Group by"]["value"] == "species"


def test_the_picker_finds_columns_as_people_name_them():
    table = {"Year": [2024] * 3, "Age": [1, 2, 3], "Spend": [2, 5, 4], "Won": [0, 1, 1]}
    for names in ({}, {"x": "age", "y": "SPEND"}):
        assert fw.ColumnPicker(table, **names).live.value.names == ("Age", "Spend")
    assert "Won" not in dict(Browser(fw.ColumnPicker(table, outcome="won"))["Group by"]["options"])


def test_what_was_skipped_or_left_out_of_the_lists_is_said_with_the_reason():
    table = fw.read_table(b"who,x,y\nA,1,52\nB,2,55\nC,4,68\nD,5,60\nE,7,81\nTotal,19,316\n")
    lab = Browser(fw.RegressionLab.from_table(table))
    assert lab.headline == "0.811"
    assert "total" in lab.scenes[0]["omitted"].lower()
    assert "Not in the lists: who" in lab.scenes[0]["omitted"]
    assert "not a number" in lab.words


def test_a_continuous_grouping_is_binned():
    lab = fw.FunnelLab.from_table(fw.datasets.product_funnel(), "load_seconds", "converted")
    assert len(lab.live.value.names) == 10


def test_a_students_workbook_opens_and_survives_reset():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Survey"], [], ["hours", "mark"], [1, 52], [2, 55], [4, 68], [5, 60], [7, 81]):
        book.active.append(row)
    book.save(saved)
    lab = Browser(fw.RegressionLab.from_table(PENGUINS, upload=True))
    fit = upload(lab, saved.getvalue(), "survey.xlsx")
    assert (fit.names, lab.headline) == (("hours", "mark"), "0.811")
    lab.drag("Point 1", x=0.5, y=0.5)
    lab.press("Reset")
    assert lab.widget.live.value == fit


def test_an_ambiguous_file_asks_and_then_opens():
    lab = Browser(fw.RegressionLab.from_table(PENGUINS, upload=True))
    assert upload(lab, b"x\ty\n3\t1,234\n5\t2,345\n6\t2,111\n") is lab.widget.live.initial
    seen = set()
    for answer in answers(lab):
        upload(lab, b"x\ty\n3\t1,234\n5\t2,345\n6\t2,111\n")
        lab.press(answer)
        seen.add(lab.widget.live.value.y[0])
    assert seen == {1.234, 1234}


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\x00\x00", b"name\nAda\nBo\n"])
def test_a_useless_file_is_explained_and_loses_nothing(content):
    lab = Browser(fw.RegressionLab.from_table(PENGUINS, upload=True))
    assert upload(lab, content) is lab.widget.live.initial
    assert "The picture has not changed" in lab.words
    lab.press("Cancel")
    assert lab["x"]["value"] == "bill_length_mm"


def test_a_file_of_outcomes_or_of_counts_opens_as_a_funnel():
    lab = Browser(fw.FunnelLab.from_table(PENGUINS, "species", "sex", success="male", upload=True))
    rows = upload(lab, b"plan,bought\nA,yes\nA,no\nB,no\n")
    assert rows.groups == {"A": (1, 2), "B": (0, 1)}
    upload(lab, b"device,won,seen\nDesktop,150,500\nMobile,50,510\n")
    lab.enter("Outcome", "won")
    lab.enter("Out of", "seen")
    lab.enter("Group by", "device")
    assert lab.widget.live.value.groups == {"Desktop": (150, 500), "Mobile": (50, 510)}
