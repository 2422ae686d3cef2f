"""Counts converted and users by group, wherever the table lives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from fitwidgets.core.limits import MAX_USERS
from fitwidgets.tables.count.memory import MemoryCounter
from fitwidgets.tables.count.outcomes import Outcome
from fitwidgets.tables.count.people import one_row_each
from fitwidgets.tables.frames.sources import InEngine, InMemory, Source, data_rows, open_source

if TYPE_CHECKING:
    from fitwidgets.tables.count.engine import EngineCounter


def count_groups(
    table: Any, by: str | Sequence[str], outcome: str, **options: Any
) -> tuple[dict[str, tuple[int, int]], int]:
    """(converted, users) by group name, and the number of rows left out for a missing outcome.

    The options are those of `Funnel.from_table`.

    >>> count_groups({"to": ["US", "NA", None, "US"], "won": ["y", "n", "y", ""]}, "to", "won")
    ({'NA': (0, 1), 'US': (1, 1), '(blank)': (1, 1)}, 1)
    """
    source = open_source(table)
    names = find_grouping(source, by)
    counter = open_counter(source, Outcome(outcome, **options).found_in(source), names, names)
    return counter.tally(names).settled().groups(), counter.dropped


def find_grouping(source: Source, by: Any) -> list[str]:
    several = isinstance(by, Iterable) and not isinstance(by, str)
    names = list(dict.fromkeys(map(source.find, by if several else [by])))
    if not names:
        raise ValueError("A grouping needs at least one column.")
    return names


def open_counter(
    source: InMemory | InEngine,
    outcome: Outcome,
    wanted: Sequence[str],
    named_by: Sequence[str] = (),
) -> MemoryCounter | EngineCounter:
    """For groupings by the `wanted` columns. Errors name a group of `named_by`."""
    counter: MemoryCounter | EngineCounter | None = None
    if outcome.user is not None:
        source, outcome = one_row_each(source, outcome, wanted)
    elif isinstance(source, InEngine):
        from fitwidgets.tables.count import engine

        counter = engine.counter_for(source, outcome, named_by)
    if counter is None:
        used = outcome.columns if isinstance(source, InMemory) else [*outcome.columns, *wanted]
        counter = MemoryCounter(data_rows(source, used), outcome, named_by)
    if not counter.users:
        raise ValueError(f"The table has no users with a value in {outcome.name!r}.")
    if counter.users > MAX_USERS:
        raise ValueError(f"The table has {counter.users:,} users. The limit is {MAX_USERS:,}.")
    return counter
