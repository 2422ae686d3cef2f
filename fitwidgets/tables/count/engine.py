"""Counts converted and users by group inside a lazy frame's engine. Only counts come back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from fitwidgets.core.limits import MAX_GROUPS, MAX_USERS
from fitwidgets.tables.cleaning import cleaned
from fitwidgets.tables.count import outcomes
from fitwidgets.tables.count.memory import MemoryCounter
from fitwidgets.tables.count.outcomes import Outcome
from fitwidgets.tables.count.tally import (
    Profile,
    Scale,
    Tally,
    bin_number,
    tally_of_bins,
    too_many_groups,
)
from fitwidgets.tables.frames.arrays import to_column
from fitwidgets.tables.frames.sources import InEngine, InMemory, in_memory
from fitwidgets.tables.limits import MAX_OUTCOME_VALUES
from fitwidgets.tables.totals import SMALL_TABLE_ROWS

MAX_SURVEYED_GROUPS = 10_000
"""A ranking fetches no more groups than this for a column; the engine summarises the rest."""

_TEXT = (nw.Categorical, nw.Enum, nw.String)
_CONVERTED, _USERS, _KEY = nw.col("converted"), nw.col("users"), nw.col("key0")


def counter_for(
    source: InEngine, outcome: Outcome, named_by: Sequence[str]
) -> EngineCounter | None:
    """None for counts that need a closer look, row by row: they may hold totals, gaps or text."""
    sizes = outcome.users or outcome.count
    if not sizes:
        return EngineCounter(source, outcome)
    names = [outcome.name, sizes] if outcome.users else [sizes]
    if not all(source.schema[name].is_numeric() for name in names):
        return None
    part, whole = (nw.col(name).cast(nw.Float64).fill_nan(None) for name in (names[0], sizes))
    wrong = (part < 0) | (part > whole) | (whole > MAX_USERS)
    wrong |= (part.floor() < part) | (whole.floor() < whole)
    facts = source.frame.select(part=part, whole=whole, wrong=wrong.cast(nw.Int64))
    rows, gaps, faults, most, largest, total = (
        facts.select(
            nw.len(),
            nw.col("part").null_count(),
            nw.col("wrong").sum(),
            most=nw.col("part").max(),
            largest=nw.col("whole").max(),
            total=nw.col("whole").sum(),
        )
        .collect()
        .row(0)
    )
    if faults and rows > SMALL_TABLE_ROWS:
        # Counting one wrong row words the refusal.
        culprit = in_memory(InEngine(source.frame.filter(wrong).head(1)))
        MemoryCounter(culprit, replace(outcome, count=outcome.count or False), named_by)
    # A grand total is the largest row, and a whole fraction of all rows together.
    has_total = bool(largest) and total % largest == 0 and total <= 16 * largest
    in_doubt = outcome.users and (gaps or (most == 1 and outcome.count is not False))
    if rows <= SMALL_TABLE_ROWS or has_total or in_doubt:
        return None
    return EngineCounter(source, outcome)


class EngineCounter:
    """`MemoryCounter` for a lazy frame."""

    notes: tuple[str, ...] = ()

    def __init__(self, source: InEngine, outcome: Outcome) -> None:
        self._source = source
        if outcome.users is not None:
            converted, users = (self._value(n).cast(nw.Float64) for n in outcome.columns)
            self._keep_counts(converted, users, ~converted.is_null())
            return
        yes, known = self._read_verdicts(outcome.name, outcome.success)
        if outcome.count:
            users = self._value(outcome.count).cast(nw.Float64)
            self._keep_counts(yes * users, users, known)
        else:
            self._rows = source.frame.filter(known) if self.dropped else source.frame
            self._counts = {"converted": yes}
            self._sums = [_CONVERTED.sum(), nw.len().alias("users")]

    def _value(self, name: str) -> nw.Expr:
        """A column with one way to be missing, in a type that every engine can compare."""
        dtype, value = self._source.schema[name], nw.col(name)
        if dtype in _TEXT:
            value = value.cast(nw.String)
            return nw.when(value != "").then(value)
        if dtype.is_decimal() and dtype.scale:
            return value.cast(nw.Float64)
        return value.fill_nan(None) if dtype.is_float() else value

    def _read_verdicts(self, outcome: str, success: Any) -> tuple[nw.Expr, nw.Expr]:
        """Whether each row converted, as 1 or 0, and whether that is known."""
        value = self._value(outcome)
        query = self._source.frame.select(value=value).group_by("value").agg(rows=nw.len())
        found = query.head(MAX_OUTCOME_VALUES + 1).collect()
        if len(found) > MAX_OUTCOME_VALUES:
            raise outcomes.too_many_values(outcome)
        verdicts = outcomes.verdicts(cleaned(to_column(outcome, found["value"])), success)
        rows, values = found["rows"].to_numpy(), np.array(found["value"].to_list(), object)

        def among(chosen: Any) -> nw.Expr:
            if not chosen.any():
                return value.is_null() & ~value.is_null()
            return value.is_in(values[chosen].tolist()) & ~value.is_null()

        known, yes = verdicts != outcomes.MISSING, verdicts == outcomes.YES
        self.converted, self.users, self.dropped = (
            int(rows[m].sum()) for m in (yes, known, ~known)
        )
        return among(yes).cast(nw.Int64), among(known)

    def _keep_counts(self, converted: nw.Expr, users: nw.Expr, known: nw.Expr) -> None:
        known &= ~users.is_null()
        self._rows = self._source.frame.filter(known)
        self._counts = {"converted": converted, "users": users}
        self._sums = [_CONVERTED.sum(), _USERS.sum()]
        self.dropped = self._source.frame.filter(~known).select(nw.len()).collect().item()
        totals = self._rows.select(**self._counts).select(self._sums).collect().row(0)
        self.converted, self.users = (int(total or 0) for total in totals)

    def _grouped(self, by: Sequence[str]) -> Any:
        keys = {f"key{place}": self._value(name) for place, name in enumerate(by)}
        # How many rows a label has decides its spelling. With one row a user, that is its users.
        rows = [nw.len().alias("rows")] if "users" in self._counts else []
        groups = self._rows.select(**keys, **self._counts).group_by(*keys)
        sums = groups.agg(*self._sums, *rows)
        return sums.with_columns(nw.col("converted", "users").cast(nw.Int64))

    def tally(self, by: Sequence[str]) -> Tally:
        tally = _tally(self._grouped(by), by, MAX_GROUPS)
        if tally is None:
            raise too_many_groups(by)
        return tally

    def survey(self, by: Sequence[str]) -> Tally | EngineTally:
        grouped = self._grouped(by)
        tally = _tally(grouped, by, MAX_SURVEYED_GROUPS)
        texts = [f"key{at}" for at, name in enumerate(by) if self._source.schema[name] in _TEXT]
        if tally is None and any(_needs_reading(grouped, key) for key in texts):
            tally = _tally(grouped, by, MAX_GROUPS)
        return tally or EngineTally(self, self._source, by, grouped.filter(_USERS > 0))


def _needs_reading(grouped: Any, key: str) -> bool:
    """Whether text spells numbers or dates, or has labels that cleaning would merge."""
    sample = to_column(key, grouped.head(MAX_SURVEYED_GROUPS).collect()[key])
    if sample.kind != "text" or not "".join(filter(None, sample.levels)).isascii():
        return True
    spellings = grouped.select(
        raw=nw.col(key), folded=nw.col(key).str.strip_chars().str.to_lowercase()
    )
    raw, folded = spellings.select(nw.all().n_unique()).collect().row(0)
    return bool(raw != folded)


def _tally(grouped: Any, by: Sequence[str], limit: int) -> Tally | None:
    """The engine's groups, with their labels cleaned and merged as they would be in memory."""
    counts = grouped.head(limit + 1).collect()
    if len(counts) > limit:
        return None
    columns = {name: to_column(name, counts[name]) for name in counts.columns}
    for at, name in enumerate(by):
        key = replace(columns[f"key{at}"], name=name)
        columns[f"key{at}"] = cleaned(key, rows=columns.get("rows", columns["users"]).counts())
    source = InMemory(list(columns), columns.__getitem__)
    counter = MemoryCounter(source, Outcome("converted", "users", count=False))
    return counter.tally([f"key{at}" for at in range(len(by))])


@dataclass(frozen=True, eq=False)
class EngineTally:
    """A `Tally` with too many groups to fetch: each question is a query."""

    counter: EngineCounter
    source: InEngine
    by: Sequence[str]
    grouped: Any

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

    def span(self) -> float:
        low, high = self.grouped.select(low=_KEY.min(), high=_KEY.max()).collect().row(0)
        return float(high) - float(low)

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
