"""Users in groups, each group with its own conversion rate, scored by McFadden's pseudo-R²."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal

import numpy as np

from fitwidgets import metrics
from fitwidgets.core import checks
from fitwidgets.core.checks import Floats, Ints
from fitwidgets.core.frozen import Value
from fitwidgets.core.limits import MAX_GROUPS, MAX_USERS
from fitwidgets.funnel.chance import expected_gain
from fitwidgets.metrics import Spectrum

BY_GROUP = "by group"
MY_RATE = "my rate"


class Funnel(Value):
    """Counts of (converted, users) for each named group.

    `true_rates` gives each group's real chance of converting, if known, and so a ceiling.
    `my_rate` is a student's one rate for everybody. `dropped` counts rows left out as missing.

    >>> funnel = Funnel({"Desktop": (150, 500), "Mobile": (50, 500)})
    >>> round(funnel.log_likelihood, 1), round(funnel.spectrum.r2, 4)
    (-468.0, 0.0648)
    """

    _ARGUMENTS = ("groups", "true_rates", "my_rate", "dropped")

    names: tuple[str, ...]
    converted: Ints
    users: Ints
    true_rates: Mapping[str, float] | None
    my_rate: float | None
    dropped: int
    spectrum: Spectrum

    def __init__(
        self,
        groups: Mapping[str, tuple[int, int]],
        *,
        true_rates: Mapping[str, float] | None = None,
        my_rate: float | None = None,
        dropped: int = 0,
    ) -> None:
        names, counts = _checked_groups(groups)
        converted, users = counts[:, 0].copy(), counts[:, 1].copy()
        if my_rate is not None:
            my_rate = checks.number("my_rate", my_rate, 0, 1)
            if not 0 < my_rate < 1:
                raise ValueError(f"my_rate must lie strictly between 0 and 1, not {my_rate:g}.")
        self._store(
            names=names,
            converted=converted,
            users=users,
            true_rates=None if true_rates is None else _checked_rates(true_rates, names),
            my_rate=my_rate,
            dropped=checks.whole_number("dropped", dropped, 0, 2**53),
        )
        constant, model = metrics.grouping_losses(converted, users)
        self._store(spectrum=self._spectrum(float(constant), float(model)))

    @classmethod
    def from_table(
        cls,
        table: Any,
        by: str | Sequence[str],
        outcome: str,
        *,
        users: str | None = None,
        success: Any = None,
        count: str | Literal[False] | None = None,
        user: str | None = None,
    ) -> Funnel:
        """Counts a table or data frame by one or several columns.

        With one row a user, `outcome` is yes or no, or `success` names its converting value. With
        aggregated rows, `users` names the column of group sizes and `outcome` the converted.
        `count` names a column of how many users each yes/no row stands for. `user` names a column
        of who each row belongs to: each person then counts once, as converted if any row is.
        """
        from fitwidgets.tables import count_groups

        groups, dropped = count_groups(
            table, by, outcome, users=users, success=success, count=count, user=user
        )
        return cls(groups, dropped=dropped)

    def to_csv(self) -> str:
        """The counts as CSV text, with the columns group, converted and users."""
        from fitwidgets.tables import write_csv

        return write_csv({"group": self.names, "converted": self.converted, "users": self.users})

    def _spectrum(self, constant: float, model: float) -> Spectrum:
        if self.true_rates is None:
            return Spectrum(constant, model, loss="log")
        each = metrics.log_likelihood(self.converted, self.users, list(self.true_rates.values()))
        if np.isinf(each).any():
            name = self.names[int(np.isinf(each).argmax())]
            raise ValueError(
                f"true_rates gives {name!r} a rate of {self.true_rates[name]:g}, "
                "which its counts contradict."
            )
        true = 0.0 - float(each.sum())
        # Rates that match the counts must tie with the model, not lose to it by rounding.
        true = next(
            (tie for tie in (model, constant) if math.isclose(tie, true, rel_tol=1e-13)), true
        )
        return Spectrum(constant, model, true, loss="log", true_source="known rates")

    @cached_property
    def groups(self) -> Mapping[str, tuple[int, int]]:
        """(converted, users) by name."""
        counts = zip(self.converted.tolist(), self.users.tolist(), strict=True)
        return MappingProxyType(dict(zip(self.names, counts, strict=True)))

    @property
    def total_converted(self) -> int:
        return int(self.converted.sum())

    @property
    def total_users(self) -> int:
        return int(self.users.sum())

    @property
    def rate(self) -> float:
        """The overall conversion rate: the constant model's one prediction."""
        return self.total_converted / self.total_users

    @property
    def rates(self) -> Floats:
        """Each group's conversion rate; NaN for an empty group."""
        with np.errstate(invalid="ignore"):
            return self.converted / self.users

    @property
    def shares(self) -> Floats:
        """Each group's share of the users."""
        return self.users / self.total_users

    @property
    def log_likelihood(self) -> float:
        """The log-likelihood with one rate a group."""
        return 0.0 - self.spectrum.model

    @property
    def null_log_likelihood(self) -> float:
        """The log-likelihood with one rate for everybody."""
        return 0.0 - self.spectrum.constant

    @property
    def log_likelihood_ratio(self) -> float:
        """The natural logarithm of `likelihood_ratio`, which never overflows."""
        return self.spectrum.constant - self.spectrum.model

    @property
    def likelihood_ratio(self) -> float:
        """How many times as likely the grouping makes the data; inf past 10³⁰⁸."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_likelihood_ratio))

    @property
    def parts(self) -> Floats:
        """Each group's part of the pseudo-R². They add up to it."""
        gains = metrics.log_likelihood_gains(self.converted, self.users)
        return gains / (self.spectrum.constant or math.nan)

    @cached_property
    def chance(self) -> float:
        """The mean pseudo-R² when the outcomes are shuffled over the same group sizes."""
        sizes, repeats = np.unique(self.users[self.users > 0], return_counts=True)
        if not self.spectrum.constant:
            return math.nan
        return expected_gain(sizes, repeats, self.total_converted) / self.spectrum.constant

    def log_likelihood_at(self, rate: Any) -> Floats:
        """The log-likelihood of giving everybody `rate`, for one rate or an array of them."""
        return metrics.log_likelihood(self.total_converted, self.total_users, rate)

    @property
    def my_spectrum(self) -> Spectrum | None:
        """The spectrum of `my_rate`, if there is one."""
        if self.my_rate is None:
            return None
        constant = self.spectrum.constant
        # The overall rate is the maximum, so only rounding could put another ahead of it.
        loss = max(0.0 - float(self.log_likelihood_at(self.my_rate)), constant)
        return self._spectrum(constant, constant if self.my_rate == self.rate else loss)

    @property
    def models(self) -> dict[str, Spectrum]:
        """The spectrum of the grouping and of `my_rate`, by name."""
        mine = self.my_spectrum
        return {BY_GROUP: self.spectrum, **({MY_RATE: mine} if mine else {})}

    def __repr__(self) -> str:
        if len(self.names) > 12:
            return f"Funnel({len(self.names):,} groups, {self.total_users:,} users)"
        return f"Funnel({dict(self.groups)!r})"


def _checked_groups(groups: Any) -> tuple[tuple[str, ...], Ints]:
    if not isinstance(groups, Mapping):
        raise TypeError(
            "groups must map each name to (converted, users), as in "
            f'{{"Desktop": (150, 500)}}, not be a {type(groups).__name__}.'
        )
    if not 1 <= len(groups) <= MAX_GROUPS:
        raise ValueError(f"groups must hold 1 to {MAX_GROUPS:,} groups, not {len(groups):,}.")
    names = tuple(map(str, groups))
    if len(set(names)) < len(names):
        raise ValueError("groups has two names that read the same, such as 1 and '1'.")
    counts = np.array([_checked_counts(name, pair) for name, pair in groups.items()], np.int64)
    total = int(counts[:, 1].sum())
    if not 1 <= total <= MAX_USERS:
        raise ValueError(f"groups must hold 1 to {MAX_USERS:,} users in all, not {total:,}.")
    return names, counts


def _checked_counts(name: str, counts: Any) -> tuple[int, int]:
    match counts:
        # The usual case needs no message built, which matters with a million groups.
        case (converted, users) if (
            type(converted) is type(users) is int and 0 <= converted <= users <= MAX_USERS
        ):
            return converted, users
    converted, users = checks.pair(f"Group {name!r}", counts, "(converted, users)")
    converted = checks.whole_number(f"Converted in group {name!r}", converted, 0, MAX_USERS)
    users = checks.whole_number(f"Users in group {name!r}", users, 0, MAX_USERS)
    if converted > users:
        raise ValueError(
            f"Group {name!r} has {converted:,} converted but only {users:,} users. "
            "Converted cannot exceed users."
        )
    return converted, users


def _checked_rates(rates: Any, names: tuple[str, ...]) -> Mapping[str, float]:
    if not isinstance(rates, Mapping):
        raise TypeError(f"true_rates must map each group's name to a rate, not be {rates!r}.")
    given = {str(name): rate for name, rate in rates.items()}
    for name in sorted(given.keys() - set(names)):
        checks.one_of("group in true_rates:", name, names)
    for name in names:
        if name not in given:
            raise ValueError(f"true_rates needs a rate for every group, but {name!r} has none.")
    return MappingProxyType(
        {name: checks.number(f"The true rate of {name!r}", given[name], 0, 1) for name in names}
    )
