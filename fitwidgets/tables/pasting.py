"""Reads counts pasted from a spreadsheet."""

from __future__ import annotations

import re
from itertools import product

import numpy as np

from fitwidgets.tables import delimited, labels, outcomes
from fitwidgets.tables.column import Column
from fitwidgets.tables.escaping import TOTAL, unescape
from fitwidgets.tables.limits import MAX_PASTED_CHARACTERS
from fitwidgets.tables.numerals import is_number, parse_numbers
from fitwidgets.tables.spelling import Spelling, UnreadableError

_EXAMPLE = "Paste a name, converted and users on each line, as in: Desktop, 150, 500."
# In order of precedence: "converted users" are the converted, "not converted" are not.
_ROLES = {
    "rate": r"\brate\b|%|percent|share|ratio\b",
    "others": r"\b(not|non|un|no\b)\W?|fail|lost|reject|bounce|drop",
    "converted": r"conver|success|purchas|bought|buy|order|sign.?up|admit|click|won|win|\byes\b",
    "users": r"user|total|visit|applica|trial|session|size|people|sample|view|sent|^n$",
}


def parse_counts(text: str) -> dict[str, tuple[int, int]]:
    r"""(converted, users) by name, from cells split by tabs, commas or semicolons.

    The header and the names are optional. Without a header, converted comes before users.

    >>> parse_counts("device\tusers\tconverted\nDesktop\t1,500\t150")
    {'Desktop': (150, 1500)}
    """
    if len(text) > MAX_PASTED_CHARACTERS:
        raise ValueError(f"Paste at most {MAX_PASTED_CHARACTERS:,} characters, or use read_table.")
    rows = _rows(text.removeprefix("\ufeff"))
    header = None if any(map(is_number, (c.strip() for c in rows[0][-2:]))) else rows.pop(0)
    if not rows:
        raise ValueError(f"There are no counts in the pasted text. {_EXAMPLE}")
    roles = _roles(header, rows)
    # Names stand before the counts or, failing that, in columns of text after them.
    wordy = [
        at for at in range(len(rows[0])) if not any(is_number(row[at].strip()) for row in rows)
    ]
    places = range(min(roles.values())) or wordy
    names = [_name([row[at] for at in places], number) for number, row in enumerate(rows, 1)]
    counts = _counts(rows, names, roles)
    adds_up = counts[-1] == tuple(map(sum, zip(*counts[:-1], strict=True)))
    if adds_up and TOTAL.fullmatch(rows[-1][0].strip()):
        del names[-1], counts[-1]
    groups: dict[str, tuple[int, int]] = {}
    for name, pair in zip(names, counts, strict=True):
        if name in groups:
            raise ValueError(f"Two pasted rows are named {name!r}. Give each group one row.")
        groups[name] = pair
    return groups


def _rows(text: str) -> list[list[str]]:
    # A spreadsheet's clipboard has tabs, and then any comma is part of a cell.
    unquoted = re.sub(r'"[^"]*"', "", text)
    separator = "\t" if re.search(r"\S *\t+ *\S", unquoted) else delimited.find_separator(text)
    if separator == "," and re.search(r", ", unquoted) and '"' not in text:
        # Typed as "Desktop, 1,500, 12,000": only the commas before spaces separate.
        spaced = re.sub(r"(?<=\d),(?=\d{3}\b)", "\u202f", text)
        text = (
            spaced if all(line.count(",") for line in spaced.split("\n") if line.strip()) else text
        )
    rows = [row for row in delimited.split_rows(text, separator) if "".join(row).strip()]
    while len(rows) > 1 and sum(bool(cell.strip()) for cell in rows[0]) == 1:
        if any(is_number(cell.strip()) for cell in rows[0]):
            break
        del rows[0]  # A title
    used = sorted({place for row in rows for place, cell in enumerate(row) if cell.strip()})
    if len(used) < 2:
        raise ValueError(f"The pasted text needs two columns of counts. {_EXAMPLE}")
    for row in rows:
        if len(row) <= used[-1]:
            raise ValueError(
                f"The row {separator.join(row)[:60]!r} has fewer cells than another. {_EXAMPLE} "
                "If commas separate the cells, put quotes around numbers like 1,000."
            )
    return [[row[place] for place in used] for row in rows]


def _roles(header: list[str] | None, rows: list[list[str]]) -> dict[str, int]:
    """The places of the converted, and of the users or of those who did not convert."""
    numeric = [
        place
        for place in range(len(rows[0]))
        if any(is_number(row[place].strip()) and "%" not in row[place] for row in rows)
    ]
    named: dict[str, list[int]] = {}
    for place in numeric if header else ():
        title = header[place].strip().casefold().replace("_", " ") if header else ""
        role = next((role for role, words in _ROLES.items() if re.search(words, title)), "")
        named.setdefault(role, []).append(place)
    places = [place for place in numeric if place not in named.get("rate", ())]
    # The first of three columns of numbers may hold names, such as years.
    choices = [places, places[1:]] if len(places) == 3 and places[0] == 0 else [places]
    for places, other in product(choices, ("users", "others")):
        pair = [[p for p in named.get(role, ()) if p in places] for role in ("converted", other)]
        if all(len(found) == 1 for found in pair):
            return {"converted": pair[0][0], other: pair[1][0]}
    places = choices[-1]
    if len(places) != 2 or "others" in named:
        raise ValueError(
            f"Cannot tell which pasted columns are the counts. {_EXAMPLE} "
            'Or add a header that says "converted" and "users".'
        )
    if places[0] in named.get("users", ()) or places[1] in named.get("converted", ()):
        places.reverse()
    return {"converted": places[0], "users": places[1]}


def _name(cells: list[str], number: int) -> str:
    parts = labels.name_blank(list(map(unescape, cells)))
    if not parts:
        return f"Group {number}"
    return parts[0] if len(parts) == 1 else labels.join(parts)


def _counts(
    rows: list[list[str]], names: list[str], roles: dict[str, int]
) -> list[tuple[int, int]]:
    cells = [row[place].strip() for row in rows for place in roles.values()]
    try:
        numbers = parse_numbers(cells, Spelling(usual_decimal=None), whole=True).reshape(-1, 2)
    except UnreadableError as failure:
        name = names[cells.index(failure.cell) // 2]
        raise ValueError(f"Group {name!r} has {failure} {_EXAMPLE}") from None
    everyone = numbers.sum(axis=1) if "others" in roles else numbers[:, 1]
    pair = outcomes.checked_pairs(
        Column("converted", numbers[:, 0]),
        Column("users", everyone),
        lambda row: f"group {names[row]!r}",
    )
    return list(zip(*(each.astype(np.int64).tolist() for each in pair), strict=True))
