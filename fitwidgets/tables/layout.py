"""Builds a table from a file's rows, without the titles, totals and notes around the data."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fitwidgets.tables.column import Coder, Codes, Column
from fitwidgets.tables.escaping import TOTAL, unescape
from fitwidgets.tables.header import Row, column_names, filled_places, find_header, is_value
from fitwidgets.tables.letter_case import unify_case
from fitwidgets.tables.limits import require_within_limits
from fitwidgets.tables.numerals import decimal_mark
from fitwidgets.tables.spelling import Spelling
from fitwidgets.tables.table import Table

_HEAD_ROWS = 200
_CHUNK_ROWS = 512
_UNIT = re.compile(r"\(\D.*\)|\[\D.*\]")


def build_table(
    rows: Iterator[Row], spelling: Spelling, header_row: int | None, match_case: bool | None
) -> Table:
    head = []
    for row in islice(rows, _HEAD_ROWS + (header_row or 0)):
        require_within_limits(1, len(row))
        head.append(row)
    if not any(map(filled_places, head)):
        raise ValueError("The file is empty, or its first rows are.")
    top = find_header(head) if header_row is None else header_row - 1
    if top >= len(head) or not filled_places(head[top]):
        raise ValueError(f"header_row is {header_row}, but that row of the file is empty.")
    columns, guarded = _read_columns(head[top], chain(head[top + 1 :], rows), first_row=top + 2)
    spelling = _with_evident_decimal(columns, spelling)
    columns = [unify_case(replace(column, spelling=spelling), match_case) for column in columns]

    titles = sum(bool(filled_places(row)) for row in head[:top])
    skipped = [f"{titles} title row{'s' * (titles > 1)}"] if titles else []
    kept = np.zeros(len(columns[0]), bool)
    for column in columns:
        kept |= column.by_row(np.array([text is not None for text in column.levels], bool))
    extras = {"the header again": _headers, "units": _units, "a note": _notes}
    for what, find in (extras if guarded else {**extras, "the total": _total}).items():
        if len(columns) > 1 and kept.any():
            positions = find(columns, np.flatnonzero(kept))
            kept[positions] = False
            skipped += [f"{what} in {columns[0].place(at)}" for at in positions[:3]]
    if not kept.any():
        names = ", ".join(column.name for column in columns[:8])
        raise ValueError(f"The file has a header ({names}) but no rows below it.")
    return Table(columns if kept.all() else [c.take(kept) for c in columns], skipped=skipped)


def _read_columns(header: Row, rows: Iterator[Row], first_row: int) -> tuple[list[Column], bool]:
    """The columns, and whether a label like Total is marked as a real group.

    Each distinct cell of a column is kept once, so a row costs four bytes a column.
    """
    width, names = len(header), column_names(header)
    coders = [Coder() for _ in header]
    parts: list[list[Codes]] = [[np.empty(0, np.int32)] for _ in header]
    done = 0
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        require_within_limits(done + len(chunk), width)
        if set(map(len, chunk)) != {width}:
            chunk = [_fit(row, width, first_row + done + at) for at, row in enumerate(chunk)]
        for coder, own, cells in zip(coders, parts, zip(*chunk, strict=True), strict=True):
            own.append(coder(cells))
        done += len(chunk)
    guarded = any(cell[:1] == "'" and TOTAL.fullmatch(cell[1:]) for cell in coders[0].seen)
    numbers = np.arange(done, dtype=np.int32) + first_row
    columns = []
    for name, cell in zip(names, header, strict=True):
        texts = list(map(unescape, coders.pop(0).seen))
        codes = np.concatenate(parts.pop(0))
        if cell.strip() or any(texts):
            columns.append(replace(Column.of_text(name, texts, codes), row_numbers=numbers))
    return columns, guarded


def _fit(row: Row, width: int, number: int) -> Row:
    if filled_places(row[width:]):
        raise ValueError(
            f"Row {number} has {filled_places(row)[-1] + 1} cells, but the header has {width}. "
            "A cell that holds the separator, as 1,5 does, needs quotes around it."
        )
    return row[:width] + [""] * (width - len(row))


def _with_evident_decimal(columns: list[Column], spelling: Spelling) -> Spelling:
    """One file has one decimal mark, so a plain column can settle a doubtful one."""
    marks = {decimal_mark([text for text in c.levels[:200] if text]) for c in columns} - {None}
    return replace(spelling, evident_decimal=marks.pop()) if len(marks) == 1 else spelling


# Each of these takes the positions of the rows still kept, and returns those that are not data.


def _cells(columns: list[Column], position: int) -> list[str]:
    return [column.cell(position) or "" for column in columns]


def _headers(columns: list[Column], rows: Codes) -> list[int]:
    """Files joined end to end repeat their header."""
    for column in columns:
        if len(rows):
            rows = rows[column.by_row(column.levels == column.name)[rows]]
    return list(rows)


def _units(columns: list[Column], rows: Codes) -> list[int]:
    """Bracketed words right below the header, above numbers."""
    if len(rows) < 2:
        return []
    pairs = zip(_cells(columns, rows[0]), _cells(columns, rows[1]), strict=True)
    filled = [(cell, below) for cell, below in pairs if cell]
    bracketed = all(_UNIT.fullmatch(cell) for cell, _ in filled)
    return [rows[0]] if bracketed and any(is_value(below) for _, below in filled) else []


def _notes(columns: list[Column], rows: Codes) -> list[int]:
    """Lone remarks in the first column, after the last row of data."""
    notes: list[int] = []
    for above, position in zip(rows[-2:-20:-1], rows[:-19:-1], strict=False):
        text, *others = _cells(columns, position)
        if any(others) or is_value(text):
            break
        remark = len(text.split()) > 4 or ":" in text or not text[0].isalnum()
        if remark or position > above + 1:
            notes.insert(0, position)
    return notes


def _total(columns: list[Column], rows: Codes) -> list[int]:
    """A last row that is called a total, and adds up at least one column."""
    if len(rows) > 1 and TOTAL.fullmatch(next(filter(None, _cells(columns, rows[-1])), "")):
        for column in columns:
            with suppress(ValueError):
                numbers = column.take(rows).counts()
                if math.isclose(np.nansum(numbers[:-1]), numbers[-1], rel_tol=1e-3):
                    return [rows[-1]]
    return []
