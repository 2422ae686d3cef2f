import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.tables import AmbiguousError, model_columns, parse_counts
from tests.tables.engines import ENGINES, as_table, asked, columns_of, from_csv, read

HEADER = "device,conversions,visitors\n"
HEAP = "Desktop,150,500\nMobile,50,500\n"
GROUPS = {"Desktop": (150, 500), "Mobile": (50, 500)}
MARKS = "name,x,y\nA,1,52\nB,2,55\nC,4,68\nD,5,60\nE,7,81\n"
SOURCES = ["file", "mapping", "pandas", "duckdb"]
KNOWN = ["", "Total", "TOTAL:", "Total général", "Gesamtergebnis", "All devices", "Итого", "合計"]
UNKNOWN = ["Yhteensä", "Both", "Σύνολο", "Everyone", "T", "Desktop + Mobile", "-"]


def groups(table):
    return fw.Funnel.from_table(table, "device", "conversions", users="visitors").groups


def placed(label):
    row = f"{label},200,1000\n"
    return [HEADER + rows for rows in (HEAP + row, row + HEAP, HEAP.replace("Mo", row + "Mo"))]


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize("label", KNOWN)
def test_a_marked_total_is_skipped_wherever_it_stands(kind, label):
    for text in placed(label):
        assert groups(from_csv(kind, text)) == parse_counts(text) == GROUPS


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize("label", UNKNOWN)
def test_a_row_that_adds_up_under_any_other_name_is_asked_about(kind, label):
    for text in placed(label):
        data = text.encode() if kind == "file" else from_csv(kind, text)
        question = asked(lambda: groups(from_csv(kind, text)))  # noqa: B023
        skip, keep = (options for _, options in question.choices)
        assert groups(fw.read_table(data, **skip)) == parse_counts(text, **skip) == GROUPS
        assert groups(fw.read_table(data, **keep)) == {**GROUPS, label: (200, 1000)}


def answered(text):
    try:
        return read(text)
    except AmbiguousError:
        return read(text, skip_totals=True)


PIVOTS = {
    "tabular": "Desktop,New,100,300\n,Old,50,200\nDesktop Total,,150,500\n"
    "Mobile,New,20,350\n,Old,30,150\nMobile Total,,50,500\nGrand Total,,200,1000\n",
    "outline": "Desktop,,150,500\n,New,100,300\n,Old,50,200\n"
    "Mobile,,50,500\n,New,20,350\n,Old,30,150\nGrand Total,,200,1000\n",
    "no grand total": "Desktop,New,100,300\nDesktop,Old,50,200\nDesktop,Yht.,150,500\n"
    "Mobile,New,20,350\nMobile,Old,30,150\nMobile,Yht.,50,500\n",
    "one row in a group": "Desktop,New,100,300\nDesktop,Old,50,200\nDesktop Celkem,,150,500\n"
    "Mobile,New,50,500\nMobile Celkem,,50,500\nCelkový součet,,200,1000\n",
    "a cube in any order": ",New,120,650\nMobile,Old,30,150\n,,200,1000\nDesktop,,150,500\n"
    "Desktop,New,100,300\n,Old,80,350\nMobile,New,20,350\nMobile,,50,500\nDesktop,Old,50,200\n",
    "margins": "Desktop,New,100,300\nDesktop,Old,50,200\nDesktop,All,150,500\nMobile,New,20,350\n"
    "Mobile,Old,30,150\nMobile,All,50,500\nAll,New,120,650\nAll,Old,80,350\nAll,All,200,1000\n",
}


@pytest.mark.parametrize("form", PIVOTS)
def test_subtotals(form):
    assert groups(answered("device,kind,conversions,visitors\n" + PIVOTS[form])) == GROUPS


@pytest.mark.parametrize("last", ["", "Grand Total,200,1000\n", "Kopsumma,200,1000\n"])
def test_a_compact_pivot_table_is_asked_about(last):
    text = (
        f"{HEADER}Desktop,150,500\nNew,100,300\nOld,50,200\nMobile,50,500\nNew,20,350\nOld,30,150\n"
    )
    asked(lambda: read(text + last))
    inner = {"New": (120, 650), "Old": (80, 350)}
    assert groups(answered(text + last)) == parse_counts(text + last, skip_totals=True) == inner


@pytest.mark.parametrize(
    "rows",
    [
        "Total,200,950\n",
        "Total,230,1100\n",
        "Total,200,1000\nAverage,100,500\n",
        "Average,100,500\n",
        "Total,200,1000\nMin,50,500\nMax,150,500\n",
    ],
)
def test_summaries_that_are_no_plain_sum_are_never_groups(rows):
    assert groups(answered(HEADER + HEAP + rows)) == GROUPS


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize(
    "rows",
    [
        "Total,19,316\nAverage,3.8,63.2\n",
        "Mean,3.8,63.2\nSD,2.39,11.65\nMedian,4,60\nn,5,5\n",
        "Mittelwert,4,63\n",
        "Median,4,60\n",
        "Total,19,63.2\n",
        ",19,316\n",
    ],
)
def test_statistics_below_a_regression(kind, rows):
    fit = fw.Regression.from_table(from_csv(kind, MARKS + rows), "x", "y")
    assert (len(fit.y), round(fit.spectrum.r2, 3)) == (5, 0.811)


@pytest.mark.parametrize(
    "rows",
    [
        "Keskiarvo,3.8,63.2\n",
        "Min,1,52\nMax,7,81\n",
        "Std dev,2.39,11.6\n",
        ",3.8,63.2\n",
        "Σ,19,316\nØ,3.8,63.2\n",
        "Hajonta,2.39,11.65\nKa,3.8,63.2\n",
    ],
)
def test_statistics_in_other_words_are_asked_about(rows):
    asked(lambda: read(MARKS + rows))
    assert answered(MARKS + rows).rows == 5


def test_a_total_in_a_column_of_years():
    table = read("year,conversions,visitors\n2023,150,500\n2024,50,500\nTotal,200,1000\n")
    assert table["year"].tolist() == [2023, 2024]
    assert table.notes == ("Skipped the total in row 4.",)
    assert answered("year,a,b\n2023,150,500\n2024,50,500\nSpolu,200,1000\n").rows == 2


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n",
        "name,x,y\nAda,1,2\nBo,2,4\nCy,3,6\n",
        "name,x,y\nA,1,3\nB,2,4\nC,3,7\n",
        "name,x,y\nGroup 1,10,30\nGroup 2,25,40\nGroup 3,35,70\n",
        "name,x,y\nAda,50,500\nBo,50,500\n",
        "name,x,y\nAda,50,500\nBo,50,500\nCy,50,500\nDi,50,500\n",
        "name,x,y\nAda,1,10\nBo,2,20\nCy,3,30\nDi,4,40\nEd,5,50\n",
        "name,x,y\nGood,30,100\nAverage,22,140\nPoor,10,90\n",
        "name,x,y\nAll Saints,30,100\nSt Mary,22,140\nTotal Fitness,10,90\n",
    ],
)
def test_data_that_happens_to_add_up_is_kept_with_no_question(kind, text):
    assert len(model_columns(from_csv(kind, text), "x", "y").y) == text.count("\n") - 1


def test_ordinary_tables_are_seldom_questioned_and_never_cut():
    random, questions = np.random.RandomState(0), 0
    for _ in range(200):
        size, top = random.randint(4, 30), random.choice([2, 6, 20, 500])
        table = {f"n{n}": random.randint(top, size=size) for n in range(random.randint(2, 5))}
        table["name"] = [f"{n}th" if random.rand() < 0.9 else None for n in range(size)]
        table["rating"] = random.choice(["Good", "Average", "Fair", "Poor"], size)
        try:
            assert fw.read_table(table).rows == size
        except AmbiguousError:
            questions += 1
    assert questions <= 8


@pytest.mark.parametrize("kind", ENGINES)
def test_a_long_table(kind):
    users = np.random.RandomState(0).randint(10, 50, 3000).tolist()
    won = [each // 4 for each in users]
    columns = {
        "device": [*["Desktop", "Mobile"] * 1500, None],
        "conversions": [*won, sum(won)],
        "visitors": [*users, sum(users)],
    }
    table = as_table(kind, columns)
    assert sum(size for _, size in groups(table).values()) == sum(users)
    assert "Skipped the total in" in model_columns(table, "visitors", "conversions").notes[0]


def test_a_total_with_no_label_is_asked_about_unless_a_widget_could_have_saved_it():
    text = "x,y\n1,52\n2,55\n4,68\n5,60\n7,81\n19,316\n"
    assert read(text).rows == 6
    for data in (
        text.replace(",", ";").encode(),
        text.replace("19", "\n19").encode(),
        columns_of(text),
    ):
        asked(lambda: fw.read_table(data))  # noqa: B023


def test_other_things_in_a_mapping_are_left_alone():
    table = {"device": list("abc"), "won": [1, 0, 1], "seed": 5, "grid": np.zeros((3, 2))}
    assert fw.Funnel.from_table(table, "device", "won").total_users == 3


def test_a_row_that_counts_the_others_is_not_fitted():
    assert len(fw.Regression.from_table(answered(MARKS + "Count,5,5\n"), "x", "y").y) == 5
