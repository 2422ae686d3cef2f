"""What numbers and dates have in common when they arrive as text."""

from __future__ import annotations

from dataclasses import dataclass

NO_ANSWER = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
"""Missing where an outcome belongs. As a label, NA is Namibia."""

NO_MEASURE = NO_ANSWER | {"nat", "none", ".", "-", "–", "—"}
"""Missing where a number or a date belongs. As an outcome, these might mean no."""


@dataclass(frozen=True)
class Spelling:
    """How to read cells that could be read two ways. None leaves it to the cells."""

    decimal: str | None = None
    """The only decimal mark allowed."""
    evident_decimal: str | None = None
    """The decimal mark that the file's other columns show."""
    usual_decimal: str | None = "."
    """The decimal mark of most files with this separator."""
    dayfirst: bool | None = None


class UnreadableError(ValueError):
    """One cell spoils the reading of its column."""

    def __init__(self, cell: str, reason: str) -> None:
        super().__init__(cell, reason)
        self.cell, self.reason = cell, reason

    def __str__(self) -> str:
        return f"{self.cell[:60]!r}, {self.reason}"


class AmbiguousError(UnreadableError):
    """The column has two readings, which differ at this cell."""
