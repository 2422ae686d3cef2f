"""Builds a table from a file's rows, without the titles, totals and notes around the data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fitwidgets.tables import limits
from fitwidgets.tables.cleaning import unify_case
from fitwidgets.tables.column import Coder, Codes, Column, is_value
from fitwidgets.tables.extras import without_extras
from fitwidgets.tables.numerals import decimal_mark
from fitwidgets.tables.questions import AmbiguousError, Choice
from fitwidgets.tables.read.escaping import escape, unescape
from fitwidgets.tables.read.header import (
    Row,
    column_names,
    filled_places,
    find_header,
    with_row_names,
)
from fitwidgets.tables.spelling import Spelling
from fitwidgets.tables.table import Table

HEAD_ROWS = 200
SAVED_FUNNEL = ["group", "converted", "users"]
_CHUNK_ROWS = 512
_ROWS_TO_FORESEE = 256 * _CHUNK_ROWS


def build_table(
    rows: Iterator[Row],
    spelling: Spelling,
    *,
    header_row: int | None,
    match_case: bool | None,
    skip_totals: bool | None,
    row_names: bool | None,
    quoted: bool = False,
    lines: int = 0,
) -> Table:
    head = []
    for row in islice(rows, HEAD_ROWS + (header_row or 0)):
        limits.require_within_limits(1, len(row))
        head.append(row)
    if not any(map(filled_places, head)):
        raise ValueError("The file is empty, or its first rows are.")
    top = find_header(head) if header_row is None else header_row - 1
    if top >= len(head) or not filled_places(head[top]):
        raise ValueError(f"header_row is {header_row}, but that row of the file is empty.")
    if header_row is None and all(is_value(cell) for cell in head[top] if cell.strip()):
        raise AmbiguousError(
            f"Row {top + 1} holds values where the column names should be. Are they the names? "
            "If not, add a row of names above it.",
            [Choice("They are the names", {"header_row": top + 1})],
        )
    header = with_row_names(head[top], head[top + 1 :], quoted, row_names)
    body = chain(head[top + 1 :], rows)
    columns, saved = read_columns(header, body, top + 2, spelling, match_case, lines)
    known = empty_rows_and_notes(columns)
    # Saved points are two columns of values and nothing else, and any of them may be a sum.
    saved |= (len(columns), top, spelling.separator, known) == (2, 0, ",", {}) and not any(
        column.kind == "text" or column.ambiguous or column.blanks().any() for column in columns
    )
    if saved and lines and skip_totals is None:
        skip_totals = False
    columns, skipped = without_extras(columns, skip_totals, known)
    if not len(columns[0]):
        names = ", ".join(column.name for column in columns[:8])
        raise ValueError(f"The file has a header ({names}) but no rows below it.")
    titles = sum(bool(filled_places(row)) for row in head[:top])
    return Table(columns, skipped=[f"{titles} title row{'s' * (titles > 1)}"][:titles] + skipped)


def read_columns(
    header: Row,
    rows: Iterator[Row],
    first_row: int,
    spelling: Spelling,
    match_case: bool | None = None,
    lines: int = 0,
) -> tuple[list[Column], bool]:
    """The columns, and whether they are a saved funnel, in which every row is a group.

    Each distinct cell of a column is kept once, so a row costs four bytes a column.
    """
    width, names = len(header), column_names(header)
    coders = [Coder() for _ in header]
    parts: list[list[Codes]] = [[np.empty(0, np.int32)] for _ in header]
    done = 0
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        limits.require_within_limits(done + len(chunk), width)
        if set(map(len, chunk)) != {width}:
            chunk = [_fit(row, width, first_row + done + at) for at, row in enumerate(chunk)]
        for coder, own, cells in zip(coders, parts, zip(*chunk, strict=True), strict=True):
            own.append(coder(cells))
        done += len(chunk)
        distinct = [len(coder.seen) for coder in coders]
        if done == _ROWS_TO_FORESEE:  # A column with hardly a repeat so far will stay so.
            distinct = [lines if size > 0.99 * done else size for size in distinct]
        if sum(distinct) > limits.MAX_DISTINCT_CELLS:
            raise limits.too_large(limits.MAX_DISTINCT_CELLS, "different cells")
    # Saving guards a group that is called Total, or nothing. Here a bare one was added by hand.
    saved = (header, spelling.separator or ",", first_row) == (SAVED_FUNNEL, ",", 2) and all(
        cell[:1] == "'" or cell[:1].isdigit() or escape(cell) == cell for cell in coders[0].seen
    )
    numbers = np.arange(done, dtype=np.int32) + first_row
    columns = []
    for name, cell in zip(names, header, strict=True):
        texts = list(map(unescape, coders.pop(0).seen))
        codes = np.concatenate(parts.pop(0))
        if cell.strip() or any(texts):
            columns.append(replace(Column.of_text(name, texts, codes), row_numbers=numbers))
    marks = {decimal_mark([text for text in c.levels[:200] if text]) for c in columns} - {None}
    spelling = replace(spelling, evident_decimal=marks.pop() if len(marks) == 1 else None)
    return [unify_case(replace(c, spelling=spelling), match_case) for c in columns], saved


def _fit(row: Row, width: int, number: int) -> Row:
    if filled_places(row[width:]):
        raise ValueError(
            f"Row {number} has {filled_places(row)[-1] + 1} cells, but the header has {width}. "
            "A cell that holds the separator, as 1,5 does, needs quotes around it."
        )
    return row[:width] + [""] * (width - len(row))


def empty_rows_and_notes(columns: list[Column]) -> dict[int, str]:
    """By position. A note is a lone remark in the first column, after the last row of data."""
    empty = np.ones(len(columns[0]), bool)
    for column in columns:
        empty &= column.blanks()
    rows, notes = np.flatnonzero(~empty), list[int]()
    for above, position in zip(rows[-2:-20:-1].tolist(), rows[:-19:-1].tolist(), strict=False):
        text, *others = (column.text(position) for column in columns)
        if not others or any(others) or is_value(text):
            break
        if len(text.split()) > 4 or ":" in text or not text[:1].isalnum() or position > above + 1:
            notes.insert(0, position)
    return dict.fromkeys(np.flatnonzero(empty).tolist(), "") | dict.fromkeys(notes, "a note")
