import pytest

from fitwidgets.tables import parse_count, parse_counts, parse_number, parse_row, read_paste
from tests.tables.engines import asked


@pytest.mark.parametrize(
    "text",
    [
        "Desktop\t150\t1500\nMobile\t50\t500",
        "Desktop\t150\t1,500\r\nMobile\t50\t500\r\n",
        "Desktop\t150\t1.500\nMobile\t50\t500",
        "Desktop\t150\t1\u00a0500\n\t\t\nMobile\t50\t500",
        "Desktop;150;1.500\nMobile;50;500",
        "Desktop;150;1,500\nMobile;50;500",
        'Desktop,150,"1,500"\nMobile,50,500',
        "Desktop, 150, 1,500\nMobile, 50, 500",
        "Desktop,150.0,1500.0\nMobile,50.0,500.0",
        "\tDesktop\t150\t1500\t\n\tMobile\t50\t500\t",
        "device,converted,users\nDesktop,150,1500\nMobile,50,500",
        "Device\tUsers\tConverted\nDesktop\t1500\t150\nMobile\t500\t50",
        "\tVisitors\tGoals\nDesktop\t1500\t150\nMobile\t500\t50",
        "user type;total users;converted users\nDesktop;1500;150\nMobile;500;50",
        "device\tusers\tconverted\tconversion rate\nDesktop\t1500\t150\t0.1\nMobile\t500\t50\t0.1",
        "Desktop\t150\t1500\t10%\nMobile\t50\t500\t10%",
        "device,converted,not converted\nDesktop,150,1350\nMobile,50,450",
        "device,no,yes\nDesktop,1350,150\nMobile,450,50",
        "converted,users,device\n150,1500,Desktop\n50,500,Mobile",
        "Shop\nMarch\ndevice\tconverted\tusers\nDesktop\t150\t1500\nMobile\t50\t500\nTotal\t200\t2000",
    ],
)
def test_pasted_cells(text):
    assert list(parse_counts(text).items()) == [("Desktop", (150, 1500)), ("Mobile", (50, 500))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\t2\n3\t4", {"Group 1": (1, 2), "Group 2": (3, 4)}),
        ("150,500", {"Group 1": (150, 500)}),
        ("users,converted\n2,1", {"Group 1": (1, 2)}),
        ("01\t1\t2\n1\t3\t4", {"01": (1, 2), "1": (3, 4)}),
        ("orders,users,converted\n1,9,2\n2,9,3", {"1": (2, 9), "2": (3, 9)}),
        ("Paris, TX\t1\t2", {"Paris, TX": (1, 2)}),
        ("A\tMen\t1\t2\nA\tWomen\t3\t4", {"A / Men": (1, 2), "A / Women": (3, 4)}),
        ("A\t2023\t1\t2\nA\t2024\t3\t4", None),
        ("Shell,1,9\nTotal,2,9", {"Shell": (1, 9), "Total": (2, 9)}),
    ],
)
def test_names(text, expected):
    if expected is None:
        with pytest.raises(ValueError, match="which pasted columns"):
            parse_counts(text)
    else:
        assert parse_counts(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "two columns"),
        ("hello", "two columns"),
        ("group,converted,users", "no counts"),
        ("a,1\nb,2", "which pasted columns"),
        ("a,1,2\nb,3", "fewer cells"),
        ("a,150,1,500\nb,50,500", "quotes"),
        ("a,1,200,5,000", "which pasted columns"),
        ("g,converted,users\na,5,2", "group 'a' has 5"),
        ("a,-1,2", "group 'a' has -1"),
        ("a\t1.5\t2", "group 'a' has 1.5"),
        ("a\t1\t2\nb\tx\t3", "row 2, holds 'x'"),
        ("a\t1\t2\nb\t\t3", "no count for group 'b'"),
        ("a\tconverted\tusers\nb\t1\t3\nb\t1\t3", "named 'b'"),
        ("a\t10%\t200", "which pasted columns"),
        ("a\t1\t200\nb\t100%\t200", "row 2, holds '100%'"),
        pytest.param("1," * 3_000_000, "at most", id="too long"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        parse_counts(text)


@pytest.mark.parametrize(
    "titles",
    [
        "Unique visitors,Conversions",
        "No. of users,Sign-ups",
        "# Visitors,Goals",
        "Number of participants,Recovered",
        "n,k",
        "Besucher,Käufe",
        "Total,No-shows",
    ],
)
def test_a_title_that_means_everybody(titles):
    assert parse_counts(f"Device,{titles}\nDesktop,500,150") == {"Desktop": (150, 500)}


@pytest.mark.parametrize(
    "titles",
    [
        "survived,died",
        "Bought,Left",
        "a,b",
        "Buyers,Other users",
        "Signed up,Bounced visitors",
        "New users,Returning users",
        "Купили,Ушли",
        "Converted,Remaining",
    ],
)
def test_titles_that_may_not_mean_everybody_are_asked_about(titles):
    text = f"Device,{titles}\nDesktop,150,350\nMobile,50,450"
    choices = asked(lambda: parse_counts(text)).choices
    found = [parse_counts(text, **options)["Desktop"] for _, options in choices]
    assert sorted(found) == [(150, 350), (150, 500), (350, 500)]
    assert all(
        c.label.startswith("{} of {}".format(*f)) for c, f in zip(choices, found, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "Laite,Kävijät,Ostot,%\nDesktop,500,150,30\nMobile,500,50,10",
        "Laite,Ostot,Muut,Osuus\nDesktop,150,350,0.3\nMobile,50,450,0.1",
        "device,converted,left,everyone\nDesktop,150,350,500\nMobile,50,450,500",
        "Row Labels\t0\t1\tGrand Total\nDesktop\t350\t150\t500\nMobile\t450\t50\t500",
        "\tFALSE\tTRUE\nDesktop\t350\t150\nMobile\t450\t50",
        "device,Purchases,No purchase\nDesktop,150,350\nMobile,50,450",
        "device\tusers\tnot converted\nDesktop\t500\t350\nMobile\t500\t450",
    ],
)
def test_a_rate_a_sum_or_plain_titles_settle_the_columns(text):
    assert parse_counts(text) == {"Desktop": (150, 500), "Mobile": (50, 500)}


@pytest.mark.parametrize(
    "text", ["Desktop\t500\t150\nMobile\t500\t50", "150\t500\n50\t500\n200\t1000"]
)
def test_bare_numbers_that_leave_a_doubt(text):
    assert list(read_paste(text).groups.values()) == [(150, 500), (50, 500)]
    asked(lambda: parse_counts(text))


def test_a_paste_says_how_it_was_read_and_takes_corrections():
    text = "Shop\nDevice\tBought\tLeft\nDesktop\t150\t350\n\nMobile\t50\t450\nBoth\t200\t800"
    paste = read_paste(text)
    assert (paste.titles, paste.unsure) == (("Device", "Bought", "Left"), True)
    assert [(row.number, row.reason) for row in paste.rows if not row.used] == [
        (1, "a title"),
        (2, "the header"),
        (6, "the total"),
    ]
    roles = ["name", "converted", "not converted"]
    fixed = read_paste(text, roles=roles, rows={6: True, 3: False})
    assert (fixed.groups, fixed.unsure) == ({"Mobile": (50, 500), "Both": (200, 1000)}, False)
    wrong = read_paste(text, roles=["name", "users", "converted"])
    assert not wrong.groups and "cannot exceed" in wrong.problem


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("900\t4000", (None, (900, 4000))),
        ("Tablet\t16\t40\r\n", ("Tablet", (16, 40))),
        ("2024\t16\t1,040", ("2024", (16, 1040))),
        ("4,000", (None, (4000,))),
        ("Smart TV", ("Smart TV", ())),
        ("a\t1\t2\nb\t3\t4", None),
    ],
)
def test_cells_for_one_row(text, expected):
    assert parse_row(text) == expected


def test_typed_numbers():
    assert list(map(parse_number, ["0,5", " .5", "−1,25", "1e-3", "0,125"])) == [
        0.5,
        0.5,
        -1.25,
        0.001,
        0.125,
    ]
    assert list(map(parse_count, ["1,000", "1.000", "1 000", "7"])) == [1000, 1000, 1000, 7]
    choices = asked(lambda: parse_number("1,000")).choices
    assert [parse_number("1,000", **options) for _, options in choices] == [1000, 1]
    for text in ("", "abc", "1e999", "nan", "1,2,3"):
        with pytest.raises(ValueError, match="not a number"):
            parse_number(text)
    for text in ("1,5", "-1", "5%"):
        with pytest.raises(ValueError, match="count"):
            parse_count(text)
