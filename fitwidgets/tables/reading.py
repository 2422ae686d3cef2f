"""Reads a CSV, TSV or xlsx file into a `Table`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import IO

from fitwidgets.core import checks
from fitwidgets.tables import delimited, workbook
from fitwidgets.tables.layout import build_table
from fitwidgets.tables.limits import MAX_FILE_BYTES, too_large
from fitwidgets.tables.spelling import Spelling
from fitwidgets.tables.table import Table


def read_table(
    source: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    match_case: bool | None = None,
    encoding: str | None = None,
) -> Table:
    r"""Reads a CSV, TSV or xlsx file, given its path or an open file.

    The options are for files that can be read two ways; the error for such a file names the one
    to pass. `header_row` counts from 1, as a spreadsheet does.

    >>> import io
    >>> read_table(io.BytesIO(b"age;spend\n31;9,5\n45;12,25\n"))["spend"]
    array([ 9.5 , 12.25])
    """
    if header_row is not None:
        header_row = checks.whole_number("header_row", header_row, 1, 10_000)
    if decimal is not None:
        checks.one_of("decimal mark", decimal, ".,")
    if separator is not None and not (isinstance(separator, str) and len(separator) == 1):
        raise ValueError(f"separator must be one character, not {separator!r}.")
    for name, switch in (("dayfirst", dayfirst), ("match_case", match_case)):
        if switch not in (None, True, False):
            raise TypeError(f"{name} must be True or False, not {switch!r}.")
    content = _content(source)
    if not content:
        raise ValueError("The file is empty, or has been read already.")
    if isinstance(content, bytes) and content.startswith(workbook.SIGNATURES):
        rows = workbook.sheet_rows(content, sheet, decimal or ".")
    elif sheet is not None:
        raise ValueError("sheet= is for xlsx workbooks, and this file is text.")
    else:
        text = delimited.decode(content, encoding) if isinstance(content, bytes) else content
        delimited.require_modest_size(text)
        separator = separator or delimited.find_separator(text)
        rows = delimited.split_rows(text.removeprefix("\ufeff"), separator)
        del text
    del content
    spelling = Spelling(decimal, usual_decimal="," if separator == ";" else ".", dayfirst=dayfirst)
    return build_table(rows, spelling, header_row, match_case)


def _content(source: str | os.PathLike[str] | IO[bytes] | IO[str]) -> bytes | str:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large(MAX_FILE_BYTES, "bytes")
        with path.open("rb") as file:
            return _content(file)
    if not hasattr(source, "read"):
        raise TypeError(
            f"source must be a path or an open file, not {type(source).__name__}. "
            "Wrap bytes in io.BytesIO."
        )
    # Asking for the whole limit at once would reserve that much memory.
    parts, size = [source.read(0)], 0
    while part := source.read(1 << 22):
        parts.append(part)
        size += len(part)
        if size > MAX_FILE_BYTES:
            raise too_large(MAX_FILE_BYTES, "bytes")
    return parts[0].join(parts)  # type: ignore[arg-type]
