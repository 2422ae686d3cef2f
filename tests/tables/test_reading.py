import gzip
import io
import pickle
import subprocess
import sys
from datetime import datetime

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.tables import (
    count_groups,
    describe_columns,
    limits,
    regression_columns,
)
from fitwidgets.tables.read import delimited, files, layout
from tests.tables.engines import asked, columns_of, read

CLEAN = "city,spend,won\nZürich,9.5,1\nSão Paulo,1200.25,0\nKöln,-3,1\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
HEADER, ROWS = CLEAN.split("\n", 1)

SAVED_AS = {
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "UTF-16": CLEAN.encode("utf-16"),
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "an empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "a title": "Spend by city\n" + CLEAN,
    "a padded title": "Spend by city,,\nExported:,2024-01-05,\n,,\n" + CLEAN,
    "a title as wide as the table": "Spend, by city, March\n\n" + CLEAN,
    "a title with commas over semicolons": "Spend, by city, March\n" + SEMICOLONS,
    "comments": "# made by a script, today, for you\n" + CLEAN,
    "a separator line": "sep=;\n" + SEMICOLONS,
    "units": f"{HEADER}\n,(EUR),\n{ROWS}",
    "a rule": f"{HEADER}\n---,---,---\n{ROWS}",
    "no units": f"{HEADER}\n,(-),(-)\n{ROWS}",
    "a total": CLEAN + "Total,1206.75,2\n",
    "a total and a note": CLEAN + "\nGrand Total,,2\n\nSource: the shop\n",
    "the header again": CLEAN.replace("Köln", f"{HEADER}\nKöln"),
    "thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "European thousands": SEMICOLONS.replace("1200,25", "1.200,25"),
    "spaced thousands": SEMICOLONS.replace("1200,25", "1\u202f200,25"),
    "currency": CLEAN.replace("9.5", "$9.50").replace("-3", "($3.00)"),
    "a typographic minus": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_as_the_clean_one(form):
    table = read(SAVED_AS[form])
    assert {name: values.tolist() for name, values in table.items()} == {
        "city": ["Zürich", "São Paulo", "Köln"],
        "spend": [9.5, 1200.25, -3],
        "won": [1, 0, 1],
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "label", ["é", "España", "Åre", "€5–€9", "“x”", "½ ± ¼ °C", "ÀÉÎÕÜ", "Œuf", "§§§§§§", "µ²³"]
)
def test_short_files_decode(encoding, label):
    assert read(f"a,b\n{label},1\n".encode(encoding))["a"].tolist() == [label]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_deep_in_a_large_file(encoding):
    table = read(("a,b\n" + "Lyon,1\n" * 20_001 + "Nîmes,0\n" + "Lyon,1\n" * 777).encode(encoding))
    assert set(table["a"]) == {"Lyon", "Nîmes"}


def test_another_encoding_can_be_named():
    assert read("a,b\nМосква,1\n".encode("cp1251"), encoding="cp1251")["a"][0] == "Москва"


def test_what_was_skipped_is_shown():
    assert repr(read("Report\n" + CLEAN + "Total,,2\n")) == (
        "Table(3 rows: city, spend, won; skipped 1 title row, the total in row 6)"
    )


@pytest.mark.parametrize(
    "text",
    [
        "brand,won,users\nShell,1,9\nBP,2,9\nTotal,4,9\n",
        "name,city\nAda,Rome\n\nBo,Oslo\nCy,Bern\n",
        "name,age\n\nAda,NA\nBo,4\nCy,5\n",
        "name,age\n\nAda,\nBo,4\nCy,5\n",
        "name,age\nAda,3\n\nBo,unknown\nCy,5\n",
        "name,age\nAda,3\nBo,4\nCy,\n",
        "name,age\nAda,3\nBo,4\nCy van Dam,\n",
        ",age\n0,3\n1,4\n2,5\n",
        "name,age,\nAda,3,new\nBo,4,old\nCy,5,old\n",
        "# of visits,age\n1,3\n2,4\n3,5\n",
        "age\n3\n4\n5\n",
    ],
)
def test_data_is_never_taken_for_a_title_a_total_or_a_note(text):
    table = read(text)
    assert (table.rows, table.skipped) == (3, ())


def numbers(cells, separator=",", **options):
    text = f"x{separator}y\n" + "".join(f'"{cell}"{separator}1\n' for cell in cells)
    return regression_columns(read(text, **options), "x", "y")[0]


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1.234", "2.345"], ",", [1.234, 2.345]),
        (["1,234", "0,5"], ",", [1.234, 0.5]),
        (["1,234", "1,234,567"], ",", [1234, 1234567]),
        (["1.234", "1.234.567"], ";", [1234, 1234567]),
        (["12,34,567", "1'000"], ",", [1234567, 1000]),
        (["12%", "7.1 %", "0"], ",", [0.12, 0.071, 0]),
        (["1,5E+3", "5,00 €"], ";", [1500, 5]),
        (["NA", "n/a", "#DIV/0!", "-", "", "2"], ",", [np.nan] * 5 + [2]),
    ],
)
def test_numbers(cells, separator, expected):
    np.testing.assert_array_equal(numbers(cells, separator), expected)


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["1,234", "950"], ","), (["1,234"], ";"), (["1.234"], ";"), (["1.200", "950"], "\t")],
)
def test_a_mark_that_could_be_either_is_refused_until_named(cells, separator):
    with pytest.raises(ValueError, match=r"row 2.*decimals or thousands.*decimal="):
        numbers(cells, separator)
    small, large = sorted(numbers(cells, separator, decimal=mark)[0] for mark in ".,")
    assert large == pytest.approx(small * 1000)


def test_other_columns_settle_the_mark():
    assert read("x;y\n1,234;0,5\n")["x"][0] == 1.234
    assert read("x;y\n1.234;0,5\n")["x"][0] == 1234
    assert read('x,y\n"1,234",0.5\n')["x"][0] == 1234
    with pytest.raises(ValueError, match="decimals or thousands"):
        regression_columns(read('x,tags,y\n1.234,"1,2",5\n'), "x", "y")


@pytest.mark.parametrize(
    "cells", [["1.5", "2,5"], ["$5", "€5"], ["5%", "50"], ["1_000"], ["inf"], ["1,23,4"], ["--1"]]
)
def test_inconsistent_numbers_are_refused(cells):
    with pytest.raises(ValueError, match=f"row {len(cells) + 1}"):
        numbers(cells)


@pytest.mark.parametrize("text", ['g,c,n\na,150,"1,000"\n', "g;c;n\na;150;1.000\nb;0;0\n"])
def test_counts_have_thousands_not_decimals(text):
    assert count_groups(read(text), "g", "c", users="n")[0]["a"] == (150, 1000)


@pytest.mark.parametrize("text", ["g,c,n\na,1.125,2.375\n", "g;c;n\na;1.000;2.000\n"])
def test_counts_that_may_be_decimals_are_refused(text):
    with pytest.raises(ValueError, match="decimals or thousands"):
        count_groups(read(text), "g", "c", users="n")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-15", "2024-03-15"),
        ("2024/3/15", "2024-03-15"),
        ("15/03/2024", "2024-03-15"),
        ("3/15/24", "2024-03-15"),
        ("01.03.2024", "2024-03-01"),
        ("15-Mar-24", "2024-03-15"),
        ("Friday, March 15th, 2024", "2024-03-15"),
        ("1 August 2024", "2024-08-01"),
        ("Sept. 2024", "2024-09-01"),
        ("2024-03", "2024-03-01"),
        ("3/15/2024 12:05 AM", "2024-03-15T00:05"),
        ("3/15/2024 1:05:09 PM", "2024-03-15T13:05:09"),
        ("2024-03-15T10:00:00.25Z", "2024-03-15T10:00:00.25"),
        ("2024-03-15 01:00:00+05:30", "2024-03-14T19:30"),
        ("9999-12-31 00:00:00.0000000", "9999-12-31"),
    ],
)
def test_dates(cell, expected):
    assert numbers([cell])[0] == np.datetime64(expected)


def test_day_and_month_are_never_guessed():
    cells = ["01/02/2024", "03/04/2024"]
    with pytest.raises(ValueError, match=r"row 2.*'01/02/2024'.*dayfirst="):
        numbers(cells)
    assert numbers(cells, dayfirst=False)[0] == np.datetime64("2024-01-02")
    assert numbers([*cells, "13/04/2024"])[0] == np.datetime64("2024-02-01")
    for wrong in (["13/01/2024", "01/13/2024"], ["2024-01-05", "2024-02-30"]):
        with pytest.raises(ValueError, match="row 3"):
            numbers(wrong)


def test_kinds_and_values():
    table = read(
        f"n,f,zip,id,day,version,month\n1,1,01234,{2**60},2024-01-02,1.2.10,May\n2,,5,1,,,\n"
    )
    kinds = ["number", "number", "text", "text", "date", "text", "text"]
    assert list(describe_columns(table).values()) == kinds
    assert [values.dtype.kind for values in table.values()] == list("ifOOMOO")
    assert table["zip"].tolist() == ["01234", "5"]
    assert pickle.loads(pickle.dumps(table)) == table
    assert table.get("absent") is None
    with pytest.raises(KeyError, match="Did you mean 'month'"):
        table["mnoth"]
    with pytest.raises(ValueError, match="read-only"):
        table["n"][0] = 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", "Row 1 holds values"),
        ("a,a\n1,2\n", "two columns 'a'"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "Row 2 has 4 cells"),
        ('x,y\n1,2\n"3,4\n5,6\n', "Line 3.*quote"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "older format"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    ],
)
def test_a_broken_file_is_explained(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_paths_open_files_and_options(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("made:today\n2023:2024\n1:2\n")
    options = {"separator": ":", "header_row": 2}
    with path.open() as file:
        tables = [fw.read_table(source, **options) for source in (path, str(path), file)]
    assert [table["2024"].tolist() for table in tables] == [[2]] * 3


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (files, "MAX_FILE_BYTES", "2 bytes"),
        (delimited, "MAX_LINE_CHARACTERS", "2 characters in a line"),
        (limits, "MAX_ROWS", "2 rows"),
        (limits, "MAX_COLUMNS", "2 columns"),
        (limits, "MAX_CELLS", "2 cells"),
    ],
)
def test_limits(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ValueError, match=f"more than {message}"):
        read(CLEAN)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.fixture
def book():
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Spend by city"])
    book.active.append([])
    book.active.append(["city", "spend", "won", "day", "zip"])
    book.active.append(["NA", 1.234, True, datetime(2024, 1, 2), "01"])
    book.active.append([None, 0.1 + 0.7, False, datetime(2024, 1, 3, 4, 5), 1])
    return book


def test_a_workbook(book):
    book.create_sheet("Read me", 0).append(["Exported today"])
    table = read(saved(book))
    assert table["spend"].tolist() == [1.234, 0.1 + 0.7]
    assert table["day"].tolist() == [datetime(2024, 1, 2), datetime(2024, 1, 3, 4, 5)]
    assert count_groups(table, "zip", "won")[0] == {"01": (1, 1), "1": (0, 1)}
    assert count_groups(table, "city", "won")[0] == {"NA": (1, 1), "(blank)": (0, 1)}
    assert read(saved(book), decimal=",") == table


@pytest.mark.parametrize("corner", [(0, 0), (3, 2)])
def test_a_merged_label_covers_its_rows(book, corner):
    down, across = corner
    book.active.move_range("A1:E5", down, across)
    book.active.merge_cells(None, 4 + down, 1 + across, 5 + down, 1 + across)
    assert read(saved(book))["city"].tolist() == ["NA", "NA"]


def test_several_sheets_need_a_choice(book):
    book.copy_worksheet(book.active)["B4"] = 7
    with pytest.raises(ValueError, match=r"'Sheet', 'Sheet Copy'.*sheet="):
        read(saved(book))
    assert read(saved(book), sheet="Sheet Copy")["spend"][0] == 7


def test_one_far_cell_is_refused_before_the_sheet_is_loaded(book):
    book.active["XFD1048576"] = 1
    with pytest.raises(ValueError, match="stray far cells"):
        read(saved(book))


def test_a_csv_and_a_mapping_need_no_heavy_library():
    code = """
import gzip
import io, sys, fitwidgets as fw
fw.rank_groupings(fw.read_table(io.BytesIO(b"a,b\\nx,1\\ny,0\\n")), "b")
fw.rank_groupings({"a": [1, 2], "b": [1, 0]}, "b")[0].funnel.to_csv()
print(*{name.split(".")[0] for name in sys.modules})
"""
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    heavy = {"pandas", "polars", "pyarrow", "narwhals", "scipy", "ipywidgets", "python_calamine"}
    assert heavy.isdisjoint(loaded.stdout.split())


@pytest.mark.parametrize(
    ("encoding", "cities"),
    [
        ("cp1251", ["Москва", "Санкт-Петербург", "Новосибирск", "Казань"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk", "Wrocław"]),
        ("gbk", ["北京", "上海", "广州", "深圳"]),
        ("shift_jis", ["東京", "大阪", "さいたま", "名古屋"]),
        ("cp1252", ["Zürich", "São Paulo", "Köln", "Besançon"]),
    ],
)
def test_older_encodings(encoding, cities):
    text = "city,n\n" + "".join(f"{city},{n}\n" for n, city in enumerate(cities * 10))
    assert set(read(text.encode(encoding))["city"]) == set(cities)


QUESTIONS = "Start Date,How old are you?,Did you buy?\n"
IMPORT_IDS = '"{""ImportId"":""startDate""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'


@pytest.mark.parametrize("more", [QUESTIONS + IMPORT_IDS, QUESTIONS])
def test_a_survey_export(more):
    text = f"StartDate,Q1,Q2\n{more}2024-01-02 09:00:00,31,Yes\n2024-01-03 09:00:00,45,No\n"
    for table in (read(text), fw.read_table(columns_of(text))):
        assert table["Q1"].tolist() == [31, 45]
        assert "Skipped more of the header in" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"1" 5 2\n"2" 7 3\n',
        '"x" "y"\n"Mazda RX4" 5 2\n"Fiat 128" 7 3\n',
        '"x","y"\n"4",5,2\n"9",7,3\n',
        "x y\n1 5 2\n2 7 3\n",
        "x\ty\ngeneA\t5\t2.0\ngeneB\t7\t3.0\n",
    ],
)
def test_a_header_without_a_name_for_the_row_names(text):
    assert [read(text)[name].tolist() for name in "xy"] == [[5, 7], [2, 3]]


def test_a_header_one_cell_short_is_otherwise_asked_about():
    text = "name,city\nAda,Rome,new\nBo,Oslo,old\n"
    tables = [read(text, **options) for _, options in asked(lambda: read(text)).choices]
    assert [table["name"][0] for table in tables] == ["Rome", "Ada"]


@pytest.mark.parametrize("header", ["name,city,", ",name,city", "name,,city"])
def test_a_table_of_text_with_an_unnamed_column(header):
    table = read(f"{header}\nAda,Rome,new\nBo,Oslo,old\nCy,Bern,old\n")
    assert (table.rows, "city" in table, table.skipped) == (3, True, ())


def test_packed_files():
    assert (
        read(gzip.compress(CLEAN.encode()))
        == read(CLEAN)
        == fw.read_table(memoryview(CLEAN.encode()))
    )
    with pytest.raises(ValueError, match="gzip, but damaged"):
        read(gzip.compress(CLEAN.encode())[:30])
    parquet = io.BytesIO()
    pytest.importorskip("polars").DataFrame({"a": [1.5]}).write_parquet(parquet)
    with pytest.raises(ValueError, match="parquet"):
        read(parquet.getvalue())


def test_a_merged_year_is_carried_down_and_a_merged_amount_is_not(book):
    sheet = book.create_sheet("years")
    for row in (["year", "kind", "won", "n"], [2023, "a", 1, 90], [None, "b", 2, None]):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    sheet.merge_cells("D2:D3")
    table = read(saved(book), sheet="years")
    assert table["year"].tolist() == [2023, 2023]
    assert np.isnan(table["n"][1])


@pytest.mark.parametrize("cell", ["CQ1048576", "A1048576", "BXX9000"])
def test_a_stray_cell_within_the_limits_is_refused_too(book, cell):
    book.active[cell] = 1
    with pytest.raises(ValueError, match="stray far cells"):
        read(saved(book))


def test_too_many_different_cells_are_foreseen(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DISTINCT_CELLS", 1500)
    monkeypatch.setattr(layout, "_ROWS_TO_FORESEE", 512)
    rows = "".join(f"{n},1\n" for n in range(600)) + "1,1\n" * 1000
    with pytest.raises(ValueError, match="1,500 different cells"):
        read("a,b\n" + rows)


def test_pounds_in_a_file_with_hardly_a_word():
    text = "age,salary\n" + "".join(f"{age},£{age}.50\n" for age in range(20, 50))
    table = read(text.encode("cp1252"))
    assert table["salary"][0] == 20.5
    assert table.notes[0].startswith("Read the text as")
