import pytest

import fitwidgets as fw
from tests.tables.engines import read


def groups(labels, **options):
    table = read("by,won\n" + "".join(f"{label},1\n" for label in labels.split()), **options)
    return {
        name: users for name, (_, users) in fw.Funnel.from_table(table, "by", "won").groups.items()
    }


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("MOBILE Mobile mobile Mobile Desktop", {"Mobile": 4, "Desktop": 1}),
        ("iOS ios iOS Köln KÖLN", {"iOS": 3, "Köln": 2}),
        ("Y y Y No NO", {"Y": 3, "No": 2}),
        ("aB3x Ab3X abcd ABCD", {"aB3x": 1, "Ab3X": 1, "abcd": 1, "ABCD": 1}),
    ],
)
def test_a_word_is_one_group_however_it_was_typed(labels, expected):
    assert groups(labels) == expected


def test_short_codes_are_not_guessed():
    with pytest.raises(ValueError, match=r"'by' holds both 'MW' and 'mw'.*match_case"):
        groups("MW mw MW")
    assert groups("MW mw MW", match_case=True) == {"MW": 2, "mw": 1}
    assert groups("MW mw MW", match_case=False) == {"MW": 3}
    assert fw.Regression.from_table(read("by,x,y\nMW,1,1\nmw,2,3"), "x", "y").spectrum.r2 == 1


@pytest.mark.parametrize(
    "names", [("Mobile", "MOBILE"), ("true", "TRUE"), ("'a", "'A"), ("=a", "=A", "b")]
)
def test_groups_that_differ_only_in_case_are_saved_whole(names):
    funnel = fw.Funnel({name: (index, 5) for index, name in enumerate(names)})
    assert (
        fw.Funnel.from_table(read(funnel.to_csv()), "group", "converted", users="users") == funnel
    )
