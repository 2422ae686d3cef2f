"""One column in memory, which can be read as labels, as numbers or as dates."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress, count
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fitwidgets.tables.dates import is_date, parse_dates
from fitwidgets.tables.numerals import is_number, parse_numbers
from fitwidgets.tables.spelling import NO_MEASURE, AmbiguousError, Spelling, UnreadableError

Kind = Literal["number", "date", "text"]
Codes = NDArray[np.integer[Any]]
_CODE = re.compile(r"\x00(?:0\d|-?\d{16,}\x00)")


class Coder:
    """Numbers each distinct value in order of appearance."""

    def __init__(self) -> None:
        self.seen: defaultdict[Any, int] = defaultdict(count().__next__)

    def __call__(self, values: Sequence[Hashable]) -> Codes:
        return np.fromiter(map(self.seen.__getitem__, values), np.int32, len(values))


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `levels[codes[i]]`, or `levels[i]` if there are no codes.

    Text stays as it was written, in an array of distinct strings with None for missing, so each
    spelling is interpreted once. `row_numbers` are the rows' places in their file.
    """

    name: str
    levels: NDArray[Any]
    codes: Codes | None = None
    spelling: Spelling = field(default_factory=Spelling)
    row_numbers: Codes | None = None
    case_in_doubt: tuple[str, str] | None = None
    """Two labels that may or may not be one."""

    @classmethod
    def of_text(cls, name: str, texts: Sequence[str | None], codes: Codes) -> Column:
        """From texts that may repeat."""
        coder = Coder()
        merged = coder(texts)
        levels = np.fromiter(coder.seen, object, len(coder.seen))
        return cls(name, levels, codes if len(levels) == len(texts) else merged[codes])

    def __len__(self) -> int:
        return len(self.levels if self.codes is None else self.codes)

    @property
    def is_text(self) -> bool:
        return self.levels.dtype.kind == "O"

    def by_row(self, per_level: NDArray[Any]) -> NDArray[Any]:
        return per_level if self.codes is None else per_level[self.codes]

    def cell(self, position: int) -> Any:
        return self.levels[position if self.codes is None else self.codes[position]]

    def take(self, rows: NDArray[Any] | slice) -> Column:
        """Some rows, without the levels that only other rows have."""
        numbers = None if self.row_numbers is None else self.row_numbers[rows]
        if self.codes is None:
            return replace(self, levels=self.levels[rows], row_numbers=numbers)
        codes = self.codes[rows]
        used = np.zeros(len(self.levels), bool)
        used[codes] = True
        if not used.all():
            codes = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        return replace(self, levels=self.levels[used], codes=codes, row_numbers=numbers)

    def coded(self) -> tuple[NDArray[Any], Codes]:
        """Distinct levels, some perhaps unused, and each row's code."""
        if self.is_text and self.codes is not None:
            return self.levels, self.codes
        levels, codes = factorize(self.levels)
        return levels, self.by_row(codes)

    @cached_property
    def kind(self) -> Kind:
        if not self.is_text:
            return "date" if self.levels.dtype.kind == "M" else "number"
        if isinstance(self._reading, UnreadableError):
            if not isinstance(self._reading, AmbiguousError):
                return "text"
            return "date" if is_date(self._reading.cell) else "number"
        if self._reading.dtype.kind == "M":
            return "date"
        # Postcodes and long IDs are labels, though a regression may still ask for their numbers.
        cells = self._cells[1]
        return "number" if cells and not _CODE.search("\0".join(["", *cells, ""])) else "text"

    @property
    def ambiguous(self) -> bool:
        """Whether the text spells numbers or dates that can be read two ways."""
        return self.is_text and isinstance(self._reading, AmbiguousError)

    def measures(self) -> NDArray[Any]:
        """Each row as a number or a date, with NaN or NaT where missing."""
        if not self.is_text:
            return self.by_row(self.levels)
        if isinstance(self._reading, UnreadableError):
            raise self._error(self._reading)
        return self.by_row(self._reading)

    def counts(self) -> NDArray[np.float64]:
        """Each row as a count, with NaN where missing."""
        if self.is_text:
            try:
                numbers = self.by_row(self._parse(partial(parse_numbers, whole=True)))
            except UnreadableError as failure:
                raise self._error(failure) from None
        elif self.kind == "date":
            raise ValueError(f"Column {self.name!r} must hold counts, but it holds dates.")
        else:
            numbers = self.measures()
        return numbers.astype(np.float64, copy=False)

    def values(self) -> NDArray[Any]:
        """Each row as what it most likely is: a whole number, a float, a date or text."""
        if not self.is_text or self.kind == "text" or self.ambiguous:
            return self.by_row(self.levels)
        measures = self.measures()
        whole = self.kind == "number" and all(c.lstrip("-").isdecimal() for c in self._cells[1])
        return measures.astype(np.int64) if whole and not np.isnan(measures).any() else measures

    def place(self, position: int) -> str:
        """Where a row is, for a message."""
        if self.row_numbers is None:
            return f"position {position}"
        return f"row {self.row_numbers[position]}"

    @cached_property
    def _cells(self) -> tuple[NDArray[np.bool_], list[str]]:
        """Which levels are not missing, and their text."""
        texts = [text.strip() if text else "" for text in self.levels]
        present = [text.lower() not in NO_MEASURE for text in texts]
        return np.array(present, bool), list(compress(texts, present))

    def _parse(self, parser: Callable[[list[str], Spelling], NDArray[Any]]) -> NDArray[Any]:
        present, cells = self._cells
        parsed = parser(cells, self.spelling)
        reading = np.full(len(present), None, parsed.dtype)
        reading[present] = parsed
        return reading

    @cached_property
    def _reading(self) -> NDArray[Any] | UnreadableError:
        texts = (text.strip() for text in self.levels if text)
        first = next((text for text in texts if text.lower() not in NO_MEASURE), "0")
        try:
            if is_date(first):
                return self._parse(parse_dates)
            if not is_number(first):
                raise UnreadableError(first, "which is not a number or a date.")
            return self._parse(parse_numbers)
        except UnreadableError as failure:
            return failure.with_traceback(None)

    def _error(self, failure: UnreadableError) -> ValueError:
        culprits = np.array([(text or "").strip() == failure.cell for text in self.levels])
        place = self.place(int(self.by_row(culprits).argmax()))
        return ValueError(f"Column {self.name!r}, {place}, holds {failure}")


def factorize(values: NDArray[Any]) -> tuple[NDArray[Any], Codes]:
    """Ascending levels, some perhaps unused, and each value's code."""
    if values.dtype.kind == "b":
        return np.array([False, True]), values.view(np.uint8)
    if values.dtype.kind in "iu" and len(values):
        low, high = int(values.min()), int(values.max())
        # Whole numbers in a narrow range are their own codes, with no sorting or hashing.
        if high - low <= 2 * len(values) and high < 2**63 - 1:
            codes = values if low == 0 else np.subtract(values, low, dtype=np.int64)
            return np.arange(low, high + 1, dtype=np.int64), codes
    if values.dtype.kind == "f":
        values = values + values.dtype.type(0)  # −0 becomes 0
    return np.unique(values, return_inverse=True)
