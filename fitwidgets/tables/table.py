"""The table that `read_table` and the bundled data sets return."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks
from fitwidgets.tables.column import Column


class Table(Mapping[str, NDArray[Any]]):
    """A read-only mapping of column name to an array of numbers, dates or text.

    Missing values are NaN, NaT or None. `source` and `licence` say where the data came from, and
    `skipped` describes the rows of a file that were not data, such as a title or a total.
    `notes` are whole sentences on how it was read.
    """

    def __init__(
        self,
        columns: Iterable[Column],
        *,
        source: str = "",
        licence: str = "",
        skipped: Iterable[str] = (),
    ) -> None:
        self._columns = {column.name: column for column in columns}
        self._values: dict[str, NDArray[Any]] = {}
        self.source = source
        self.licence = licence
        self.skipped = tuple(skipped)
        self.notes = tuple(f"Skipped {what}." for what in self.skipped)

    @property
    def rows(self) -> int:
        return max(map(len, self._columns.values()), default=0)

    def column(self, name: str) -> Column:
        try:
            return self._columns[checks.one_of("column", name, self._columns)]
        except ValueError as error:
            raise KeyError(*error.args) from None

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._values:
            self._values[name] = self.column(name).values()
            self._values[name].setflags(write=False)
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Table)
            and list(self) == list(other)
            and all(
                np.array_equal(
                    self[n], other[n], "O" not in self[n].dtype.kind + other[n].dtype.kind
                )
                for n in self
            )
        )

    def __repr__(self) -> str:
        names = ", ".join(list(self)[:12]) + (f" and {len(self) - 12} more" * (len(self) > 12))
        skipped = f"; skipped {', '.join(self.skipped)}" if self.skipped else ""
        return f"Table({self.rows:,} rows: {names}{skipped})"
