"""One way to reach the columns of a table, a mapping or a data frame."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import Any

from fitwidgets.core import checks
from fitwidgets.tables import extras, totals
from fitwidgets.tables.cleaning import cleaned
from fitwidgets.tables.column import Column, Kind
from fitwidgets.tables.frames.arrays import to_column
from fitwidgets.tables.limits import MAX_ROWS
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
    notes: tuple[str, ...] = ()
    """Which rows were not data."""
    checked: bool = False
    """Whether such rows have been looked for."""


@dataclass
class InEngine(Source):
    """A narwhals lazy frame, whose rows stay where they are."""

    frame: Any
    match_case: bool | None = None

    def __post_init__(self) -> None:
        self.schema = self.frame.collect_schema()
        self.names = list(self.schema)

    def kind(self, name: str) -> Kind:
        import narwhals.stable.v2 as nw

        dtype = self.schema[name]
        if dtype in (nw.Date, nw.Datetime):
            return "date"
        return "number" if dtype.is_numeric() or dtype in (nw.Boolean, nw.Duration) else "text"


def open_source(table: Any, match_case: bool | None = None) -> InMemory | InEngine:
    if isinstance(table, InMemory | InEngine):
        return table
    if isinstance(table, Table):
        return InMemory(list(table), table.column, table.notes, checked=True)
    if isinstance(table, Mapping):
        checks.require_aligned(**{str(name): values for name, values in table.items()})
        sized: dict[str, Any] = {str(n): v for n, v in table.items() if isinstance(v, Sized)}
        checks.require_same_length(**sized)
        return _by_name(table, table.__getitem__, match_case)
    if isinstance(table, str | os.PathLike):
        raise TypeError(f"table must hold data, not name it. Pass read_table({str(table)!r}).")
    import narwhals.stable.v2 as nw

    if hasattr(table, "reset_index") and hasattr(table.index, "names"):
        # pandas keeps the columns that it grouped by in the index.
        table = table.to_frame() if table.ndim == 1 else table
        if named := [n for n in table.index.names if n is not None and n not in table.columns]:
            table = table.reset_index(named)
    frame = nw.from_native(table, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        if frame.implementation.is_duckdb() and not find_spec("pyarrow"):
            raise ImportError("Reading from DuckDB needs: pip install pyarrow")
        return InEngine(frame, match_case)
    if isinstance(frame, nw.DataFrame):
        return _by_name(frame.columns, frame.get_column, match_case)
    raise TypeError(
        "table must come from read_table, map column names to values, or be a data frame, "
        f"not be a {type(table).__name__}."
    )


def _by_name(keys: Iterable[Any], get: Callable[[Any], Any], match_case: bool | None) -> InMemory:
    key_of: dict[str, Any] = {}
    for key in keys:
        if key_of.setdefault(str(key), key) is not key:
            raise ValueError(f"table has two columns named {str(key)!r}. Rename one.")
    return InMemory(list(key_of), lambda n: cleaned(to_column(n, get(key_of[n])), match_case))


def in_memory(source: InMemory | InEngine, needed: Iterable[str] = ()) -> InMemory:
    """With its rows fetched, if it is lazy: of a large one, only the `needed` columns."""
    if isinstance(source, InMemory):
        return source
    import narwhals.stable.v2 as nw

    size = source.frame.select(nw.len()).collect().item()
    if size > MAX_ROWS:
        raise ValueError(
            f"This needs the frame's rows, and at most {MAX_ROWS:,} can be fetched, not {size:,}. "
            "Filter, sample or group it first."
        )
    names = list(dict.fromkeys(needed)) if size > totals.SMALL_TABLE_ROWS else []
    rows = source.frame.select(*names or source.names).collect()
    return _by_name(rows.columns, rows.get_column, source.match_case)


def data_rows(source: InMemory | InEngine, used: list[str]) -> InMemory:
    """In memory, and without totals or a second header, which a file has lost already."""
    rows = in_memory(source, used)
    if rows.checked:
        return rows
    column = cache(rows.column)
    columns = list(map(column, used))
    if not (totals.may_hold_totals(columns) or extras.second_header(columns, list(range(20)))):
        return replace(
            rows, column=lambda n: (column if n in used else rows.column)(n), checked=True
        )
    if rows.names != source.names:
        return data_rows(in_memory(source), used)
    size, columns = len(columns[0]), []
    for name in rows.names:
        with suppress(TypeError, ValueError):  # A mapping may hold other things too.
            columns += [each for each in [column(name)] if len(each) == size]
    columns, skipped = extras.without_extras(columns, None)
    table = Table(columns, skipped=skipped)
    return InMemory(
        rows.names, lambda n: (table.column if n in table else column)(n), table.notes, True
    )


def describe_columns(table: Any) -> dict[str, Kind]:
    """Whether each column holds a "number", a "date" or "text". Reads no row of a lazy frame.

    >>> describe_columns({"age": [31, 45], "device": ["Mobile", "Desktop"]})
    {'age': 'number', 'device': 'text'}
    """
    source = open_source(table)
    if isinstance(source, InEngine):
        return {name: source.kind(name) for name in source.names}
    return {name: source.column(name).kind for name in source.names}
