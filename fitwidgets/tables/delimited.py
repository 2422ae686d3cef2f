"""Splits CSV or TSV text into rows."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from fitwidgets.tables.limits import (
    MAX_CELLS,
    MAX_LINE_CHARACTERS,
    require_within_limits,
    too_large,
)

# On a tie the earlier wins, since commas also turn up inside numbers.
SEPARATORS = "\t;|,"


def decode(data: bytes, encoding: str | None) -> str:
    if encoding is not None:
        return data.decode(encoding).removeprefix("\ufeff")
    # It obeys a byte-order mark, then tries these in order. Detectors that weigh statistics
    # misread short files, even with a mark.
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    guessed = decoded.contains_replacement_characters or not used.startswith(
        ("utf", "windows-1252")
    )
    if guessed or "\0" in text[:4]:
        raise ValueError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or xlsx, "
            'or name its encoding, as in encoding="cp1251" or encoding="utf-16-le".'
        )
    return text


def require_modest_size(text: str) -> None:
    """Refuses from a quick count of line ends and separators, before any row is built."""
    stretch = MAX_LINE_CHARACTERS
    for start in range(0, len(text) - stretch, stretch // 2):
        if all(text.find(end, start, start + stretch + 1) < 0 for end in "\n\r"):
            raise too_large(stretch, "characters in a line")
    lines = max(map(text.count, "\n\r"))
    require_within_limits(rows=lines - 1, columns=1)
    if len(text) > MAX_CELLS and lines + max(map(text.count, SEPARATORS)) > MAX_CELLS:
        raise too_large(MAX_CELLS, "cells")


def find_separator(text: str) -> str:
    """The separator that gives the most of the first rows one width."""

    def rows_of_one_width(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(ValueError):
            for row in islice(split_rows(text[:1_000_000], separator), 200):
                widths[len(row)] += 1
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    best = max(SEPARATORS, key=rows_of_one_width)
    return best if rows_of_one_width(best) else ","


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    # A StringIO would hold four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    del text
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
