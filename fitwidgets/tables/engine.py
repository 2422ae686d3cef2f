"""Counts converted and users by group inside a lazy frame's engine. Only counts come back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from fitwidgets.core.limits import MAX_GROUPS, MAX_USERS
from fitwidgets.tables import outcomes
from fitwidgets.tables.arrays import to_column
from fitwidgets.tables.limits import MAX_OUTCOME_VALUES
from fitwidgets.tables.memory import MemoryCounter
from fitwidgets.tables.sources import InEngine, InMemory, fetch
from fitwidgets.tables.tally import (
    Profile,
    Scale,
    Tally,
    bin_number,
    tally_of_bins,
    too_many_groups,
)

MAX_SURVEYED_GROUPS = 10_000
"""A ranking fetches no more groups than this for a column; the engine summarises the rest."""

_CONVERTED, _USERS, _KEY = nw.col("converted"), nw.col("users"), nw.col("key0")


class EngineCounter:
    """`MemoryCounter` for a lazy frame."""

    def __init__(
        self,
        source: InEngine,
        outcome: str,
        users: str | None,
        success: Any = None,
        named_by: Sequence[str] = (),
    ) -> None:
        self._source = source
        if users is None:
            self._read_verdicts(outcome, success)
        else:
            self._read_counts(outcome, users, named_by)

    def _value(self, name: str) -> nw.Expr:
        """A column with one way to be missing, in a type that every engine can compare."""
        dtype, value = self._source.schema[name], nw.col(name)
        if dtype in (nw.Categorical, nw.Enum, nw.String):
            value = value.cast(nw.String)
            return nw.when(value != "").then(value)
        if dtype.is_decimal() and dtype.scale:
            return value.cast(nw.Float64)
        return value.fill_nan(None) if dtype.is_float() else value

    def _read_verdicts(self, outcome: str, success: Any) -> None:
        value = self._value(outcome)
        query = self._source.frame.select(value=value).group_by("value").agg(rows=nw.len())
        found = query.head(MAX_OUTCOME_VALUES + 1).collect()
        if len(found) > MAX_OUTCOME_VALUES:
            raise outcomes.too_many_values(outcome)
        verdicts = outcomes.verdicts(to_column(outcome, found["value"]), success)
        rows, values = found["rows"].to_numpy(), np.array(found["value"].to_list(), object)

        def among(chosen: Any) -> nw.Expr:
            if not chosen.any():
                return value.is_null() & ~value.is_null()
            return value.is_in(values[chosen].tolist()) & ~value.is_null()

        known, yes = verdicts != outcomes.MISSING, verdicts == outcomes.YES
        self.converted, self.users, self.dropped = (
            int(rows[m].sum()) for m in (yes, known, ~known)
        )
        self._rows = self._source.frame.filter(among(known)) if self.dropped else self._source.frame
        self._counts = {"converted": among(yes).cast(nw.Int64)}
        self._sums = [_CONVERTED.sum(), nw.len().alias("users")]

    def _read_counts(self, outcome: str, users: str, named_by: Sequence[str]) -> None:
        frame = self._source.frame
        for name in (outcome, users):
            if self._source.kind(name) != "number":
                raise ValueError(
                    f"Column {name!r} must hold counts, but its type is "
                    f"{self._source.schema[name]}. Cast it to a number in the frame."
                )
        converted, everyone = (self._value(name).cast(nw.Float64) for name in (outcome, users))
        wrong = (converted < 0) | (converted > everyone) | (everyone > MAX_USERS)
        wrong |= (converted.floor() < converted) | (everyone.floor() < everyone)
        names = dict.fromkeys([*named_by, outcome, users])
        culprit = fetch(frame.filter(wrong).select(*names).head(1), 1)
        assert culprit is not None
        # Counting the one wrong row, if there is one, words the refusal.
        MemoryCounter(culprit, outcome, users, named_by=named_by)
        missing = converted.is_null() | everyone.is_null()
        self._rows = frame.filter(~missing)
        self._counts = {"converted": converted, "users": everyone}
        self._sums = [_CONVERTED.sum(), _USERS.sum()]
        self.dropped = frame.filter(missing).select(nw.len()).collect().item()
        totals = self._rows.select(**self._counts).select(self._sums).collect().row(0)
        self.converted, self.users = (int(total or 0) for total in totals)

    def _grouped(self, by: Sequence[str]) -> Any:
        keys = {f"key{place}": self._value(name) for place, name in enumerate(by)}
        sums = self._rows.select(**keys, **self._counts).group_by(*keys).agg(self._sums)
        return sums.with_columns(nw.col("converted", "users").cast(nw.Int64))

    def tally(self, by: Sequence[str]) -> Tally:
        counts = fetch(self._grouped(by), MAX_GROUPS)
        if counts is None:
            raise too_many_groups(by)
        return _tally(counts, by)

    def survey(self, by: Sequence[str]) -> Tally | EngineTally:
        grouped = self._grouped(by)
        counts = fetch(grouped, MAX_SURVEYED_GROUPS)
        if counts is None:
            return EngineTally(self, self._source, by, grouped.filter(_USERS > 0))
        return _tally(counts, by)


def _tally(counts: InMemory, by: Sequence[str]) -> Tally:
    tally = MemoryCounter(counts, "converted", "users").tally([f"key{i}" for i in range(len(by))])
    return replace(tally, keys=[replace(k, name=n) for k, n in zip(tally.keys, by, strict=True)])


@dataclass(frozen=True, eq=False)
class EngineTally:
    """A `Tally` with too many groups to fetch: each question is a query."""

    counter: EngineCounter
    source: InEngine
    by: Sequence[str]
    grouped: Any
    ambiguous = False

    def groups(self) -> dict[str, tuple[int, int]]:
        return self.counter.tally(self.by).groups()

    def profile(self) -> Profile:
        pairs = self.grouped.group_by("converted", "users").agg(repeats=nw.len()).collect()
        names = ("converted", "users", "repeats")
        return Profile.of(*(pairs[name].to_numpy().astype(np.int64) for name in names))

    def scale(self) -> Scale:
        dtype, kind = self.source.schema[self.by[0]], self.source.kind(self.by[0])
        if len(self.by) > 1 or kind == "text":
            return "labels"
        if dtype.is_integer():
            return "whole"
        if not dtype.is_numeric():
            return "continuous"
        fractions = self.grouped.filter(_KEY.floor() < _KEY).select(nw.len()).collect().item()
        return "continuous" if fractions else "whole"

    def binned(self) -> Tally:
        blanks = self.grouped.filter(_KEY.is_null()).collect()
        blank = int(blanks["converted"].sum() or 0), int(blanks["users"].sum() or 0)
        bins = (
            self.grouped.filter(~_KEY.is_null())
            .with_columns(so_far=_USERS.cum_sum().over(order_by="key0").cast(nw.Int64))
            .with_columns(bin=bin_number(nw.col("so_far"), _USERS, self.counter.users - blank[1]))
            .group_by("bin")
            .agg(_CONVERTED.sum(), _USERS.sum(), low=_KEY.min(), high=_KEY.max())
            .with_columns(nw.col("converted", "users").cast(nw.Int64))
            .collect()
            .sort("bin")
        )
        names = ("low", "high", "converted", "users")
        low, high, converted, users = (to_column(n, bins[n]).measures() for n in names)
        return tally_of_bins(self.by[0], low, high, converted, users, blank=blank)
