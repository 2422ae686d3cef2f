"""One column in memory, which can be read as labels, as numbers or as dates."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress, count, islice
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fitwidgets.tables import dates, labels
from fitwidgets.tables.numerals import is_number, parse_numbers
from fitwidgets.tables.questions import AmbiguousError, Choice, yes_or_no
from fitwidgets.tables.spelling import NO_WORDS, YES_WORDS, Spelling, UnreadableError, is_gap

Kind = Literal["number", "date", "text"]
Codes = NDArray[np.integer[Any]]
_CODE = re.compile(r"\x00(?:0\d|-?\d{16,}\x00)")
_SWITCH = {*YES_WORDS, *NO_WORDS}
_Parser = Callable[[list[str], Spelling], NDArray[Any]]
_PARSERS: dict[Callable[[str], bool], _Parser] = {
    dates.is_date: dates.parse_dates,
    dates.is_duration: dates.parse_durations,
    is_number: parse_numbers,
}


def is_value(cell: str) -> bool:
    return any(fits(cell.strip()) for fits in _PARSERS)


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
    case_in_doubt: tuple[tuple[str, ...], ...] = ()
    """Sets of labels that may or may not be one."""

    @classmethod
    def of_text(cls, name: str, texts: Sequence[str | None], codes: Codes) -> Column:
        """From texts that may repeat."""
        coder = Coder()
        merged = coder(texts)
        levels = np.fromiter(coder.seen, object, len(coder.seen))
        return cls(name, levels, codes if len(levels) == len(texts) else merged[codes])

    def relabelled(self, texts: Sequence[str | None]) -> Column:
        """With these in place of its levels."""
        assert self.codes is not None
        merged = Column.of_text(self.name, texts, self.codes)
        return replace(self, levels=merged.levels, codes=merged.codes)

    def __len__(self) -> int:
        return len(self.levels if self.codes is None else self.codes)

    @property
    def is_text(self) -> bool:
        return self.levels.dtype.kind == "O"

    def by_row(self, per_level: NDArray[Any]) -> NDArray[Any]:
        return per_level if self.codes is None else per_level[self.codes]

    def text(self, position: int) -> str:
        level = position if self.codes is None else int(self.codes[position])
        return labels.labels(self.levels[level : level + 1])[0] or ""

    def blanks(self) -> NDArray[np.bool_]:
        levels = self.levels
        return self.by_row(np.equal(levels, None) if self.is_text else levels != levels)  # type: ignore[call-overload]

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
        cells = self._cells[1] if self._parser else []
        if not cells or self._parser is _parse_yes_or_no:
            return "text"
        if isinstance(self._reading, UnreadableError) and (
            not self._reading.choices or (self.strays and len(cells) < 10)
        ):
            return "text"
        if self._parser is dates.parse_dates:
            return "date"
        # Postcodes and long IDs are labels, though a regression may still ask for their numbers.
        is_code = self._parser is parse_numbers and _CODE.search("\0".join(["", *cells, ""]))
        return "text" if is_code and not re.search("[.,]", "".join(cells)) else "number"

    @property
    def holds_durations(self) -> bool:
        return self.is_text and self._parser is dates.parse_durations

    @property
    def ambiguous(self) -> bool:
        """Whether the text spells numbers or dates that can be read two ways."""
        return self.is_text and self.kind != "text" and isinstance(self._reading, UnreadableError)

    @cached_property
    def strays(self) -> tuple[str, ...]:
        """The few words in a column of numbers or dates, which may stand for gaps."""
        failed = self.is_text and self._parser and isinstance(self._reading, UnreadableError)
        cells = self._cells[1] if failed else []
        return _few_words(cells)

    def without_strays(self) -> Column:
        missing = (*self.spelling.missing, *self.strays)
        return (
            replace(self, spelling=replace(self.spelling, missing=missing)) if self.strays else self
        )

    def require_settled_case(self) -> None:
        for first, second, *_ in self.case_in_doubt:
            raise AmbiguousError(
                f"Column {self.name!r} holds both {first!r} and {second!r}. Do they differ?",
                yes_or_no("match_case", "They differ", "They are the same"),
            )

    def measures(self) -> NDArray[Any]:
        """Each row as a number or a date, with NaN or NaT where missing."""
        if not self.is_text:
            return self.by_row(self.levels)
        if isinstance(self._reading, UnreadableError):
            raise self._error(self._reading)
        return self.by_row(self._reading)

    def positions(self) -> NDArray[Any]:
        """`measures` for an axis, on which 20231231 is a date one day before 20240101."""
        measures = self.measures()
        if measures.dtype.kind in "iuf":
            try:
                compact = dates.compact_dates(measures, self.spelling)
            except UnreadableError as failure:
                raise self._error(failure) from None
            return measures if compact is None else compact
        # The difference of two dates in nanoseconds overflows past 292 years.
        known = measures[measures == measures].astype(float) if measures.dtype == "M8[ns]" else []
        return measures.astype("M8[us]") if len(known) and np.ptp(known) > 9e18 else measures

    def counts(self) -> NDArray[np.float64]:
        """Each row as a count, with NaN where missing. A dash is a spreadsheet's zero."""
        if self.is_text:
            try:
                numbers = self._parse(partial(parse_numbers, whole=True))
            except UnreadableError as failure:
                raise self._error(failure) from None
            numbers[[text in ("-", "–", "—") for text in self.levels]] = 0
            return self.by_row(numbers)
        if self.kind == "date":
            raise ValueError(f"Column {self.name!r} must hold counts, but it holds dates.")
        return self.measures().astype(np.float64, copy=False)

    def any_numbers(self) -> NDArray[np.float64]:
        """Each row's likeliest number, if the column is mostly numbers; otherwise NaN."""
        if not self.is_text and self.levels.dtype.kind in "iuf":
            return self.measures().astype(np.float64)
        numbers = np.full(len(self.levels), np.nan)
        if self.is_text and self._parser is parse_numbers:
            present = [is_number(text or "") for text in self.levels]
            cells = list(compress(self.levels, present))
            # Read as counts are, 1,200 + 950 still makes 2,150, and 1.125 + 2.250 still 3.375.
            with suppress(UnreadableError):
                if 2 * len(cells) >= len(self._cells[1]):
                    numbers[present] = parse_numbers(cells, replace(self.spelling, separator=None))
        return self.by_row(numbers)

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
        texts = [text.strip() if text else "" for text in self.levels.tolist()]
        if all(texts) and "".join(texts).isdigit() and not self.spelling.missing:
            return np.ones(len(texts), bool), texts
        present = [text[-1:].isdigit() or not is_gap(text) for text in texts]
        for gap in self.spelling.missing:
            present = [kept and text != gap for kept, text in zip(present, texts, strict=True)]
        return np.array(present, bool), list(compress(texts, present))

    def _parse(self, parser: _Parser) -> NDArray[Any]:
        present, cells = self._cells
        parsed = parser(cells, self.spelling)
        reading = np.full(len(present), None, parsed.dtype)
        reading[present] = parsed
        return reading

    @cached_property
    def _parser(self) -> _Parser | None:
        """Chosen from the first cells, so that a million names need not all be tried."""
        first = list(islice((t.strip() for t in self.levels if t and not is_gap(t.strip())), 8))
        if {cell.lower() for cell in first} - {"0", "1"} and set(map(str.lower, first)) <= _SWITCH:
            return _parse_yes_or_no
        found = (parse for cell in first for fits, parse in _PARSERS.items() if fits(cell))
        return next(found, None) if first else parse_numbers

    @cached_property
    def _reading(self) -> NDArray[Any] | UnreadableError:
        if self._parser is None:
            first = next(text.strip() for text in self.levels if text and not is_gap(text.strip()))
            return UnreadableError(first, "which is not a number or a date.")
        try:
            return self._parse(self._parser)
        except UnreadableError as failure:
            return self._with_choices(failure.with_traceback(None))

    def _with_choices(self, failure: UnreadableError) -> UnreadableError:
        if (
            failure.choices
            or not self._parser
            or failure.cell not in (words := _few_words(self._cells[1]))
        ):
            return failure
        gaps = Choice("It is a gap", {"missing": [*self.spelling.missing, *words]})
        return UnreadableError(failure.cell, f"{failure.reason} Does it stand for a gap?", [gaps])

    def _error(self, failure: UnreadableError) -> ValueError:
        failure = self._with_choices(failure)
        culprits = np.array([str(text).strip() == failure.cell for text in self.levels])
        # A question may come from a column of groups, whose positions would mean nothing.
        placed = culprits.any() and (self.row_numbers is not None or not failure.choices)
        place = f", {self.place(int(self.by_row(culprits).argmax()))}," if placed else ""
        message = f"Column {self.name!r}{place} holds {failure}"
        return AmbiguousError(message, failure.choices) if failure.choices else ValueError(message)


def _few_words(cells: list[str]) -> tuple[str, ...]:
    words = tuple(islice((cell for cell in cells if not re.search(r"\d", cell)), 4))
    return words if len(words) < min(4, len(cells)) else ()


def _parse_yes_or_no(cells: list[str], _: Spelling) -> NDArray[Any]:
    for cell in cells:
        if cell.lower() not in _SWITCH:
            raise UnreadableError(cell, "which is not yes or no like the others.")
    return np.array([cell.lower() in YES_WORDS for cell in cells], np.float64)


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
