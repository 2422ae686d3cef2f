import pytest

from fitwidgets.tables import parse_counts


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
