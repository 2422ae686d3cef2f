"""Reads a CSV, TSV or xlsx file into a `Table`."""

from __future__ import annotations

import gzip
import io
import os
import zlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fitwidgets.core import checks
from fitwidgets.tables.cleaning import unify_case
from fitwidgets.tables.extras import without_extras
from fitwidgets.tables.frames.sources import in_memory, open_source
from fitwidgets.tables.limits import MAX_FILE_BYTES, too_large
from fitwidgets.tables.read import delimited, workbook
from fitwidgets.tables.read.layout import build_table
from fitwidgets.tables.spelling import Spelling
from fitwidgets.tables.table import Table


def read_table(
    source: Any,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    row_names: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    yearfirst: bool | None = None,
    first_year: int | None = None,
    missing: str | Iterable[str] | None = None,
    match_case: bool | None = None,
    skip_totals: bool | None = None,
    empty_as_zero: bool | None = None,
) -> Table:
    r"""Reads a CSV, TSV or xlsx file, given its path, its bytes or an open file.

    The options are for data that can be read two ways; its `AmbiguousError` names the one to pass.
    Those from `decimal` on also apply to a table, a mapping or a data frame given as `source`.
    `header_row` counts from 1, as a spreadsheet does.

    >>> read_table(b"age;spend\n31;9,5\n45;12,25\n")["spend"]
    array([ 9.5 , 12.25])
    """
    if header_row is not None:
        header_row = checks.whole_number("header_row", header_row, 1, 10_000)
    if first_year is not None:
        first_year = checks.whole_number("first_year", first_year, 1, 9_900)
    if decimal is not None:
        checks.one_of("decimal mark", decimal, ".,")
    if separator is not None and not (isinstance(separator, str) and len(separator) == 1):
        raise ValueError(f"separator must be one character, not {separator!r}.")
    layout: dict[str, Any] = {
        "row_names": row_names,
        "match_case": match_case,
        "skip_totals": skip_totals,
    }
    given: dict[str, Any] = {
        "dayfirst": dayfirst,
        "yearfirst": yearfirst,
        "empty_as_zero": empty_as_zero,
    }
    for name, switch in (layout | given).items():
        if switch not in (None, True, False):
            raise TypeError(f"{name} must be True or False, not {switch!r}.")
    if missing is not None:
        given["missing"] = (missing,) if isinstance(missing, str) else tuple(map(str, missing))
    given |= {"decimal": decimal, "first_year": first_year}
    given = {name: value for name, value in given.items() if value is not None}
    is_file = isinstance(source, str | os.PathLike | bytes | bytearray | memoryview)
    if not (is_file or callable(getattr(source, "read", None))):
        if (sheet, header_row, row_names, separator, encoding) != (None,) * 5:
            raise ValueError("The options before decimal= are for files, and this is a table.")
        return _read_again(source, given, match_case, skip_totals)
    data = _content(source)
    if not data:
        raise ValueError("The file is empty, or has been read already.")
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    layout["header_row"] = header_row
    if data.startswith(workbook.SIGNATURES):
        return build_table(
            workbook.sheet_rows(data, sheet, decimal or "."), Spelling(**given), **layout
        )
    if sheet is not None:
        raise ValueError("sheet= is for xlsx workbooks, and this file is text.")
    size = delimited.counted_lines(data)
    found, kind = (encoding, "") if encoding else delimited.find_encoding(data)
    lines = delimited.text_lines(data, found, kind)
    head = list(islice(lines, 400))
    separator = separator or delimited.find_separator(head)
    rows = delimited.split_rows(chain(head, lines), separator)
    quoted = all(line.startswith('"') for line in head[:2])
    table = build_table(rows, Spelling(separator, **given), quoted=quoted, lines=size, **layout)
    if not (encoding or found.lower().startswith(("utf", "ascii"))):
        table.notes += (f"Read the text as {found}. If letters look wrong, save it as CSV UTF-8.",)
    return table


def _read_again(
    table: Any, given: dict[str, Any], match_case: bool | None, skip_totals: bool | None
) -> Table:
    source = in_memory(open_source(table, match_case))
    columns = [
        replace(c, spelling=replace(c.spelling, **given)) for c in map(source.column, source.names)
    ]
    if not isinstance(table, Table):
        columns, skipped = without_extras(columns, skip_totals)
        return Table(columns, skipped=skipped)
    if match_case is not None:
        columns = [unify_case(column, match_case) for column in columns]
    return Table(columns, source=table.source, licence=table.licence, skipped=table.skipped)


def _content(source: Any) -> bytes | str:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large(MAX_FILE_BYTES, "bytes")
        with path.open("rb") as opened:
            return _content(opened)
    file = source if hasattr(source, "read") else io.BytesIO(source)
    # Asking for the whole limit at once would reserve that much memory.
    parts, size = [file.read(0)], 0
    while part := file.read(1 << 22):
        parts.append(part)
        size += len(part)
        if size > MAX_FILE_BYTES:
            raise too_large(MAX_FILE_BYTES, "bytes")
    data: bytes | str = parts[0].join(parts)
    if isinstance(data, bytes) and data.startswith(b"\x1f\x8b"):
        try:
            return _content(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"The file is packed with gzip, but damaged ({error}).") from None
    return data
