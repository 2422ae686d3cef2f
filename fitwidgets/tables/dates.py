"""Reads a column of text as dates, and never guesses whether the day or the month comes first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.tables.spelling import AmbiguousError, Spelling, UnreadableError

MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_ISO = re.compile(r"\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?)?", re.ASCII)
_TIME = re.compile(
    r"(?:T|,? +(?:at )?)(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s?([ap]m)?"
    r" ?(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_WEEKDAY_OR_ORDINAL = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b")
_NAMED_FORMATS = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%b %Y", "%Y %b")
_YEAR_FIRST_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%m/%Y")
_FORMATS_BY_DAYFIRST = {
    True: ("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d.%m.%Y", "%d.%m.%y"),
    # Nobody writes the month first with dots.
    False: ("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"),
}


def parse_dates(cells: Sequence[str], spelling: Spelling) -> NDArray[Any]:
    """Reads every cell with one order of day and month. Times with an offset become UTC."""
    if all(map(_ISO.fullmatch, cells)):
        with suppress(ValueError):
            dates = np.array(cells, dtype="datetime64")
            if dates.dtype == "datetime64[ns]" and not "1678" < min(cells) <= max(cells) < "2262":
                return np.array(cells, dtype="datetime64[us]")  # Nanoseconds would wrap around.
            return dates.astype(np.promote_types(dates.dtype, "datetime64[D]"))
    readings, failures = [], []
    for dayfirst in (True, False) if spelling.dayfirst is None else (spelling.dayfirst,):
        try:
            readings.append(_read(cells, dayfirst))
        except UnreadableError as failure:
            failures.append(failure)
    if not readings:
        raise max(failures, key=lambda failure: cells.index(failure.cell))
    differs = readings[0] != readings[-1]
    if differs.any():
        raise AmbiguousError(
            cells[differs.argmax()],
            "where the day or the month may come first. "
            "Pass dayfirst=True or dayfirst=False to read_table.",
        )
    return readings[0]


def is_date(cell: str) -> bool:
    for dayfirst in (True, False):
        with suppress(UnreadableError):
            return bool(len(_read([cell], dayfirst)))
    return False


def _read(cells: Sequence[str], dayfirst: bool) -> NDArray[Any]:
    # A million timestamps fall on few days, and reading a day is the slow part.
    day_of = cache(lambda text: _day(text, dayfirst))
    microseconds = np.empty(len(cells), np.int64)
    for position, cell in enumerate(cells):
        time = _TIME.search(cell, max(len(cell) - 40, 0))
        try:
            day = day_of(cell[: time.start()] if time else cell)
            microseconds[position] = day + (_since_midnight(time) if time else 0)
        except ValueError:
            raise UnreadableError(cell, "which is not a date written like the others.") from None
    moments = microseconds.view("datetime64[us]")
    days = moments.astype("datetime64[D]")
    return days if (days == moments).all() else moments


def _day(text: str, dayfirst: bool) -> int:
    text = _WEEKDAY_OR_ORDINAL.sub("", text[:60].lower()).strip(", ")
    formats = _YEAR_FIRST_FORMATS + _FORMATS_BY_DAYFIRST[dayfirst]
    if re.search(MONTH, text):
        words = re.findall(r"\d+|[^\W\d]+", re.sub(MONTH, lambda month: month[0][:3], text))
        text, formats = " ".join(words), _NAMED_FORMATS
    # The pattern keeps out version numbers such as 1.2.10.
    if re.search(r"\d\d", text) and not re.fullmatch(r"(\d\.\d\d?|\d\d\.\d)\.\d\d", text):
        for form in formats:
            with suppress(ValueError):
                return int(np.datetime64(datetime.strptime(text, form), "us").astype(np.int64))
    raise ValueError(text)


def _since_midnight(time: re.Match[str]) -> int:
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = time.groups("0")
    hour = int(hours)
    if hour > (23 if half == "0" else 12):
        raise ValueError(hours)
    if half != "0":
        hour = hour % 12 + 12 * (half.lower() == "pm")
    offset = (int(zone_hours) * 60 + int(zone_minutes)) * (-1 if sign == "-" else 1)
    whole_minutes = hour * 60 + int(minutes) - offset
    return whole_minutes * 60_000_000 + round(float(seconds.replace(",", ".")) * 1e6)
