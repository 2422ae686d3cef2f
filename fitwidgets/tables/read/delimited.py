"""Splits CSV or TSV text into rows."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from fitwidgets.tables.limits import (
    MAX_CELLS,
    MAX_LINE_CHARACTERS,
    require_within_limits,
    too_large,
)
from fitwidgets.tables.numerals import is_number

# On a tie the earlier wins, since commas also turn up inside numbers.
SEPARATORS = "\t;|,"


def find_encoding(data: bytes) -> tuple[str, str]:
    """The encoding, and what kind of file this seems to be."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data), encoding_era=chardet.EncodingEra.MODERN_WEB)
    return found["encoding"] or "utf-8", found["mime_type"] or ""


def text_lines(data: bytes, encoding: str, kind: str = "") -> Iterator[str]:
    """Decoded as they are needed, since the whole text could take four bytes a character."""
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    try:
        yield next(lines, "").removeprefix("\ufeff")
        yield from lines
    except UnicodeError:
        seems = f": it seems to be {kind}" if kind and not kind.startswith("text/") else ""
        raise ValueError(
            f"The file is not text in {encoding}{seems}. Save it as CSV UTF-8 or xlsx, name its "
            'encoding, as in encoding="cp1251", or pass it as a polars or pandas frame.'
        ) from None


def counted_lines(data: bytes) -> int:
    """Refuses a file from a quick count of line ends and separators, before any row is built."""
    stretch = MAX_LINE_CHARACTERS
    for start in range(0, len(data) - stretch, stretch // 2):
        if all(data.find(end, start, start + stretch + 1) < 0 for end in b"\n\r"):
            raise too_large(stretch, "characters in a line")
    lines = max(map(data.count, b"\n\r"))
    require_within_limits(rows=lines - 1, columns=1)
    if len(data) > MAX_CELLS and lines + max(map(data.count, SEPARATORS.encode())) > MAX_CELLS:
        raise too_large(MAX_CELLS, "cells")
    return lines


def find_separator(lines: list[str]) -> str:
    """The separator that gives the most of the first rows one width."""

    def first_rows(separator: str) -> list[list[str]]:
        rows: list[list[str]] = []
        with suppress(ValueError):
            rows.extend(filter(None, islice(split_rows(lines, separator), 200)))
        return rows

    def rows_of_one_width(separator: str) -> int:
        widths = Counter(map(len, first_rows(separator)))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    best = max(SEPARATORS, key=rows_of_one_width)
    if rows_of_one_width(best):
        return best
    # Spaces, as R writes them, only if they split every row alike and set apart quotes or numbers.
    rows = first_rows(" ")
    alike = len(rows) > 1 and len(set(map(len, rows[1:]))) == 1 and len(rows[0]) > 1
    numeric = alike and all(is_number(row[-1]) for row in rows[1:])
    return " " if numeric or (alike and '" ' in lines[0]) else ","


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    last_good_line = 0
    try:
        for row in reader:
            yield row
            last_good_line = reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"Line {last_good_line + 1} cannot be split into cells ({error}). Look for a stray "
            'quote: one inside a cell is written twice, as in "5"" screen".'
        ) from None
