"""Reads counts pasted from a spreadsheet, and says how it read them."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from fitwidgets.core import checks
from fitwidgets.tables import extras, labels
from fitwidgets.tables.column import Column
from fitwidgets.tables.count import outcomes
from fitwidgets.tables.limits import MAX_PASTED_CHARACTERS, require_within_limits
from fitwidgets.tables.numerals import is_number
from fitwidgets.tables.questions import AmbiguousError
from fitwidgets.tables.read import delimited, layout
from fitwidgets.tables.read.escaping import unescape
from fitwidgets.tables.read.header import Row, filled_places, find_header
from fitwidgets.tables.read.roles import EXAMPLE, ROLES, find_roles
from fitwidgets.tables.spelling import Spelling


class PastedRow(NamedTuple):
    """`number` counts the pasted rows from 1. `reason` says what a row that is not `used` is."""

    number: int
    cells: tuple[str, ...]
    used: bool
    reason: str


@dataclass(frozen=True)
class Paste:
    """How pasted text was read. While there is a `question`, `groups` are only the likeliest
    reading, and with a `problem` there are none. `titles` are empty strings without a header."""

    titles: tuple[str, ...]
    roles: tuple[str, ...]
    rows: tuple[PastedRow, ...]
    groups: Mapping[str, tuple[int, int]]
    question: AmbiguousError | None
    problem: str

    @property
    def unsure(self) -> bool:
        return self.question is not None


def parse_counts(text: str, **options: Any) -> dict[str, tuple[int, int]]:
    r"""(converted, users) by name, from cells split by tabs, commas or semicolons.

    The header and the names are optional. Without a header, converted comes before users. Where
    the numbers and titles leave a doubt, an `AmbiguousError` names the option that settles it.

    >>> parse_counts("device\tusers\tconverted\nDesktop\t1,500\t150")
    {'Desktop': (150, 1500)}
    """
    paste = read_paste(text, **options)
    if paste.question or paste.problem:
        raise paste.question or ValueError(paste.problem)
    return dict(paste.groups)


def read_paste(
    text: str,
    *,
    roles: Sequence[str] | None = None,
    rows: Mapping[int, bool] | None = None,
    skip_totals: bool | None = None,
    empty_as_zero: bool | None = None,
) -> Paste:
    """Reads pasted counts, and raises only if there is no table to show.

    `roles` gives each column one of `ROLES`. `rows` says whether to use a row, by its number.
    """
    grid, separator = split_paste(text)
    rows = {int(number): used for number, used in (rows or {}).items()}
    if len(grid[0]) < 2:
        raise ValueError(f"The pasted text needs two columns of counts. {EXAMPLE}")
    top = find_header(grid[: layout.HEAD_ROWS])
    has_header = not rows.get(top + 1, _holds_counts(grid[top], grid[top + 1 :]))
    start = min([top + has_header, *(number - 1 for number, used in rows.items() if used)])
    if not any(map(filled_places, grid[start:])):
        raise ValueError(f"There are no counts in the pasted text. {EXAMPLE}")
    titles = [(unescape(cell) or "") * has_header for cell in grid[top]]
    names = [title or f"column {place}" for place, title in enumerate(titles, 1)]
    names = [name + f" ({at})" * (name in names[: at - 1]) for at, name in enumerate(names, 1)]
    spelling = Spelling(None, empty_as_zero=empty_as_zero)
    columns, saved = layout.read_columns(names, iter(grid[start:]), start + 1, spelling, True)
    if skip_totals is None and saved and separator == ",":
        skip_totals = False
    chosen = {n - start - 1: used for n, used in rows.items() if start < n <= len(grid)}
    known = layout.empty_rows_and_notes(columns)
    skipped, question = extras.find_extras(columns, skip_totals, known, counts=True)
    if {at for at, what in skipped.items() if what == extras.TOTAL} <= chosen.keys():
        question = None
    skipped = dict.fromkeys(chosen, "left out by choice") | skipped
    skipped = {at: what for at, what in skipped.items() if not chosen.get(at)}
    columns = extras.without(columns, skipped)
    if roles is None:
        roles, doubt = find_roles(titles, columns)
        question = question or doubt
    elif isinstance(roles, str) or len(roles) != len(columns):
        raise ValueError(f"roles must list one role for each of the {len(columns)} columns.")
    roles = tuple(checks.one_of("role", role, ROLES) for role in roles)
    groups, problem = {}, ""
    try:
        groups = _groups(columns, roles, merge=list(skipped.values()).count(extras.TOTAL) > 1)
    except AmbiguousError as error:
        if "empty_as_zero" in error.choices[0].options:
            question = question or error
        else:
            problem = f"{error.question.partition('. ')[0]}. {EXAMPLE}"
    except ValueError as error:
        problem = str(error)
    reasons = dict.fromkeys(range(start), "a title") | ({top: "the header"} if has_header else {})
    reasons |= {start + at: what for at, what in skipped.items()}
    shown = tuple(
        PastedRow(at + 1, tuple(map(str.strip, row)), at not in reasons, reasons.get(at, ""))
        for at, row in enumerate(grid)
        if filled_places(row)
    )
    if question:
        question = AmbiguousError(question.question, question.choices, for_reader=False)
    return Paste(tuple(titles), roles, shown, MappingProxyType(groups), question, problem)


def _holds_counts(row: Row, below: list[Row]) -> bool:
    """A cross-table's titles are 0 and 1, above counts that cannot be converted and users."""
    cells = [cell.strip() for cell in row[1:]]
    if cells[:2] in (["0", "1"], ["1", "0"]):
        pairs = [(int(r[1]), int(r[2])) for r in below if r[1].isdecimal() and r[2].isdecimal()]
        if any(first > second for first, second in pairs) or not all(map(is_number, cells)):
            return False
    return any(map(is_number, cells))


def split_paste(text: str) -> tuple[list[Row], str]:
    """Rows of one width, without empty columns, and their separator."""
    if len(text) > MAX_PASTED_CHARACTERS:
        raise ValueError(f"Paste at most {MAX_PASTED_CHARACTERS:,} characters, or open a file.")
    text = text.removeprefix("\ufeff")
    unquoted = re.sub(r'"[^"]*"', "", text)
    lines = list(io.StringIO(text, newline=""))
    # A spreadsheet's clipboard has tabs, and then any comma is part of a cell.
    separator = "\t" if re.search(r"\S *\t+ *\S", unquoted) else delimited.find_separator(lines)
    if separator == "," and ", " in text and '"' not in text:
        # Typed as "Desktop, 1,500, 12,000": only the commas before spaces separate.
        spaced = [re.sub(r"(?<=\d),(?=\d{3}\b)", "\u202f", line) for line in lines]
        lines = spaced if all("," in line for line in spaced if line.strip()) else lines
    rows = list(delimited.split_rows(lines, separator)) or [[]]
    used = sorted({place for row in rows for place in filled_places(row)})
    require_within_limits(len(rows), len(used))
    for row in rows if separator == "," else ():
        if used and len(row) <= used[-1] and any(is_number(cell.strip()) for cell in row[1:]):
            raise ValueError(
                f"The row {','.join(row)[:60]!r} has fewer cells than another. {EXAMPLE} "
                "If commas separate the cells, put quotes around numbers like 1,000."
            )
    return [[row[at] if at < len(row) else "" for at in used] for row in rows], separator


def _groups(columns: list[Column], roles: Sequence[str], merge: bool) -> dict[str, tuple[int, int]]:
    """With `merge`, rows of one name add up, as those inside a pivot table's groups must."""
    counts = {r: c for r, c in zip(roles, columns, strict=True) if r not in ("name", "ignored")}
    if len(counts) < 2 or any(roles.count(role) > 1 for role in counts):
        raise ValueError(
            "Cannot tell which pasted columns are the counts: one must be the converted, and one "
            f"the users or those who did not convert. {EXAMPLE}"
        )
    parts = [
        column.by_row(np.array(labels.name_blank(list(column.levels)), object))
        for column, role in zip(columns, roles, strict=True)
        if role == "name"
    ] or [np.array([f"Group {number + 1}" for number in range(len(columns[0]))], object)]
    names = parts[0] if len(parts) == 1 else list(map(labels.join, zip(*parts, strict=True)))

    def place(row: int) -> str:
        return f"group {names[row]!r}"

    if "users" in counts:
        part = counts.get("converted", counts.get("not converted"))
        assert part is not None
        converted, users = outcomes.checked_pairs(part, counts["users"], place)
        converted = converted if "converted" in counts else users - converted
    else:
        pair = [outcomes.checked_counts(column, place) for column in counts.values()]
        everyone = Column("the row", np.nansum(pair, axis=0))
        converted, others = (
            outcomes.checked_pairs(counts[role], everyone, place)[0]
            for role in ("converted", "not converted")
        )
        users = converted + others
    groups: dict[str, tuple[int, int]] = {}
    for name, hits, size in zip(names, converted.tolist(), users.tolist(), strict=True):
        if size != size and hits == hits:
            raise ValueError(f"Group {name!r} has no count of users. {EXAMPLE}")
        if name in groups and not merge:
            raise ValueError(f"Two pasted rows are named {name!r}. Give each group one row.")
        if hits == hits:
            before = groups.get(name, (0, 0))
            groups[name] = before[0] + int(hits), before[1] + int(size)
    if not groups:
        raise ValueError(f"There are no counts in the pasted text. {EXAMPLE}")
    return groups
