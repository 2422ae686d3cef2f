"""Turns several rows a person into one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitwidgets.tables import labels
from fitwidgets.tables.column import Codes, Column, factorize
from fitwidgets.tables.count.outcomes import MISSING, YES, Outcome, verdicts
from fitwidgets.tables.count.tally import MOST_UNBINNED_VALUES
from fitwidgets.tables.frames.sources import InEngine, InMemory, data_rows

SEVERAL = "(several)"


def one_row_each(
    source: InMemory | InEngine, outcome: Outcome, wanted: Sequence[str]
) -> tuple[InMemory, Outcome]:
    """A person converted if any of their rows did. A row that names nobody is a person too."""
    assert outcome.user is not None
    rows = data_rows(source, outcome.columns + ([*wanted] if isinstance(source, InEngine) else []))
    ids = rows.column(outcome.user)
    levels, codes = ids.coded()
    codes = np.where(ids.blanks(), len(levels) + np.arange(len(codes)), codes)
    people, person = np.unique(codes, return_inverse=True)
    said = verdicts(rows.column(outcome.name), outcome.success)
    converted = np.full(len(people), np.nan)
    converted[person[said != MISSING]] = 0
    converted[person[said == YES]] = 1

    def column(name: str) -> Column:
        if name == outcome.name:
            return Column(name, converted)
        return _by_person(rows.column(name), person, len(people))

    note = f"Counted each {outcome.user!r} once: {len(person):,} rows are {len(people):,} users."
    return InMemory(rows.names, column, (*rows.notes, note), checked=True), Outcome(outcome.name)


def _by_person(column: Column, person: Codes, people: int) -> Column:
    """Where a person's rows differ, an amount is their smallest, and a label is "(several)"."""
    levels, codes = column.coded()
    is_amount = column.kind != "text" and not column.ambiguous
    is_amount = is_amount and int(np.count_nonzero(np.bincount(codes))) > MOST_UNBINNED_VALUES
    if is_amount and column.is_text:
        levels, codes = factorize(column.measures())
    filled = ~column.blanks()
    low, high = np.full(people, len(levels)), np.full(people, -1)
    np.minimum.at(low, person[filled], codes[filled])
    np.maximum.at(high, person[filled], codes[filled])
    if is_amount:
        if (high < 0).any():
            gap = np.full(1, None, levels.dtype if levels.dtype.kind == "M" else np.float64)
            levels = np.append(levels, gap)
        return Column(column.name, levels[low])
    low[low < high] = len(levels) + 1
    each = Column.of_text(column.name, [*labels.labels(levels), None, SEVERAL], low)
    return replace(
        each.take(slice(None)), spelling=column.spelling, case_in_doubt=column.case_in_doubt
    )
