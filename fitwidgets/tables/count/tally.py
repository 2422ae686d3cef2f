"""Counts by group, before anyone needs the groups' names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core.checks import Ints
from fitwidgets.core.limits import MAX_GROUPS
from fitwidgets.tables import labels
from fitwidgets.tables.column import Codes, Column, factorize

BINS = 10
MOST_UNBINNED_VALUES = 20
Scale = Literal["labels", "whole", "continuous"]


@dataclass(frozen=True, eq=False)
class Profile:
    """All that a score needs: `repeats` groups have each (converted, users), and none is empty."""

    converted: Ints
    users: Ints
    repeats: Ints

    @classmethod
    def of(cls, converted: Ints, users: Ints, repeats: Ints | None = None) -> Profile:
        """Merges equal pairs and sorts them, so that the order of the rows leaves no trace."""
        sizes, size_codes = factorize(users)
        hits, hit_codes = factorize(converted)
        codes: Codes = np.multiply(size_codes, len(hits), dtype=np.int64)
        codes += hit_codes
        pairs, codes = factorize(codes)
        totals = sum_by(codes, len(pairs), repeats)
        pairs, totals = pairs[totals > 0], totals[totals > 0]
        users = sizes[pairs // len(hits)].astype(np.int64)
        kept = users > 0
        return cls(hits[pairs % len(hits)].astype(np.int64)[kept], users[kept], totals[kept])

    @property
    def groups(self) -> int:
        return int(self.repeats.sum())


@dataclass(frozen=True, eq=False)
class Tally:
    """Group i has row i of each of `keys` as its labels.

    Bins keep their order, and have the `highs` of their ranges.
    """

    keys: Sequence[Column]
    converted: Ints
    users: Ints
    highs: Any = ()

    def settled(self) -> Tally:
        """Itself, unless it must be asked whether two labels are one."""
        for key in self.keys:
            key.require_settled_case()
        return self

    def groups(self) -> dict[str, tuple[int, int]]:
        """(converted, users) by name, in order of their labels."""
        if len(self.users) > MAX_GROUPS:
            raise too_many_groups([key.name for key in self.keys])
        names, ranks = [], []
        for key in self.keys:
            texts = labels.labels(key.levels)
            names.append(key.by_row(np.array(labels.name_blank(texts), object)))
            ranks.append(key.by_row(labels.ranks(texts)))
        order = np.arange(len(self.users)) if len(self.highs) else np.lexsort(ranks[::-1])
        parts = [each[order].tolist() for each in names]
        joined = parts[0] if len(parts) == 1 else map(labels.join, zip(*parts, strict=True))
        counts = zip(self.converted[order].tolist(), self.users[order].tolist(), strict=True)
        return dict(zip(joined, counts, strict=True))

    def compact(self) -> Tally:
        """In the narrowest integers, for keeping: an ID column has as many groups as rows."""
        keys = [replace(key, levels=_narrow(key.levels)) for key in self.keys]
        return replace(
            self, keys=keys, converted=_narrow(self.converted), users=_narrow(self.users)
        )

    def profile(self) -> Profile:
        return Profile.of(self.converted, self.users)

    def scale(self) -> Scale:
        if len(self.keys) > 1 or self.keys[0].kind == "text":
            return "labels"
        values = self._amounts
        if values.dtype.kind == "M" or (
            values.dtype.kind == "f" and (np.floor(values) < values).any()
        ):
            return "continuous"
        return "whole"

    @cached_property
    def _amounts(self) -> NDArray[Any]:
        return self.keys[0].without_strays().positions()

    def span(self) -> float:
        return float(np.nanmax(self._amounts)) - float(np.nanmin(self._amounts))

    def with_bins(self, place: int, bins: Tally) -> Tally:
        """With one of its keys cut as `bins`, a `binned` tally of that key alone, is."""
        values = self.keys[place].without_strays().positions()
        codes = np.searchsorted(bins.highs, values).clip(max=len(bins.highs) - 1)
        names = np.append(bins.keys[0].levels[: len(bins.highs)], [None])
        key = Column(bins.keys[0].name, names, np.where(values == values, codes, len(bins.highs)))
        keys, rows = combine([*self.keys[:place], key, *self.keys[place + 1 :]])
        converted, users = (
            sum_by(rows, len(keys[0]), each) for each in (self.converted, self.users)
        )
        return Tally([key.take(users > 0) for key in keys], converted[users > 0], users[users > 0])

    def binned(self) -> Tally:
        """The one key cut at the quantiles of its users. Equal values share a bin."""
        values, converted, users = self._amounts, self.converted, self.users
        if values.dtype != self.keys[0].levels.dtype:
            values, codes = factorize(values)
            converted, users = (sum_by(codes, len(values), each) for each in (converted, users))
        known = (values == values) & (users > 0)
        blank = int(converted[~known].sum()), int(users[~known].sum())
        values, converted, users = values[known], converted[known], users[known]
        bins = bin_number(np.cumsum(users), users, int(users.sum()))
        starts = np.flatnonzero(np.diff(bins, prepend=-1))
        ends = np.append(starts[1:], len(values))[: len(starts)] - 1
        sums = (np.add.reduceat(each, starts) for each in (converted, users))
        return tally_of_bins(self.keys[0].name, values[starts], values[ends], *sums, blank=blank)


def _narrow(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind != "i" or values.min() < 0:
        return values
    return values.astype(np.min_scalar_type(values.max()))


def bin_number(users_so_far: Any, users: Any, total: Any) -> Any:
    """The quantile bin of a value's middle user, for arrays and for an engine's expressions."""
    return (users_so_far * 2 - users) * BINS // (total * 2)


def tally_of_bins(
    name: str,
    lows: NDArray[Any],
    highs: NDArray[Any],
    converted: Ints,
    users: Ints,
    *,
    blank: tuple[int, int],
) -> Tally:
    """Ascending bins named by their ranges, then the rows with no value."""
    ends = _short_labels(np.concatenate([lows, highs]))
    names: list[str | None] = [
        low if low == high else f"{low} to {high}"
        for low, high in zip(ends[: len(lows)], ends[len(lows) :], strict=True)
    ]
    if blank[1]:
        names.append(None)
        converted, users = np.append(converted, blank[0]), np.append(users, blank[1])
    key = Column(name, np.array(names, object), np.arange(len(names)))
    return Tally([key], converted.astype(np.int64), users.astype(np.int64), highs)


def _short_labels(values: NDArray[Any]) -> list[str | None]:
    """With the fewest digits, from four, that still tell the values apart."""
    if values.dtype.kind == "f" and (np.floor(values) < values).any():
        for digits in range(4, 17):
            rounded = np.array([float(f"{value:.{digits}g}") for value in values])
            if len(set(rounded)) == len(set(values)):
                return labels.labels(rounded)
    return labels.labels(values)


def combine(columns: Sequence[Column]) -> tuple[list[Column], Codes]:
    """The columns with one row for each combination of labels, and each row's combination."""
    keys: list[Column] = []
    codes: Codes = np.empty(0, np.int64)
    for column in columns:
        levels, own = column.coded()
        places = np.arange(len(levels)) if column.is_text or keys else None
        key = replace(column, levels=levels, codes=places, row_numbers=None)
        if keys:
            pairs, codes = factorize(codes.astype(np.int64) * len(levels) + own.astype(np.int64))
            keys = [*(k.take(pairs // len(levels)) for k in keys), key.take(pairs % len(levels))]
        else:
            keys, codes = [key], own
    if len(keys) > 1:
        keys = [_with_distinct_levels(key) for key in keys]
    return keys, codes


def _with_distinct_levels(key: Column) -> Column:
    levels, codes = key.coded()
    return replace(key, levels=levels, codes=codes)


def sum_by(codes: Codes, size: int, weights: NDArray[Any] | None = None) -> Ints:
    """Exact while the total is below 2⁵³, which is far above the limit on users."""
    return np.bincount(codes.astype(np.intp, copy=False), weights, size).astype(
        np.int64, copy=False
    )


def too_many_groups(by: Sequence[str]) -> ValueError:
    return ValueError(
        f"Grouping by {' and '.join(map(repr, by))} makes more than {MAX_GROUPS:,} groups, "
        "the most that a funnel holds."
    )
