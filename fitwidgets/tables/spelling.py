"""What numbers and dates have in common when they arrive as text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fitwidgets.tables.questions import Choice

YES_WORDS = ("1", "true", "yes", "y")
NO_WORDS = ("0", "false", "no", "n")
NO_ANSWER = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
"""Missing where an outcome belongs. As a label, NA is Namibia."""
_NO_MEASURE = re.compile(r"[\W_]*|#\D\S*\D|nat|none", re.IGNORECASE)


def is_gap(text: str) -> bool:
    """Whether a cell is missing where a number or date belongs: `NA`, `?`, `..`, `#WERT!`."""
    return bool(text.lower() in NO_ANSWER or _NO_MEASURE.fullmatch(text))


@dataclass(frozen=True)
class Spelling:
    """What settles cells that can be read two ways. From `decimal` on, `read_table`'s options."""

    separator: str | None = ","
    """Commas go with decimal points, semicolons with decimal commas. None is for pasted counts."""
    evident_decimal: str | None = None
    """The mark in the file's other columns. It may confirm the separator's, but never overrule."""
    decimal: str | None = None
    dayfirst: bool | None = None
    yearfirst: bool | None = None
    first_year: int | None = None
    missing: tuple[str, ...] = ()
    empty_as_zero: bool | None = None


class UnreadableError(ValueError):
    """One cell spoils the reading of its column, unless one of `choices` is taken."""

    def __init__(self, cell: str, reason: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(cell, reason, choices)
        self.cell, self.reason, self.choices = cell, reason, choices

    def __str__(self) -> str:
        return f"{self.cell[:60]!r}, {self.reason}"
