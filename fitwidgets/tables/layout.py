"""Finds the table among a file's rows: below any title, above any total or footnote."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fitwidgets.tables.column import Coder, Codes, Column
from fitwidgets.tables.dates import is_date
from fitwidgets.tables.escaping import TOTAL, unescape
from fitwidgets.tables.limits import require_within_limits
from fitwidgets.tables.numerals import decimal_mark, is_number
from fitwidgets.tables.spelling import Spelling
from fitwidgets.tables.table import Table

Row = list[str]
_HEAD_ROWS = 200
_CHUNK_ROWS = 512


def build_table(rows: Iterator[Row], spelling: Spelling, header_row: int | None = None) -> Table:
    head = []
    for row in islice(rows, _HEAD_ROWS + (header_row or 0)):
        require_within_limits(1, len(row))
        head.append(row)
    if not any(map(_filled, head)):
        raise ValueError("The file is empty, or its first rows are.")
    top = _find_header(head) if header_row is None else header_row - 1
    if top >= len(head):
        raise ValueError(f"header_row is {header_row}, but the file has {len(head)} rows.")
    header = head[top]
    coders, codes = _code_cells(chain(head[top + 1 :], rows), len(header), first_row=top + 2)
    numbers = np.arange(len(codes[0]), dtype=np.int32) + top + 2
    names = _names(header)
    columns = [
        replace(Column.of_text(name, list(map(unescape, coder.seen)), own), row_numbers=numbers)
        for name, coder, own in zip(names, coders, codes, strict=True)
    ]
    columns = [c for c, cell in zip(columns, header, strict=True) if cell.strip() or _has_text(c)]
    spelling = _settle_decimal(columns, spelling)
    columns = [replace(column, spelling=spelling) for column in columns]

    filled = sum(_present(column).astype(np.int16) for column in columns)
    kept = np.asarray(filled) > 0
    titles = sum(bool(_filled(row)) for row in head[:top])
    skipped = [f"{titles} title row{'s' * (titles > 1)}"] if titles else []
    if len(header) > 1:
        repeats = np.logical_and.reduce(
            [
                own == c.seen.get(cell, -1)
                for c, own, cell in zip(coders, codes, header, strict=True)
            ]
        )
        skipped += [f"the header again in row {number}" for number in numbers[repeats][:3]]
        kept &= ~repeats
        for position in _footnotes(columns, np.asarray(filled)):
            kept[position] = False
            skipped.append(f"a note in row {numbers[position]}")
        if kept.any() and _is_total(columns, coders, np.flatnonzero(kept)):
            last = np.flatnonzero(kept)[-1]
            kept[last] = False
            skipped.append(f"the total in row {numbers[last]}")
    if not kept.any():
        raise ValueError(f"The file has a header ({', '.join(names[:8])}) but no rows below it.")
    return Table(columns if kept.all() else [c.take(kept) for c in columns], skipped=skipped)


def _filled(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row) if cell.strip()]


def _find_header(head: list[Row]) -> int:
    """The first row as wide as the data, unless it is a title that happens to be as wide."""
    places = [[] if row and row[0].startswith("# ") else _filled(row) for row in head]
    spans = Counter(filled[-1] for filled in places if len(filled) > 1)
    if not spans:
        return next(at for at, row in enumerate(head) if _filled(row))
    usual = max(spans, key=lambda span: (spans[span], span))
    wide = [at for at, filled in enumerate(places) if len(filled) > 1 and filled[-1] >= usual]
    top = wide[0]
    after_gap = [at for at in wide[1:10] if not places[at - 1] and at != wide[-1]]
    if after_gap and _reads_as_header(head, after_gap[0]) and top + 1 < after_gap[0]:
        if not _reads_as_header(head, top) or _has_numbers(head[after_gap[0] + 1]):
            return after_gap[0]
    if top and len(_filled(head[top - 1])) > 1 and not _reads_as_header(head, top):
        return top - 1
    if all(_is_value(head[top][place]) for place in places[top]):
        raise ValueError(
            f"Row {top + 1} holds values where the column names should be. Add a row of names "
            f"above it, or pass header_row={top + 1} if these are the names."
        )
    return top


def _is_value(cell: str) -> bool:
    return is_number(cell.strip()) or is_date(cell.strip())


def _has_numbers(row: Row) -> bool:
    return any(map(_is_value, row))


def _reads_as_header(head: list[Row], at: int) -> bool:
    """Names are not numbers, and do not come again in their columns."""
    return not _has_numbers(head[at]) and not any(
        name.strip() and name == cell
        for row in head[at + 1 :]
        for name, cell in zip(head[at], row, strict=False)
    )


def _names(header: Row) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = unescape(cell)
        if name in names:
            raise ValueError(f"The header names two columns {name!r}. Rename one.")
        if name is None:
            name = f"column {place}"
            while name in header:
                name += " (unnamed)"
        names[name] = None
    return list(names)


def _code_cells(rows: Iterator[Row], width: int, first_row: int) -> tuple[list[Coder], list[Codes]]:
    """Keeps each distinct cell of a column once, so a row costs four bytes a column."""
    coders = [Coder() for _ in range(width)]
    parts: list[list[Codes]] = [[np.empty(0, np.int32)] for _ in range(width)]
    done = 0
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        require_within_limits(done + len(chunk), width)
        if set(map(len, chunk)) != {width}:
            chunk = [_fit(row, width, first_row + done + at) for at, row in enumerate(chunk)]
        for coder, own, cells in zip(coders, parts, zip(*chunk, strict=True), strict=True):
            own.append(coder(cells))
        done += len(chunk)
    return coders, [np.concatenate(parts.pop(0)) for _ in range(width)]


def _fit(row: Row, width: int, number: int) -> Row:
    if _filled(row[width:]):
        raise ValueError(
            f"Row {number} has {_filled(row)[-1] + 1} cells, but the header has {width}. "
            "A cell that holds the separator, as 1,5 does, needs quotes around it."
        )
    return row[:width] + [""] * (width - len(row))


def _has_text(column: Column) -> bool:
    return any(text is not None for text in column.levels)


def _present(column: Column) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    return column.by_row(np.not_equal(column.levels, np.array(None)))


def _settle_decimal(columns: list[Column], spelling: Spelling) -> Spelling:
    """One file has one decimal mark, so a plain column settles a doubtful one."""
    marks = {decimal_mark([text for text in c.levels[:200] if text]) for c in columns} - {None}
    if len(marks) != 1:
        return spelling
    return replace(spelling, evident_decimal=marks.pop())


def _footnotes(columns: list[Column], filled: Codes) -> list[int]:
    """Lone sentences after the last full row, in the first column."""
    notes = []
    for position in range(len(filled) - 1, max(len(filled) - 20, 0), -1):
        if filled[position]:
            text = columns[0].take(np.array([position])).levels[0]
            if filled[position] > 1 or text is None or _is_value(text):
                break
            if filled[position - 1] == 0 or text.startswith("#") or len(text.split()) > 2:
                notes.append(position)
    return notes[::-1]


def _is_total(columns: list[Column], coders: list[Coder], rows: Codes) -> bool:
    """Whether the last row is called a total, and one of its cells adds up its column."""
    last = [column.take(rows[-1:]).levels[0] for column in columns]
    title = next(text for text in last if text is not None)
    if not TOTAL.fullmatch(title) or any("'" + title in coder.seen for coder in coders):
        return False
    for column in columns:
        try:
            numbers = column.take(rows).counts()
        except ValueError:
            continue
        if len(rows) > 1 and math.isclose(np.nansum(numbers[:-1]), numbers[-1], rel_tol=1e-3):
            return True
    return False
