"""Reads what is typed or pasted into one box or one row."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from fitwidgets.core.limits import MAX_USERS
from fitwidgets.tables.cleaning import tidied
from fitwidgets.tables.numerals import is_number, parse_numbers
from fitwidgets.tables.questions import AmbiguousError
from fitwidgets.tables.read.escaping import unescape
from fitwidgets.tables.read.pasting import split_paste
from fitwidgets.tables.spelling import Spelling, UnreadableError


def parse_number(text: str, *, decimal: str | None = None) -> float:
    """One typed number. `1,000` could be two, so it raises an `AmbiguousError`.

    >>> parse_number("0,5"), parse_number("1.250"), parse_number("1 000,5"), parse_number("5%")
    (0.5, 1.25, 1000.5, 0.05)
    """
    return _one(text, Spelling(decimal=decimal), whole=False)


def parse_count(text: str) -> int:
    """One typed count.

    >>> parse_count("1,000"), parse_count("1.000"), parse_count("12.0")
    (1000, 1000, 12)
    """
    number = _one(text, Spelling(None), whole=True)
    if number % 1 or not 0 <= number <= MAX_USERS:
        raise ValueError(
            f"A count is a whole number from 0 to {MAX_USERS:,}, not {text.strip()[:60]}."
        )
    return int(number)


def _one(text: str, spelling: Spelling, whole: bool) -> float:
    try:
        number = float(parse_numbers([tidied(text[:400])], spelling, whole=whole)[0])
    except UnreadableError as failure:
        if failure.choices:
            question = f"Which number is {failure.cell}?"
            raise AmbiguousError(question, failure.choices, for_reader=False) from None
        number = math.nan
    if not math.isfinite(number) or len(text) > 400:
        raise ValueError(f"{text.strip()[:60]!r} is not a {'count' if whole else 'number'}.")
    return number


class RowCells(NamedTuple):
    """A name, if there was one, and one or two counts in the order they came."""

    name: str | None
    counts: tuple[int, ...]


def parse_row(text: str) -> RowCells | None:
    r"""A few cells meant for one row, or None for a whole table.

    >>> parse_row("900\t4,000"), parse_row("Tablet\t16\t40\n"), parse_row("a\t1\t2\nb\t3\t4")
    (RowCells(name=None, counts=(900, 4000)), RowCells(name='Tablet', counts=(16, 40)), None)
    """
    if re.fullmatch(r"\s*\d{1,3}(?:,\d{3})+\s*", text):
        return RowCells(None, (parse_count(text),))
    rows = [[cell for cell in row if cell.strip()] for row in split_paste(text)[0]]
    rows = list(filter(None, rows))
    if len(rows) != 1 or len(cells := rows[0]) > 3:
        return None
    named = len(cells) == 3 or not is_number(cells[0].strip())
    return RowCells(unescape(cells[0]) if named else None, tuple(map(parse_count, cells[named:])))
