"""However a table is saved, it reads as the same table, or a question leads there."""

import csv
import gzip
import io
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fitwidgets as fw
from fitwidgets.tables import AmbiguousError, parse_counts, regression_columns

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)
NAMES = ["Köln", "NA", "São Paulo", "a, b", 'say "hi"', "x;y", "北京", "O'Hare", "Mobile", "Oslo"]
rows = st.lists(
    st.tuples(
        st.sampled_from(NAMES),
        st.dates(date(1990, 1, 1), date(2025, 12, 31)),
        st.integers(-5_000_000, 5_000_000),
        st.integers(1, 40_000),
    ),
    min_size=3,
    max_size=8,
    unique_by=lambda row: row[0],
)
DATES = {"%Y-%m-%d": None, "%d/%m/%Y": True, "%m/%d/%y": False, "%d.%m.%Y": True, "%d %b %Y": None}
ways = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "decimal": st.sampled_from(".,"),
        "decimals": st.sampled_from([0, 2, 3]),
        "thousands": st.booleans(),
        "dates": st.sampled_from(list(DATES)),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line end": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "title": st.sampled_from([[], [["Report"], []], [["Exported:", "today"], []]]),
        "total": st.sampled_from([None, "Total", "", "Yhteensä"]),
        "note": st.sampled_from([[], [[], ["Source: the shop"]]]),
        "gzip": st.booleans(),
    }
)


def spelt(number, decimals, way):
    text = f"{number:{',' * way['thousands']}.{decimals}f}"
    return text.translate(str.maketrans(".,", ",.")) if way["decimal"] == "," else text


def with_answers(task, true_options):
    """Answers only the questions that are asked, and only as they offer."""
    options = {}
    while True:
        try:
            return task(**options)
        except AmbiguousError as question:
            (answer,) = [o for _, o in question.choices if o.items() <= true_options.items()]
            assert answer.keys().isdisjoint(options)
            options |= answer


@seeded
@given(rows, ways)
def test_text_files(rows, way):
    digits = way["decimals"]
    amounts = [row[2] / 10**digits for row in rows]
    cells = [
        [name, day.strftime(way["dates"]), spelt(amount, digits, way), spelt(users, 0, way)]
        for (name, day, _, users), amount in zip(rows, amounts, strict=True)
    ]
    if way["total"] is not None:
        sums = spelt(sum(amounts), digits, way), spelt(sum(row[3] for row in rows), 0, way)
        cells.append([way["total"], "", *sums])
    file = io.StringIO()
    writer = csv.writer(
        file, delimiter=way["separator"], quoting=way["quoting"], lineterminator=way["line end"]
    )
    writer.writerows([*way["title"], ["city", "day", "spend", "users"], *cells, *way["note"]])
    data = file.getvalue().encode(way["encoding"])
    data = gzip.compress(data) if way["gzip"] else data

    def task(**options):
        table = fw.read_table(data, **options)
        return table["city"].tolist(), *(
            a.tolist() for a in regression_columns(table, "day", "spend")
        )

    truth = {
        "decimal": way["decimal"],
        "dayfirst": DATES[way["dates"]],
        "skip_totals": way["total"] is not None,
    }
    names, days, spend = with_answers(task, truth)
    assert (names, days) == ([row[0] for row in rows], [row[1] for row in rows])
    assert spend == amounts


@settings(seeded, max_examples=25)
@given(rows, st.integers(0, 3), st.integers(0, 3))
def test_workbooks(rows, down, across):
    pytest.importorskip("python_calamine")
    book, file = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    rows = [(name, day, amount / 1000, users) for name, day, amount, users in rows]
    for number, row in enumerate([("city", "day", "spend", "users"), *rows], 1 + down):
        for place, cell in enumerate(row, 1 + across):
            book.active.cell(number, place, cell)
    book.save(file)
    table = with_answers(lambda **o: fw.read_table(file.getvalue(), **o), {"skip_totals": False})
    assert list(zip(*(values.tolist() for values in table.values()), strict=True)) == rows


@seeded
@given(rows, ways, st.permutations(["converted", "users"]))
def test_pastes(rows, way, order):
    groups = {name: (abs(amount) % (users + 1), users) for name, _, amount, users in rows}
    lines = [[name, *pair] for name, pair in groups.items()]
    if way["total"] is not None:
        lines.append([way["total"], *map(sum, zip(*groups.values(), strict=True))])
    step = 1 if order[0] == "converted" else -1
    cells = [[name, *(spelt(n, 0, way) for n in pair[::step])] for name, *pair in lines]
    file = io.StringIO()
    csv.writer(file, delimiter="\t").writerows([*way["title"], ["city", *order], *cells])
    truth = {"skip_totals": way["total"] is not None}
    assert with_answers(lambda **options: parse_counts(file.getvalue(), **options), truth) == groups
