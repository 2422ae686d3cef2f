"""What each column of a table can be used for, for lists that choose among them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitwidgets.tables.column import Column, Kind
from fitwidgets.tables.count.outcomes import is_yes_or_no
from fitwidgets.tables.count.tally import MOST_UNBINNED_VALUES
from fitwidgets.tables.frames.sources import InEngine, data_rows, open_source

ROW_NUMBER_NAME = re.compile(r"(?i:index|row(?:names?)?|unnamed: 0|column 1|\.\.\.1|#|)")
ID_NAME = re.compile(rf"{ROW_NUMBER_NAME.pattern}|(?i:(?:.*[\W_]|user)?id)|.*[a-z]I[dD]")
_SAMPLE_ROWS = 10_000


@dataclass(frozen=True)
class ColumnUses:
    """`why_not` has a sentence for each of "x", "y", "by" and "outcome" that it cannot be."""

    kind: Kind
    why_not: Mapping[str, str]


@dataclass(frozen=True)
class ColumnList:
    """Each column's uses by name, and a first choice for each use, or None if there is none."""

    columns: Mapping[str, ColumnUses]
    x: str | None
    y: str | None
    by: str | None
    outcome: str | None
    notes: tuple[str, ...]

    def usable_as(self, use: str) -> list[str]:
        return [name for name, uses in self.columns.items() if use not in uses.why_not]


def list_columns(
    table: Any, *, x: str | None = None, y: str | None = None, outcome: str | None = None
) -> ColumnList:
    """Judges a lazy frame by its first rows. Any of `x`, `y` and `outcome` that is given stays.

    >>> found = list_columns({"id": [1, 2], "age": [31, 45], "pay": [9, 8], "c": ["a", "b"]})
    >>> found.x, found.y, found.columns["c"].why_not["x"]
    ('age', 'pay', "Column 'c', position 0, holds 'a', which is not a number or a date.")
    """
    source = open_source(table)
    x, y, outcome = (None if name is None else source.find(name) for name in (x, y, outcome))
    if isinstance(source, InEngine):
        source = open_source(source.frame.head(_SAMPLE_ROWS).collect())
    rows = data_rows(source, source.names)
    uses, sizes, numbering, binary = {}, {}, [], []
    for place, column in enumerate(map(rows.column, rows.names)):
        sizes[column.name] = len(np.unique(column.coded()[1][~column.blanks()]))
        uses[column.name] = ColumnUses(column.kind, _why_not(column, sizes[column.name]))
        numbering += [column.name] * _numbers_the_rows(column, sizes[column.name], place)
        binary += [column.name] * is_yes_or_no(column)

    def first(use: str, *taken: str | None) -> str | None:
        def drawbacks(name: str) -> tuple[bool, ...]:
            few = uses[name].kind == "text" and sizes[name] <= MOST_UNBINNED_VALUES
            unlike = {"by": not few, "outcome": name not in binary}.get(
                use, uses[name].kind == "text"
            )
            return name in numbering, sizes[name] < 2, unlike, use == "outcome" and sizes[name] > 2

        names = [name for name in uses if use not in uses[name].why_not and name not in taken]
        # An outcome is usually the last column.
        return min(names[:: -1 if use == "outcome" else 1], key=drawbacks, default=None)

    if x is None and y is None:
        x, y = first("x"), first("y", first("x"))
        if x and y in numbering and "y" not in uses[x].why_not:  # 1, 2, 3 and one other column
            x, y = y, x
    x, y = x or first("x", y), y or first("y", x)
    outcome = outcome or first("outcome")
    passed = [f"Passed over {n!r}, which numbers the rows." for n in numbering if n not in (x, y)]
    return ColumnList(uses, x, y, first("by", outcome), outcome, (*rows.notes, *passed))


def _why_not(column: Column, size: int) -> dict[str, str]:
    if not size:
        return dict.fromkeys(("x", "y", "by", "outcome"), f"Column {column.name!r} is empty.")
    reasons = {}
    try:
        column.measures()
    except ValueError as error:
        if not column.ambiguous:  # Choosing an ambiguous column asks its question.
            reasons = dict.fromkeys("xy", str(error.args[0]))
    if column.kind == "date":
        reasons["y"] = f"Column {column.name!r} holds dates, which can only be x."
    if size > MOST_UNBINNED_VALUES:
        reasons["outcome"] = (
            f"Column {column.name!r} has {size:,} different values, not a yes and a no."
        )
    return reasons


def _numbers_the_rows(column: Column, size: int, place: int) -> bool:
    if size < max(len(column), 2) or column.kind == "date":
        return False
    numbers = column.any_numbers()
    counts_up = place == 0 and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    # 1, 2, 3 under a name such as x or week is data.
    unnamed = (
        re.fullmatch(r"(?i)X|n[or]\.?|obs|V1|\W*\d*|unnamed.*", column.name) and column.name != "x"
    )
    return bool(ID_NAME.fullmatch(column.name) or (counts_up and unnamed))
