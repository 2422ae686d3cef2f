"""Finds the row of column names, below any title."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from fitwidgets.tables.column import is_value
from fitwidgets.tables.numerals import is_number
from fitwidgets.tables.questions import AmbiguousError, yes_or_no
from fitwidgets.tables.read.escaping import unescape
from fitwidgets.tables.spelling import is_gap

Row = list[str]


def filled_places(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row) if cell.strip()]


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
    # Above text alone, a row that lacks one name is the header unless the next clearly is.
    below = [
        [cell for cell in column if cell.strip()] for column in zip(*head[top + 1 :], strict=False)
    ]
    telling = any(any(map(is_value, c[:20])) or len(c) > 8 * len(set(c)) for c in below)
    return top - 1 if len(above) == usual > 1 and not telling else top


def with_row_names(header: Row, rows: list[Row], quoted: bool, row_names: bool | None) -> Row:
    """A header that is one cell short of every row, as R writes it, gets an empty name."""
    rows = [row for row in rows if filled_places(row)]
    if not rows or not all(len(row) == len(header) + 1 for row in rows):
        return header
    if not any(row[-1].strip() for row in rows):
        return header
    if row_names is None:
        firsts = [row[0] for row in rows]
        counted = len(rows) > 1 and firsts == [str(n) for n in range(1, len(rows) + 1)]
        # Two whole numbers at the end may be one, split at its decimal comma.
        named = all(
            not is_number(row[0]) and is_number(row[-1]) and "." in "".join(row[1:]) for row in rows
        )
        if len(set(firsts)) < len(firsts) or not (quoted or counted or named):
            raise AmbiguousError(
                f"Every row has {len(header) + 1} cells, but the header has {len(header)}. Unless "
                "a number such as 1,5 lacks its quotes, one column has no name. Which?",
                yes_or_no("row_names", "The first", "The last"),
            )
    return [*header, ""] if row_names is False else ["", *header]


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


def _reads_as_header(head: list[Row], at: int) -> bool:
    """Names are not values or gaps, and do not come again in their columns."""
    names = head[at]
    return not (
        any(
            is_value(name) or (is_gap(name) and name not in "#%")
            for name in names[1:]
            if name.strip()
        )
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
