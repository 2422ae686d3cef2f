"""Reads a column of text as dates or durations, and never guesses between two readings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.tables.questions import Choice, yes_or_no
from fitwidgets.tables.spelling import Spelling, UnreadableError

MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_ISO = re.compile(r"\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?)?", re.ASCII)
# dateutil takes 12 and May for dates, so it is shown only cells of these shapes.
_DAY = re.compile(
    r"\d{4}[-/.] ?\d\d?[-/.] ?\d\d?\.?|\d{4}[-/]\d\d|\d\d?/\d{4}|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}\.?"
    r"|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    rf"|(?:[a-z]{{3,9}}\W+)?(?:\d\w*\W*(?:of )?)?(?:{MONTH})\W*\d[\w ,./-]*",
    re.IGNORECASE,
)
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CST": -6}
_ZONES |= {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_CLOCK = r"(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s?(?:([ap])\.?m\.?)?"
# Times are read here: dateutil turns GMT+1 round, and takes 14:00-15:30 for a time zone.
_TIME = re.compile(
    rf"(?:T|,? +(?:at )?){_CLOCK} ?({'|'.join(_ZONES)})?(?:([-+])(\d\d?):?(00|30|45)?)?"
    r"(?: \(.*\))?$",
    re.IGNORECASE,
)
_DURATION = re.compile(rf"(?:(\d+) days?,? )?{_CLOCK}([.,]\d+)?", re.IGNORECASE)


def parse_dates(cells: Sequence[str], spelling: Spelling) -> NDArray[Any]:
    """Reads every cell with one order of day and month. Times with an offset become UTC."""
    if all(map(_ISO.fullmatch, cells)):
        with suppress(ValueError):
            dates = np.array(cells, dtype="datetime64")
            if dates.dtype == "datetime64[ns]" and not "1678" < min(cells) <= max(cells) < "2262":
                return np.array(cells, dtype="datetime64[us]")  # Nanoseconds would wrap around.
            return dates.astype(np.promote_types(dates.dtype, "datetime64[D]"))
    texts, times = zip(*map(_split, cells), strict=True)
    # A million timestamps fall on few days, and reading a day is the slow part.
    cell_of = dict(zip(texts, cells, strict=True))
    if _year_comes_first(cell_of, spelling):
        texts = tuple(f"20{text}" for text in texts)
        cell_of = dict(zip(texts, cells, strict=True))
    readings = [{text: _day(text, first) for text in cell_of} for first in (True, False)]
    readings.sort(key=lambda days: [day is None for day in days.values()])
    days, others = readings
    for text, day in days.items():
        if day is None:
            raise UnreadableError(cell_of[text], "which is not a date written like the others.")
    if all(others.values()) and days != others:
        if spelling.dayfirst is None:
            raise UnreadableError(
                next(cell_of[text] for text in days if days[text] != others[text]),
                "where the day or the month may come first. Which does?",
                yes_or_no("dayfirst", "The day", "The month"),
            )
        days = days if spelling.dayfirst else others
    if short := {text: day for text, day in days.items() if day and not re.search(r"\d{4}", text)}:
        first = spelling.first_year or _first_year({d.year % 100: t for t, d in short.items()})
        days |= {t: d.replace(year=first + (d.year - first) % 100) for t, d in short.items()}
    places = {text: place for place, text in enumerate(days)}
    dates = np.array(list(days.values()), "datetime64[D]")[[places[text] for text in texts]]
    return dates + np.array(times, "timedelta64[us]") if any(times) else dates


def is_date(cell: str) -> bool:
    with suppress(UnreadableError):
        text = _split(cell)[0]
        return bool(_ISO.fullmatch(text) or _day(text, True) or _day(text, False))
    return False


def _day(text: str, dayfirst: bool) -> date | None:
    text = re.sub(r"(\d+)[年년] ?(\d+)[月월] ?(\d+)[日일]", r"\1-\2-\3", text)
    if len(text) > 60 or not _DAY.fullmatch(text):
        return None
    from dateutil import parser

    numbers = re.findall(r"\d+", text)
    numeric = len(numbers) == 3 and not re.search(MONTH, text, re.IGNORECASE)
    # Nobody writes the month first with dots, or the day second after a year.
    dayfirst = len(numbers[0]) < 4 and (dayfirst or "." in text)
    with suppress(ValueError, OverflowError):
        spelt = "/".join(numbers) if numeric else text
        day = parser.parse(spelt, default=datetime(4, 1, 1), dayfirst=dayfirst)
        # dateutil swaps a day and a month that do not fit, and fills in a missing year.
        month = int(numbers[dayfirst or len(numbers[0]) == 4]) if numeric else day.month
        if day.year > 4 and day.month == month and not (day.hour or day.minute):
            return date(day.year, day.month, day.day)
    return None


def _year_comes_first(cells: dict[str, str], spelling: Spelling) -> bool:
    """24/03/01, 24/03/02, 24/03/03 may be three days or three years."""
    if not all(re.fullmatch(r"\d\d\W\d\d\W\d\d", t) and _day(f"20{t}", False) for t in cells):
        return False
    if spelling.yearfirst is None and len({t[6:] for t in cells}) > 2 * len({t[:2] for t in cells}):
        raise UnreadableError(
            next(iter(cells.values())),
            "where the year may come first or last. Which is it?",
            yes_or_no("yearfirst", "First", "Last"),
        )
    return bool(spelling.yearfirst)


def _first_year(cells: dict[int, str]) -> int:
    """Where two-digit years start: they are past if that also keeps them closest together."""
    years, past = sorted(cells), date.today().year - 98
    start = max(years, key=lambda year: (year - years[years.index(year) - 1]) % 100)
    latest = (past - 1) % 100
    if years[-1] <= latest or (
        min(years, key=lambda y: (y - past) % 100) == start and years[-1] > 68
    ):
        return past
    firsts = dict.fromkeys([1900 + start, past, 2000])
    ranges = {}
    for first in firsts:
        full = [first + (year - first) % 100 for year in years]
        ranges[f"From {min(full)} to {max(full)}"] = {"first_year": first}
    raise UnreadableError(
        cells[years[-1]],
        "whose year has two digits. Which years does the column cover?",
        [Choice(*each) for each in ranges.items()],
    )


def _split(cell: str) -> tuple[str, int]:
    """The text of the day, and the microseconds from its midnight in UTC."""
    time = _TIME.search(cell, max(len(cell) - 90, 0))
    if not time:
        return cell, 0
    hours, minutes, seconds, half, zone, sign, zone_hours, zone_minutes = time.groups("")
    offset = int(zone_hours or 0) * 60 + int(zone_minutes or 0)
    clock = _minutes(hours, minutes, half)
    is_range = sign == "-" and offset > clock and not (seconds or zone or time[0][0] == "T")
    if int(hours) > (12 if half else 23) or offset > 14 * 60 or is_range:
        raise UnreadableError(cell, "which is not one moment.")
    clock -= (-offset if sign == "-" else offset) + 60 * _ZONES.get(zone.upper(), 0)
    microseconds = round(float(seconds.replace(",", ".") or 0) * 1e6)
    return cell[: time.start()], clock * 60_000_000 + microseconds


def _minutes(hours: str, minutes: str, half: str) -> int:
    return (int(hours) % 12 + 12 * (half in "pP") if half else int(hours)) * 60 + int(minutes)


def is_duration(cell: str) -> bool:
    return _DURATION.fullmatch(cell) is not None


def parse_durations(cells: Sequence[str], _: Spelling) -> NDArray[np.float64]:
    """In days, like a frame's. 24:10 is hours and minutes, but not beside 1:02:03 or 24:10.5."""
    parts = []
    for cell in cells:
        if not (match := _DURATION.fullmatch(cell)):
            raise UnreadableError(cell, "which is not a duration written like the others.")
        parts.append(match.groups(""))
    stopwatch = any((part[3] or part[5]) and not part[4] for part in parts)
    totals = []
    for days, first, second, third, half, fraction in parts:
        whole = _minutes(first, second, half) * (1 if stopwatch and not third else 60)
        totals.append(
            int(days or 0) * 86_400 + whole + float((third + fraction).replace(",", ".") or 0)
        )
    return np.array(totals, np.float64) / np.float64(86_400)


def compact_dates(numbers: NDArray[Any], spelling: Spelling) -> NDArray[Any] | None:
    """Whole numbers such as 20231201, 202312 or 31122023 as dates, if every one is a date."""
    year = r"((?:19|20)\d\d)"
    forms = {
        year + r"(\d\d)(\d\d)": r"\1-\2-\3",
        year + r"(0[1-9]|1[0-2])": r"\1-\2",
        year + r"(\d\d)(\d\d)(\d\d)(\d\d)": r"\1-\2-\3 \4:\5",
        year + r"(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)": r"\1-\2-\3 \4:\5:\6",
        r"([12]\d)(\d\d)(\d\d)": r"20\1-\2-\3",
        r"(\d\d?)(\d\d)" + year: r"\1/\2/\3",
    }
    sample = [f"{number:.15g}" for number in numbers[:200].tolist() if number == number]
    for pattern, form in forms.items():
        if sample and all(re.fullmatch(pattern, text) for text in sample):
            known = ~np.isnan(numbers)
            distinct, codes = np.unique(numbers[known], return_inverse=True)
            cells = [re.sub(f"^{pattern}$", form, f"{number:.15g}") for number in distinct]
            # Round amounts, such as 1,012,000, can spell a date by chance.
            if (
                len(cells) > (4 if len(sample[0]) < 8 else 2)
                and (len(sample[0]) > 8 or (distinct % 1000).any())
                and all(map(is_date, cells[:200]))
            ):
                try:
                    dates = parse_dates(cells, spelling)
                except UnreadableError as failure:
                    if failure.choices:
                        raise
                    continue
                filled = np.full(len(numbers), None, dates.dtype)
                filled[known] = dates[codes]
                return filled
    return None
