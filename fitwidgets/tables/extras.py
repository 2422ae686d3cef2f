"""Sets aside the rows below a header that are not data, whatever the table came from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fitwidgets.tables.column import Column, is_value
from fitwidgets.tables.questions import AmbiguousError, yes_or_no
from fitwidgets.tables.spelling import is_gap
from fitwidgets.tables.totals import find_totals

TOTAL = "the total"
_UNIT = re.compile(r"\(\D.*\)|\[\D.*\]")


def without_extras(
    columns: Sequence[Column], skip_totals: bool | None, known: dict[int, str] | None = None
) -> tuple[list[Column], list[str]]:
    """The columns without such rows, and what those were. `known` ones go too; "" goes unsaid."""
    extras, question = find_extras(columns, skip_totals, known or {})
    if question:
        raise question
    skipped = []
    for what in filter(None, dict.fromkeys(extras.values())):
        places = [position for position, each in extras.items() if each == what]
        more = f" and {len(places) - 3:,} more" * (len(places) > 3)
        skipped.append(f"{what} in {', '.join(map(columns[0].place, places[:3]))}{more}")
    return without(columns, extras), skipped


def find_extras(
    columns: Sequence[Column], skip_totals: bool | None, known: dict[int, str], counts: bool = False
) -> tuple[dict[int, str], AmbiguousError | None]:
    """What each such row is, by position; and a question, if the totals may be data after all."""
    extras = dict(known)
    if len(columns) < 2:
        return extras, None
    rows = np.delete(np.arange(len(columns[0])), list(extras))
    repeats = rows
    for column in columns:  # Files joined end to end repeat their header.
        if len(repeats):
            same = column.by_row(column.levels == column.name) if column.is_text else None
            repeats = repeats[:0] if same is None else repeats[same[repeats]]
    extras |= dict.fromkeys(repeats.tolist(), "the header again")
    extras |= second_header(columns, [row for row in rows[:200].tolist() if row not in extras])
    if skip_totals is False:
        return extras, None
    rows = np.delete(np.arange(len(columns[0])), list(extras))
    found, sure = find_totals([c.take(rows) for c in columns] if extras else columns, counts=counts)
    extras |= dict.fromkeys(rows[found].tolist(), TOTAL)
    if sure or skip_totals:
        return extras, None
    first = int(rows[found[0]])
    shown = ", ".join(filter(None, (column.text(first) for column in columns[:6])))
    more = f", as do {len(found) - 1:,} more" * (len(found) > 1)
    return extras, AmbiguousError(
        f"{columns[0].place(first).capitalize()} ({shown[:80]}) looks like a total or an average "
        f"of other rows{more}. Is it one, or is it data?",
        yes_or_no("skip_totals", "A total, to be left out", "Data, to be kept"),
    )


def without(columns: Sequence[Column], extras: dict[int, str]) -> list[Column]:
    if not extras:
        return list(columns)
    columns = list(columns)
    if sum(what == TOTAL for what in extras.values()) > 1:
        # A pivot table writes each outer label once, above the rows that it covers.
        for place, (outer, inner) in enumerate(pairwise(columns)):
            if not (outer.is_text and outer.codes is not None and inner.kind == "text"):
                break
            above = np.maximum.accumulate(np.where(outer.blanks(), 0, np.arange(len(outer))))
            columns[place] = replace(outer, codes=outer.codes[above])
    rows = np.delete(np.arange(len(columns[0])), list(extras))
    return [column.take(rows) for column in columns]


def second_header(columns: Sequence[Column], rows: list[int]) -> dict[int, str]:
    """Units or a survey's questions: words right below the header, above numbers or dates."""
    texts = [[column.text(row) for column in columns] for row in rows[:2]]
    for depth, cells in enumerate(texts, 1):
        if any(cell.startswith('{"ImportId"') for cell in cells):  # From Qualtrics
            return dict.fromkeys(rows[:depth], "more of the header")
    if len(rows) < 2:
        return {}
    if re.fullmatch(r"[-–—=:+]{2,}", "".join(texts[0])):
        return {rows[0]: "dashes"}
    filled = [
        (cell, c)
        for cell, c in zip(texts[0], columns, strict=True)
        if _UNIT.fullmatch(cell) or not is_gap(cell)
    ]
    if any(is_value(cell) or not column.is_text for cell, column in filled):
        return {}
    below = [(cell, list(map(column.text, rows[1:]))) for cell, column in filled]
    above_values = {
        cell
        for cell, texts in below
        if (known := [text for text in texts[:20] if not is_gap(text)])
        and all(map(is_value, known))
    }
    if above_values and all(_UNIT.fullmatch(cell) for cell, _ in filled):
        return {rows[0]: "units"}
    alone = len(above_values) > 1 and not any(cell in texts for cell, texts in below)
    return {rows[0]: "more of the header"} if alone else {}
