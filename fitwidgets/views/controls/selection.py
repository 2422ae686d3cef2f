"""Columns chosen from a table, and the value that they make."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fitwidgets import tables
from fitwidgets.funnel.groups import Funnel
from fitwidgets.funnel.ranking import funnel_by
from fitwidgets.regression.fit import Regression
from fitwidgets.tables.frames.sources import open_source


@dataclass(frozen=True)
class OpenTable:
    """`source` is a table, a frame or a file's bytes, and `reading` the reader's options for it."""

    source: Any
    reading: Mapping[str, Any]
    table: Any
    columns: tables.ColumnList

    @classmethod
    def of(cls, source: Any, reading: Mapping[str, Any], **preferred: str | None) -> OpenTable:
        is_file = isinstance(source, bytes)
        table = tables.read_table(source, **reading) if is_file or reading else source
        return cls(source, reading, table, tables.list_columns(table, **preferred))

    def find(self, name: str) -> str:
        return open_source(self.table).find(name)


@dataclass(frozen=True)
class Selection:
    """With an `outcome`, a funnel grouped `by` some columns; without, y against x.

    `counting` holds the keywords that say what a row is, such as `users`, `count` and `success`.
    """

    x: str | None = None
    y: str | None = None
    outcome: str | None = None
    by: tuple[str, ...] = ()
    counting: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def make(self, opened: OpenTable, **settings: Any) -> tuple[Regression | Funnel, list[str]]:
        """The value, and sentences on what was left out of it."""
        table, notes = opened.table, list(opened.columns.notes)
        if self.outcome is not None:
            if not self.by:
                raise ValueError("The table has no column to group by besides its counts.")
            funnel, more = funnel_by(table, list(self.by), self.outcome, **self.counting)
            return funnel, list(dict.fromkeys([*notes, *more]))
        if self.x is None or self.y is None:
            kinds = list(opened.columns.columns.items())[:30]
            found = ", ".join(f"{name} ({uses.kind})" for name, uses in kinds)
            raise ValueError(f"A fit needs two columns of numbers. The table has: {found}.")
        colours: dict[str, Any] = {"by": self.by[0]} if self.by else {}
        fit = Regression.from_table(table, self.x, self.y, **self.counting, **colours, **settings)
        more = tables.model_columns(table, self.x, self.y, **self.counting).notes
        return fit, list(dict.fromkeys([*notes, *more]))
