"""Reads the rows of one sheet of an xlsx workbook."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from fitwidgets.core import checks
from fitwidgets.tables.labels import label
from fitwidgets.tables.limits import MAX_FILE_BYTES, require_within_limits, too_large

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheet_rows(data: bytes, sheet: str | None, decimal: str) -> Iterator[list[str]]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        raise ImportError(
            "Reading a workbook needs: pip install python-calamine. Or save it as CSV."
        ) from None
    try:
        _require_modest_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        load = partial(book.get_sheet_by_name, load_merged_cells=True)
        if sheet is None:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            chosen = _only_table(list(map(load, shown)))
        else:
            chosen = load(checks.one_of("sheet", sheet, book.sheet_names))
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"The file is not a readable xlsx workbook ({error}). It may be damaged, zipped, "
            "locked with a password or in an older format. Save it again as xlsx or CSV."
        ) from None
    return _rows(chosen, decimal) if chosen.height else iter(())


def _require_modest_size(data: bytes) -> None:
    """A sheet is loaded as one rectangle, so a single far cell could exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise too_large(MAX_FILE_BYTES, "bytes once unpacked")
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile("it has no workbook inside")
        for name in archive.namelist():
            if "worksheets/" in name:
                _require_modest_sheet(archive.read(name))


def _require_modest_sheet(xml: bytes) -> None:
    # Only far rows and columns matter, and an element that closes itself is empty.
    far_rows = re.findall(rb"""row r=["'](\d{5,})["'][^>/]*>""", xml)
    far_columns = set(re.findall(rb""" r=["']([A-Z]{2,})\d+["'][^>/]*>""", xml))
    rows, columns = max(map(int, far_rows), default=1), max(map(_number, far_columns), default=26)
    try:
        require_within_limits(rows, columns)
    except ValueError as error:
        raise ValueError(f"{error} If it looks smaller, delete stray far cells.") from None


def _number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _only_table(sheets: list[Any]) -> Any:
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
    if len(tables) > 1:
        names = ", ".join(repr(sheet.name) for sheet in tables)
        raise ValueError(f"The workbook has tables on several sheets: {names}. Choose with sheet=.")
    if not sheets:
        raise ValueError("Every sheet of the workbook is hidden. Choose one with sheet=.")
    return max(tables or sheets, key=lambda sheet: sheet.height)


def _rows(sheet: Any, decimal: str) -> Iterator[list[str]]:
    """A label merged down several rows belongs to each of them."""
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged.setdefault(top, []).append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(sheet.iter_rows()):
        row = [cell if type(cell) is str else _text(cell, decimal) for cell in cells]
        for place, bottom in merged.get(number, ()):
            if 0 <= place < len(row) and not isinstance(cells[place], float):
                carried[place] = row[place], bottom
        for place, (text, bottom) in carried.items():
            if number <= bottom:
                row[place] = text
        yield row


def _text(cell: Any, decimal: str) -> str:
    text = label(cell) or ""
    return text.replace(".", decimal) if isinstance(cell, float) else text
