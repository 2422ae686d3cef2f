"""Counts converted and users by group, for a table in memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fitwidgets.core.checks import Floats, Ints
from fitwidgets.tables import labels
from fitwidgets.tables.column import Codes, Column
from fitwidgets.tables.count import outcomes
from fitwidgets.tables.count.tally import Tally, combine, sum_by
from fitwidgets.tables.frames.sources import InMemory
from fitwidgets.tables.questions import AmbiguousError, Choice

_ROWS_AT_ONCE = 65_536


class MemoryCounter:
    """Reads the outcome once, for any number of groupings. Errors name a group of `named_by`."""

    def __init__(
        self, source: InMemory, outcome: outcomes.Outcome, named_by: Sequence[str] = ()
    ) -> None:
        self._source = source
        self._named_by = named_by
        self._outcome = source.column(outcome.name)
        self._pairs = self._weights = None
        if outcome.users is not None:
            users = source.column(outcome.users)
            if outcome.count is not False:
                self._require_counts(users)
            self._pairs = outcomes.checked_pairs(self._outcome, users, self._place)
        else:
            self._verdicts = outcomes.verdicts(self._outcome, outcome.success)
            if outcome.count:
                repeats = outcomes.checked_counts(source.column(outcome.count), self._place)
                self._pairs = self.by_row()[0] * repeats, repeats
        if self._pairs is None:
            self.dropped = int(np.count_nonzero(self._verdicts == outcomes.MISSING))
            self.converted = int(np.count_nonzero(self._verdicts == outcomes.YES))
            self.users = len(self._verdicts) - self.dropped
        else:
            known = ~np.isnan(self._pairs[0] + self._pairs[1])
            self._weights = [np.where(known, each, 0.0) for each in (*self._pairs, known)]
            self.converted, self.users, rows = (int(each.sum()) for each in self._weights)
            self.dropped = len(known) - rows
        self.notes = source.notes

    def by_row(self) -> tuple[Floats, Floats]:
        """Each row's converted and users, NaN where missing."""
        return self._pairs or (
            np.array([0, 1, np.nan])[self._verdicts],
            np.ones(len(self._verdicts)),
        )

    def _require_counts(self, users: Column) -> None:
        """Yes or no beside a size is a frequency table, unless it is one row a group, as saved."""
        outcome, others = self._outcome, set(self._source.names) - {self._outcome.name, users.name}
        if not outcomes.is_yes_or_no(outcome) or not (users.counts() > 1).any():
            return
        choices = [Choice("Yes or no, for all of them", {"users": None, "count": users.name})]
        if outcome.kind == "number" and outcome.levels.dtype.kind != "b":
            if not (outcome.counts() == 1).any():
                return
            groups: Any = self._source.column(others.pop()).coded()[1] if len(others) == 1 else []
            if len(np.unique(groups)) == len(outcome):
                return
            choices.append(Choice("How many of them converted", {"count": False}))
        raise AmbiguousError(
            f"Column {outcome.name!r} holds only yes and no, or 1 and 0. What does it say of the "
            f"users that {users.name!r} counts?",
            choices,
            for_reader=False,
        )

    def _place(self, row: int) -> str:
        if not self._named_by:
            return self._outcome.place(row)
        cells = (self._source.column(name).take(np.array([row])) for name in self._named_by)
        name = labels.join(labels.name_blank(labels.labels(c.levels))[0] for c in cells)
        in_file = self._outcome.row_numbers is not None
        return f"group {name!r}" + f" ({self._outcome.place(row)})" * in_file

    def tally(self, by: Sequence[str]) -> Tally:
        keys, codes = combine([self._source.column(name) for name in by])
        size = len(keys[0])
        if self._weights is None:
            converted, users = self._count_verdicts(codes, size)
            rows = users
        else:
            converted, users, rows = (sum_by(codes, size, each) for each in self._weights)
        present = rows > 0
        if present.all():
            return Tally(keys, converted, users)
        return Tally([key.take(present) for key in keys], converted[present], users[present])

    def _count_verdicts(self, codes: Codes, size: int) -> tuple[Ints, Ints]:
        """One pass counts every verdict of every group, a piece at a time to spare memory."""
        counts = np.zeros((size, 3), np.min_scalar_type(len(codes)))
        for start in range(0, len(codes), _ROWS_AT_ONCE):
            piece = slice(start, start + _ROWS_AT_ONCE)
            cells = np.multiply(codes[piece], 3, dtype=np.intp, casting="unsafe")
            cells += self._verdicts[piece]
            np.add.at(counts.reshape(-1), cells, counts.dtype.type(1))
        converted = counts[:, outcomes.YES].astype(np.int64)
        return converted, converted + counts[:, outcomes.NO]

    survey = tally
