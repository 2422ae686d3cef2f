"""Reads the rows of one sheet of an xlsx workbook."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Container, Iterator
from functools import partial
from typing import Any

from fitwidgets.core import checks
from fitwidgets.tables.labels import label
from fitwidgets.tables.limits import MAX_FILE_BYTES, require_within_limits, too_large
from fitwidgets.tables.questions import AmbiguousError, Choice

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_EMPTY_CELLS = 5_000_000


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
    far_rows = re.finditer(rb""" r=["'][A-Z]+(\d{4,})["'][^>/]*>""", xml)
    far_columns = set(re.findall(rb""" r=["']([A-Z]{2,})\d+["'][^>/]*>""", xml))
    rows = max((int(found[1]) for found in far_rows), default=999)
    columns = max(map(_number, far_columns), default=26)
    # A cell that holds anything takes over 20 bytes, so such a sheet is nearly all empty.
    if rows * columns > max(_MOST_EMPTY_CELLS, len(xml)):
        raise ValueError(
            f"A sheet reaches as far as row {rows:,} or column {columns:,}, but is nearly empty. "
            "Delete the stray far cells (Ctrl+End finds them), or copy the table to a new workbook."
        )
    require_within_limits(rows, columns if far_columns else 1)


def _number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _only_table(sheets: list[Any]) -> Any:
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
    if len(tables) > 1:
        names = ", ".join(repr(sheet.name) for sheet in tables)
        raise AmbiguousError(
            f"The workbook has tables on several sheets: {names}. Which one?",
            [Choice(sheet.name, {"sheet": sheet.name}) for sheet in tables],
        )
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
            if 0 <= place < len(row) and _is_label(cells, place, carried.keys()):
                carried[place] = row[place], bottom
        for place, (text, bottom) in carried.items():
            if number <= bottom:
                row[place] = text
        yield row


def _is_label(cells: list[Any], place: int, label_places: Container[int]) -> bool:
    """An amount would count twice if carried down. A year, or a row's first number, is none."""
    numbers = [
        at for at, cell in enumerate(cells) if type(cell) is float and at not in label_places
    ]
    return (
        place not in numbers
        or cells[place] in range(1900, 2100)
        or numbers[0] == place < numbers[-1]
    )


def _text(cell: Any, decimal: str) -> str:
    text = label(cell) or ""
    return text.replace(".", decimal) if isinstance(cell, float) else text
