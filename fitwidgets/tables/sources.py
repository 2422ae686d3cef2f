"""One way to reach the columns of a table, a mapping or a data frame."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import dataclass
from typing import Any

from fitwidgets.core import checks
from fitwidgets.tables.arrays import to_column
from fitwidgets.tables.column import Column, Kind
from fitwidgets.tables.table import Table


class Source:
    names: list[str]

    def find(self, wanted: Any) -> str:
        """The column of that name, whatever its letter case or spacing, or the nearest names."""
        if str(wanted) in self.names:
            return str(wanted)
        alike = [name for name in self.names if _folded(name) == _folded(str(wanted))]
        return alike[0] if len(alike) == 1 else checks.one_of("column", wanted, self.names)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


@dataclass
class InMemory(Source):
    """Converts one column at a time, so the table is never copied whole."""

    names: list[str]
    column: Callable[[str], Column]


@dataclass
class InEngine(Source):
    """A narwhals lazy frame, whose rows stay where they are."""

    frame: Any

    def __post_init__(self) -> None:
        self.schema = self.frame.collect_schema()
        self.names = list(self.schema)

    def kind(self, name: str) -> Kind:
        import narwhals as nw

        dtype = self.schema[name]
        if dtype in (nw.Date, nw.Datetime):
            return "date"
        return "number" if dtype.is_numeric() or dtype in (nw.Boolean, nw.Duration) else "text"


def open_source(table: Any) -> InMemory | InEngine:
    if isinstance(table, Table):
        return InMemory(list(table), table.column)
    if isinstance(table, Mapping):
        checks.require_aligned(**{str(name): values for name, values in table.items()})
        sized: dict[str, Any] = {str(n): v for n, v in table.items() if isinstance(v, Sized)}
        checks.require_same_length(**sized)
        return _by_name(table, table.__getitem__)
    if isinstance(table, str | os.PathLike):
        raise TypeError(f"table must hold data, not name it. Pass read_table({str(table)!r}).")
    import narwhals as nw

    frame = nw.from_native(table, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return InEngine(frame)
    if isinstance(frame, nw.DataFrame):
        return _by_name(frame.columns, frame.get_column)
    raise TypeError(
        "table must come from read_table, map column names to values, or be a data frame, "
        f"not be a {type(table).__name__}."
    )


def _by_name(keys: Iterable[Any], get: Callable[[Any], Any]) -> InMemory:
    key_of: dict[str, Any] = {}
    for key in keys:
        if key_of.setdefault(str(key), key) is not key:
            raise ValueError(f"table has two columns named {str(key)!r}. Rename one.")
    return InMemory(list(key_of), lambda name: to_column(name, get(key_of[name])))


def fetch(query: Any, limit: int) -> InMemory | None:
    """The result of a query on a lazy frame, or None if it has more than `limit` rows."""
    rows = query.head(limit + 1).collect()
    return _by_name(rows.columns, rows.get_column) if len(rows) <= limit else None


def describe_columns(table: Any) -> dict[str, Kind]:
    """Whether each column holds a "number", a "date" or "text". Reads no row of a lazy frame.

    >>> describe_columns({"age": [31, 45], "device": ["Mobile", "Desktop"]})
    {'age': 'number', 'device': 'text'}
    """
    source = open_source(table)
    if isinstance(source, InEngine):
        return {name: source.kind(name) for name in source.names}
    return {name: source.column(name).kind for name in source.names}
