"""The ways to group one column, as categories or as bins, and which of them to show."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from fitwidgets import metrics
from fitwidgets.funnel import chance
from fitwidgets.tables.count.tally import MOST_UNBINNED_VALUES, Tally
from fitwidgets.tables.frames.uses import ID_NAME

if TYPE_CHECKING:
    from fitwidgets.tables.count.engine import EngineTally

_WIDEST_AMOUNTS = 1e14
"""Whole numbers spread wider than this are hashes."""


class Candidate:
    """One way to group a column, with its scores."""

    def __init__(self, tally: Tally | EngineTally, binned: bool = False) -> None:
        self.tally, self.binned = tally, binned
        self.profile = profile = tally.profile()
        # Groups with the same counts have the likelihood of one group that holds them all.
        converted, users = profile.converted * profile.repeats, profile.users * profile.repeats
        self.converted, self.users = int(converted.sum()), int(users.sum())
        self.constant, model = map(float, metrics.grouping_losses(converted, users))
        self.raw = float(metrics.share_removed(self.constant, model))
        self.one_user_a_group = bool(profile.users.max() == 1)
        self.chance = self.raw
        if self.constant and profile.groups > 1 and not self.one_user_a_group:
            luck = chance.expected_gain(profile.users, profile.repeats, self.converted)
            # Where every shuffle scores the same, rounding must not invent a score.
            if not math.isclose(luck / self.constant, self.raw, rel_tol=1e-12):
                self.chance = luck / self.constant
        self.score = self.raw - self.chance

    def beats_luck(self, level: float, rows_a_user: float = 1) -> bool:
        """With `rows_a_user`, the table is only as much evidence as one that much smaller."""
        if not self.score > 0:
            return False
        sizes, repeats, converted = self.profile.users, self.profile.repeats, self.converted
        if rows_a_user > 1:
            sizes = np.maximum(np.round(sizes / rows_a_user), 1).astype(np.int64)
            users = int(sizes @ repeats)
            converted = min(max(round(converted / self.users * users), 1), users - 1)
        gain = self.raw * self.constant / rows_a_user
        return chance.beats_luck(gain, sizes, repeats, converted, level)


def best_candidate(name: str, tally: Tally | EngineTally, level: float) -> tuple[Candidate, bool]:
    """The column as categories or as quantile bins, and whether that beats luck."""
    few = isinstance(tally, Tally) and np.count_nonzero(tally.users) <= MOST_UNBINNED_VALUES
    scale = "labels" if few else tally.scale()
    first = Candidate(tally.binned(), binned=True) if scale == "continuous" else Candidate(tally)
    if scale != "whole" or (first.one_user_a_group and _are_ids(name, first)):
        return first, first.beats_luck(level)
    # Whole numbers may be codes or amounts. Only amounts keep most of their score when they share
    # a bin with their neighbours. The two tries share the column's allowance of luck.
    binned = Candidate(tally.binned(), binned=True)
    for candidate in (binned, first) if binned.score > first.score / 2 else (first, binned):
        if candidate.beats_luck(level / 2):
            return candidate, True
    return binned if _has_a_tail(first) else first, False


def _are_ids(name: str, column: Candidate) -> bool:
    """Row numbers leave few gaps, and would show only how the table was sorted."""
    if ID_NAME.fullmatch(name):
        return True
    return not 1.5 * column.profile.groups < column.tally.span() < _WIDEST_AMOUNTS


def _has_a_tail(column: Candidate) -> bool:
    """The largest or smallest of amounts are rare, whereas codes are as common at either end."""
    if not isinstance(column.tally, Tally) or column.profile.groups > 1000:
        return False
    sizes, fifth = column.tally.users, len(column.tally.users) // 5
    return bool(min(sizes[:fifth].mean(), sizes[-fifth:].mean()) < 0.6 * sizes.mean())
