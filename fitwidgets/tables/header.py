"""Finds the row of column names, below any title."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from fitwidgets.tables.dates import is_date
from fitwidgets.tables.escaping import unescape
from fitwidgets.tables.numerals import is_number
from fitwidgets.tables.spelling import NO_MEASURE

Row = list[str]


def filled_places(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row) if cell.strip()]


def is_value(cell: str) -> bool:
    return is_number(cell.strip()) or is_date(cell.strip())


def find_header(head: list[Row]) -> int:
    """The first row as wide as the data, unless it is a title that happens to be as wide."""
    places = [filled_places(row) for row in head]
    spans = Counter(filled[-1] for filled in places if len(filled) > 1)
    if not spans:
        return next(at for at, filled in enumerate(places) if filled)
    usual = max(spans, key=lambda span: (spans[span], span))
    wide = [at for at, filled in enumerate(places) if len(filled) > 1 and filled[-1] >= usual]
    top = wide[0]
    if (below_title := _header_below_a_wide_title(head, wide)) is not None:
        return below_title
    above = places[top - 1] if top else []
    if (len(above) > 1 or above == [usual]) and not _reads_as_header(head, top):
        # It lacks the first name, as pandas writes it, or the rows are too long for it.
        return top - 1
    if len(_values(head[top])) == len(places[top]):
        raise ValueError(
            f"Row {top + 1} holds values where the column names should be. Add a row of names "
            f"above it, or pass header_row={top + 1} if these are the names."
        )
    return top


def _header_below_a_wide_title(head: list[Row], wide: list[int]) -> int | None:
    """A row of names that a gap or a comment sets apart, with no data above it."""
    numeric = {place for place, cell in enumerate(head[wide[-1]]) if is_value(cell)}
    for before, at in pairwise(wide[:-1][:10]):
        named, title = filled_places(head[at]), filled_places(head[before])
        if before != wide[0] and any(is_value(head[before][p]) for p in numeric & set(title)):
            break
        set_apart = at > before + 1 or head[before][0].startswith("#")
        # Among rows of text alone, a header cannot be told from data after an empty row.
        stands_out = len(filled_places(head[wide[0]])) < len(named) or (
            numeric and numeric <= set(named)
        )
        if set_apart and stands_out and _reads_as_header(head, at):
            return at
    return None


def _values(row: Row) -> list[str]:
    return list(filter(is_value, row))


def _reads_as_header(head: list[Row], at: int) -> bool:
    """Names are not values or gaps, and do not come again in their columns."""
    names = head[at]
    return not (
        any(is_value(name) or name.strip().lower() in NO_MEASURE for name in names[1:] if name)
        or is_value(names[0])
        or any(
            name.strip() and name == cell
            for row in head[at + 1 :]
            if row != names
            for name, cell in zip(names, row, strict=False)
        )
    )


def column_names(header: Row) -> list[str]:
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
