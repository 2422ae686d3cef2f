"""What numbers and dates have in common when they arrive as text."""

from __future__ import annotations

from dataclasses import dataclass

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", ".", "-", "–", "—"}
)
"""Missing where a number, a date or an outcome belongs. As a label, NA is Namibia."""


@dataclass(frozen=True)
class Spelling:
    """How to read cells that could be read two ways. None leaves it to the cells."""

    decimal: str | None = None
    """The only decimal mark allowed."""
    evident_decimal: str | None = None
    """The decimal mark of other columns, which settles cells like 1,234 or 1.234."""
    point_is_usual: bool = True
    """Whether 1.234 has a decimal point when nothing else settles it."""
    dayfirst: bool | None = None


class UnreadableError(ValueError):
    """One cell spoils the reading of its column."""

    def __init__(self, cell: str, reason: str) -> None:
        super().__init__(f"{cell[:60]!r}, {reason}")
        self.cell = cell


class AmbiguousError(UnreadableError):
    """The column has two readings, which differ at this cell."""
