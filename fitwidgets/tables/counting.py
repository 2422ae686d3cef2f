"""Counts converted and users by group, wherever the table lives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from fitwidgets.core.limits import MAX_USERS
from fitwidgets.tables.memory import MemoryCounter
from fitwidgets.tables.sources import InEngine, InMemory, Source, open_source

if TYPE_CHECKING:
    from fitwidgets.tables.engine import EngineCounter


def count_groups(
    table: Any,
    by: str | Sequence[str],
    outcome: str,
    *,
    users: str | None = None,
    success: Any = None,
) -> tuple[dict[str, tuple[int, int]], int]:
    """(converted, users) by group name, and the number of rows left out for a missing outcome.

    >>> count_groups({"to": ["US", "NA", None, "US"], "won": ["y", "n", "y", ""]}, "to", "won")
    ({'NA': (0, 1), 'US': (1, 1), '(blank)': (1, 1)}, 1)
    """
    source = open_source(table)
    names = find_grouping(source, by)
    counter = open_counter(source, outcome, users, success, names)
    return counter.tally(names).groups(), counter.dropped


def find_grouping(source: Source, by: Any) -> list[str]:
    several = isinstance(by, Iterable) and not isinstance(by, str)
    names = list(dict.fromkeys(map(source.find, by if several else [by])))
    if not names:
        raise ValueError("A grouping needs at least one column.")
    return names


def open_counter(
    source: InMemory | InEngine,
    outcome: str,
    users: str | None,
    success: Any,
    named_by: Sequence[str] = (),
) -> MemoryCounter | EngineCounter:
    outcome = source.find(outcome)
    if users is not None:
        users = source.find(users)
        if success is not None:
            raise ValueError("Give success= for one row a user, or users= for counts, not both.")
        if users == outcome:
            raise ValueError(f"outcome and users both name {users!r}. They must be two columns.")
    counter: MemoryCounter | EngineCounter
    if isinstance(source, InMemory):
        counter = MemoryCounter(source, outcome, users, success, named_by)
    else:
        from fitwidgets.tables import engine

        counter = engine.EngineCounter(source, outcome, users, success, named_by)
    if not counter.users:
        raise ValueError(f"The table has no users with a value in {outcome!r}.")
    if counter.users > MAX_USERS:
        raise ValueError(f"The table has {counter.users:,} users. The limit is {MAX_USERS:,}.")
    return counter
