"""Reads a column of text as numbers: decimal commas, thousands separators, currency and percent."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.tables.questions import Choice
from fitwidgets.tables.spelling import Spelling, UnreadableError, is_gap

# Ł, Ј and ฃ are what £ becomes in a file with too few words to show its encoding.
_UNIT = r"(?:[A-Z]{0,2}\$|[€£ŁЈฃ¥₹₩₽₺₪₫₴฿%]|USD|EUR|GBP|CHF)"
_SPACERS = " \u00a0\u202f\u2009'’"
_DRESSED = re.compile(
    rf"(\()?([-+]?)({_UNIT}?)\s?([-+]?)([\d.,][\d.,{_SPACERS}]*?(?:[eE][-+]?\d+)?)"
    rf"\s?({_UNIT}?)(-?)(?(1)\))"
)
_NOT_PLAIN = {mark: re.compile(rf"[^-+0-9eE{mark}\0]") for mark in ".,"}
_DIGITS = {
    mark: re.compile(
        # The optional pairs of digits are the Indian grouping: 12,34,567.
        rf"(?:[1-9]\d{{0,2}}(?:[{other}{_SPACERS}]\d\d)*(?:[{other}{_SPACERS}]\d{{3}})+|\d*)"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PLAIN = {m: str.maketrans(m, ".", other + _SPACERS) for m, other in (".,", ",.")}
_LIKE_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


def parse_numbers(cells: Sequence[str], spelling: Spelling, *, whole: bool = False) -> Floats:
    """Reads every cell with one decimal mark. With `whole`, they are counts: 1,234 is not 1.234."""
    if whole and (share := next((cell for cell in cells if "%" in cell), None)):
        raise UnreadableError(share, "which is not a count.")
    readings: dict[str, Floats] = {}
    failures: list[UnreadableError] = []
    marked = [cell for cell in cells if "," in cell or "." in cell]
    for mark in ".," if marked else ".":
        try:
            readings[mark] = _read(cells, mark)
        except UnreadableError as failure:
            failures.append(failure)
        else:
            if not all(map(_LIKE_THOUSANDS.fullmatch, marked)):
                return readings[mark]
    if not readings:
        raise max(failures, key=lambda failure: cells.index(failure.cell))
    if len(readings) == 1:
        return readings.popitem()[1]
    return readings[spelling.decimal or _settle(cells, marked, spelling, whole)]


def _settle(cells: Sequence[str], marked: list[str], spelling: Spelling, whole: bool) -> str:
    """The decimal mark of a column whose `marked` cells are all like 1,234 or all like 1.234."""
    used, unused = (",", ".") if "," in marked[0] else (".", ",")
    usual = "," if spelling.separator == ";" else "."
    telling = spelling.separator in (",", ";")
    confirmed = telling and spelling.evident_decimal == usual
    three_decimals = all(cell.endswith(".000") for cell in cells)
    if spelling.separator is None or (
        used != usual and (confirmed or (whole and not three_decimals))
    ):
        return unused
    mixed = len(marked) < len(cells)
    # No program writes 950 beside 1.200 unless it means twelve hundred.
    padded = mixed and any(cell.endswith("0") for cell in marked)
    plain = used == "." and spelling.evident_decimal != "," and (telling or not mixed)
    if used == usual and (confirmed or plain) and not (whole or padded):
        return used
    sizes = {mark: _read(marked[:1], mark)[0] for mark in (unused, used)}
    raise UnreadableError(
        marked[0],
        f"where {used!r} may mark decimals or thousands. Which number is it?",
        [Choice(f"{size:.12g}", {"decimal": mark}) for mark, size in sizes.items()],
    )


def is_number(cell: str) -> bool:
    return _DRESSED.fullmatch(cell.replace("−", "-")) is not None and any(map(str.isdigit, cell))


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The decimal mark of these cells, if they are numbers under exactly one."""
    cells = [cell for cell in cells if not is_gap(cell)]
    fitting = []
    for mark in ".,":
        with suppress(UnreadableError):
            _read(cells, mark)
            fitting.append(mark)
    return fitting[0] if len(fitting) == 1 else None


def _read(cells: Sequence[str], mark: str) -> Floats:
    if not _NOT_PLAIN[mark].search("\0".join(cells)):
        plain = cells if mark == "." else (cell.replace(",", ".") for cell in cells)
        with suppress(ValueError):
            return np.fromiter(map(float, plain), np.float64, len(cells))
    numbers = np.empty(len(cells))
    column_unit = ""
    for position, cell in enumerate(cells):
        numbers[position], unit = _read_one(cell, mark)
        if unit and column_unit and unit != column_unit:
            raise UnreadableError(cell, f"but other cells are in {column_unit}.")
        column_unit = column_unit or unit
    if column_unit == "%":
        for cell, number in zip(cells, numbers, strict=True):
            if abs(number) > 1 and "%" not in cell:
                raise UnreadableError(cell, "but other cells are in %.")
    return numbers


def _read_one(cell: str, mark: str) -> tuple[float, str]:
    if parts := _DRESSED.fullmatch(cell.replace("−", "-")):
        bracket, sign, before, inner_sign, digits, after, last_sign = parts.groups("")
        signs = bracket + sign + inner_sign + last_sign
        if len(signs) < 2 and _DIGITS[mark].fullmatch(digits):
            unit = before + after
            with suppress(ValueError):
                size = float(digits.translate(_TO_PLAIN[mark]) + "e-2" * (unit == "%"))
                return (size if signs in ("", "+") else -size), unit
        raise UnreadableError(cell, "which is not a number written like the others.")
    raise UnreadableError(cell, "which is not a number.")
