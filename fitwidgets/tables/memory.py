"""Counts converted and users by group, for a table in memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fitwidgets.core.checks import Ints
from fitwidgets.tables import labels, outcomes
from fitwidgets.tables.column import Codes
from fitwidgets.tables.sources import InMemory
from fitwidgets.tables.tally import Tally, combine, sum_by

_ROWS_AT_ONCE = 65_536


class MemoryCounter:
    """Reads the outcome once, for any number of groupings. Errors name a group of `named_by`."""

    def __init__(
        self,
        source: InMemory,
        outcome: str,
        users: str | None,
        success: Any = None,
        named_by: Sequence[str] = (),
    ) -> None:
        self._source = source
        self._named_by = named_by
        self._outcome = source.column(outcome)
        self._weights = None
        if users is None:
            self._verdicts = outcomes.verdicts(self._outcome, success)
            self.dropped = int(np.count_nonzero(self._verdicts == outcomes.MISSING))
            self.converted = int(np.count_nonzero(self._verdicts == outcomes.YES))
            self.users = len(self._verdicts) - self.dropped
        else:
            pairs = outcomes.checked_pairs(self._outcome, source.column(users), self._place)
            known = ~np.isnan(pairs[0] + pairs[1])
            self._weights = [np.where(known, each, 0.0) for each in (*pairs, known)]
            self.converted, self.users, rows = (int(each.sum()) for each in self._weights)
            self.dropped = len(known) - rows

    def _place(self, row: int) -> str:
        if not self._named_by:
            return self._outcome.place(row)
        cells = (self._source.column(name).take(np.array([row])) for name in self._named_by)
        name = labels.join(labels.name_blank(labels.labels(c.levels))[0] for c in cells)
        in_file = self._outcome.row_numbers is not None
        return f"group {name!r}" + f" ({self._outcome.place(row)})" * in_file

    def tally(self, by: Sequence[str]) -> Tally:
        columns = [self._source.column(name) for name in by]
        for column in columns:
            if column.case_in_doubt:
                raise ValueError(
                    "Column {!r} holds both {!r} and {!r}. Pass match_case=False to read_table if "
                    "they are one group, or match_case=True if they are two.".format(
                        column.name, *column.case_in_doubt
                    )
                )
        keys, codes = combine(columns)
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
