"""Edits to a funnel by share and by rate, turned into whole users without drift."""

from __future__ import annotations

from typing import Any

import numpy as np

from fitwidgets.core.checks import Floats, Ints
from fitwidgets.funnel.groups import Funnel


def exact_rates(funnel: Funnel, before: Floats | None = None) -> Floats:
    """The rates behind a funnel's rounded counts: those from `before` that still explain them.

    Squeezing a 30% group down to one user rounds it to 0%. Knowing that it was 30% brings the
    rate back when the group is widened again.
    """
    actual = np.nan_to_num(funnel.rates, nan=funnel.rate)
    if before is None or len(before) != len(actual):
        return actual
    return np.where(_rounded(before * funnel.users) == funnel.converted, before, actual)


def move_divider(funnel: Funnel, rates: Floats, index: int, share: float, hold: bool) -> Funnel:
    """Moves users between group `index` and the next, so that `share` lie to the left.

    The `rates` stay; with `hold`, they all scale together to keep the overall rate instead.
    """
    users = funnel.users.copy()
    before, both = int(users[:index].sum()), int(users[index] + users[index + 1])
    least = min(1, both // 2)
    users[index] = min(max(round(share * funnel.total_users) - before, least), both - least)
    users[index + 1] = both - users[index]
    converted = (
        _share_out(funnel.total_converted, rates, users) if hold else _rounded(rates * users)
    )
    return _with_counts(funnel, converted, users)


def set_rate(funnel: Funnel, index: int, rate: float, hold: bool) -> Funnel:
    """Sets one group's rate. With `hold`, the others make up the difference if they can."""
    users, converted = funnel.users, funnel.converted.copy()
    converted[index] = round(rate * int(users[index]))
    if hold:
        total, others = funnel.total_converted, np.arange(len(users)) != index
        converted[index] = min(max(converted[index], total - users[others].sum()), total)
        rest = total - int(converted[index])
        converted[others] = _share_out(rest, exact_rates(funnel)[others], users[others])
    return _with_counts(funnel, converted, users)


def _with_counts(funnel: Funnel, converted: Ints, users: Ints) -> Funnel:
    counts = zip(converted.tolist(), users.tolist(), strict=True)
    return funnel.replace(groups=dict(zip(funnel.names, counts, strict=True)))


def _rounded(counts: Floats) -> Ints:
    return np.rint(counts).astype(np.int64)


def _share_out(total: int, rates: Floats, users: Ints) -> Ints:
    """`total` conversions in proportion to rates × users, none above its group's size."""
    exact = np.zeros(len(users))
    has_room = users > 0
    while has_room.any():
        weights = np.where(has_room, rates * users, 0.0)
        if not weights.any():
            weights = np.where(has_room, users, 0.0)
        exact[has_room] = ((total - exact[~has_room].sum()) * weights / weights.sum())[has_room]
        full = exact > users
        if not full.any():
            break
        exact[full] = users[full]
        has_room &= ~full
    whole = np.floor(exact).astype(np.int64)
    remainders = np.where(whole < users, exact - whole, -1.0)
    whole[np.argsort(-remainders, kind="stable")[: total - whole.sum()]] += 1
    return whole


def renamed(funnel: Funnel, old: str, new: str) -> Funnel:
    new = new.strip()
    if not new:
        raise ValueError("A group needs a name.")
    if new != old and new in funnel.groups:
        raise ValueError(f"There is already a group called {new!r}. Choose another name.")

    def swap(by_name: Any) -> Any:
        return by_name and {new if name == old else name: v for name, v in by_name.items()}

    return funnel.replace(groups=swap(funnel.groups), true_rates=swap(funnel.true_rates))


def without_group(funnel: Funnel, gone: str) -> Funnel:
    def drop(by_name: Any) -> Any:
        return by_name and {name: value for name, value in by_name.items() if name != gone}

    if funnel.groups[gone][1] == funnel.total_users:
        raise ValueError(f"{gone!r} holds all the users, and a funnel needs at least one.")
    return funnel.replace(groups=drop(funnel.groups), true_rates=drop(funnel.true_rates))


def with_new_group(funnel: Funnel) -> Funnel:
    """Adds a group of average size at the overall rate. Its true rate is unknown, so all are."""
    number = len(funnel.names) + 1
    while f"Group {number}" in funnel.groups:
        number += 1
    users = max(1, round(funnel.total_users / len(funnel.names)))
    added = {f"Group {number}": (round(funnel.rate * users), users)}
    return funnel.replace(groups={**funnel.groups, **added}, true_rates=None)
