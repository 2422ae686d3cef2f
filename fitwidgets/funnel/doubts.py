"""Reasons to distrust a score that beats luck: a leak of the outcome, or people who repeat."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Literal

import numpy as np

from fitwidgets.funnel.candidates import Candidate
from fitwidgets.tables.count.tally import Profile, Tally
from fitwidgets.tables.frames.uses import ID_NAME
from fitwidgets.tables.spelling import is_gap

if TYPE_CHECKING:
    from fitwidgets.tables.count.engine import EngineTally

Leak = Literal["", "restates", "afterwards", "computed"]
RESTATES_FROM = 0.9
"""The share of what luck leaves unexplained that a column must explain to restate the outcome."""
_PERSON = re.compile(
    r"(?:user|customer|person|visitor|client|member|student|patient|respondent|participant|subject)"
    r"[\W_]?(?:id|name|no|number)?|e-?mail",
    re.IGNORECASE,
)
_SLIPS = 0.02
"""The share of rows that may break a pattern, as real records do."""


def find_leak(whole: Tally | EngineTally, best: Candidate, beats_luck: bool, counts: bool) -> Leak:
    """`whole` is the column before any bins. `counts` says that its rows are aggregated."""
    if counts and isinstance(whole, Tally) and _is_computed(whole):
        return "computed"
    if not beats_luck:
        return ""
    if best.score >= RESTATES_FROM * (1 - best.chance):
        return "restates"
    tally = whole if isinstance(whole, Tally) else best.tally
    return "afterwards" if isinstance(tally, Tally) and _is_filled_afterwards(tally) else ""


def _is_computed(tally: Tally) -> bool:
    """Whether the values are each group's rate, or how many of it did or did not convert."""
    values = tally.keys[0].any_numbers()
    known = np.isfinite(values) & (tally.users > 0)
    if len(tally.keys) > 1 or known.sum() < 2:
        return False
    values, hits, users = values[known], tally.converted[known], tally.users[known]
    digits = next((n for n in range(9) if np.allclose(values.round(n), values, 0, 1e-12)), 9)
    for scale in (1, 100):
        slack = min(0.5001 * 10.0**-digits / scale, 0.005001 if len(values) < 5 else 0.05001)
        for rates in (hits / users, 1 - hits / users):
            if np.ptp(rates) > 2 * slack and np.allclose(values / scale, rates, 0, slack):
                return digits > 0 or scale > 1
    # Rows with one value are one group by now, so its count is a multiple of the value.
    return not digits and any(
        (part % np.maximum(values, 1) == 0).all()
        and ((part == 0) == (values == 0)).all()
        and (part == values).any()
        for part in (hits, users - hits)
    )


def _is_filled_afterwards(tally: Tally) -> bool:
    """Whether the column has a value only on one side of the outcome, as a payment method does."""
    hits, misses = tally.converted, tally.users - tally.converted
    for own, other in ((misses, hits), (hits, misses)):
        usual = int(own.argmax())
        label = tally.keys[0].text(usual)
        blank = len(tally.keys) == 1 and is_gap(label)
        elsewhere = own.sum() - own[usual], other.sum() - other[usual]
        # Outside one group, everybody is on the other side.
        apart = elsewhere[0] <= _SLIPS * min(own.sum(), elsewhere[1])
        placeholder = own is misses and len(own) > 2 and (label == "0" or len(own) <= 20)
        if apart and (blank or placeholder):
            return True
        # Or a gap, which a large part of one side has, never occurs on the other.
        if blank and not other[usual] and 4 * own[usual] >= own.sum():
            return True
    return False


def rows_a_user(profile: Profile) -> float:
    """The design effect: these groups' variance over that of independent rows."""
    users = float(profile.users @ profile.repeats)
    rate = float(profile.converted @ profile.repeats) / users
    squares = (profile.converted - profile.users * rate) ** 2 @ profile.repeats
    return float(squares) / (users * rate * (1 - rate)) if 0 < rate < 1 else 1.0


def may_be_people(name: str, profile: Profile, is_amount: bool) -> bool:
    """Whether these are many small groups, whose rows agree on the outcome more than by luck.

    Rows with one age agree too, so an amount needs more: an ID's name, or no dissent at all.
    """
    rows, groups = int(profile.users @ profile.repeats), profile.groups
    largest = profile.users.max()
    if _is_unanimous(profile) or ID_NAME.fullmatch(name) or _PERSON.fullmatch(name):
        fits = groups >= 10 and largest <= rows / 4
    else:
        fits = not is_amount and groups >= max(30, rows / 100) and largest <= rows / 15
    if not fits or groups == rows:
        return False
    pairs = float((profile.users * (profile.users - 1.0)) @ profile.repeats)
    return rows_a_user(profile) > 1 + 2.5 * math.sqrt(2 * pairs) / rows


def are_people(name: str, profile: Profile, best: Candidate) -> bool:
    """Whether a column that `may_be_people` is better taken for an ID than for a finding."""
    few_rows_each = profile.groups >= max(100, best.users / 10)
    if _PERSON.fullmatch(name):
        return True
    is_label = not best.binned or ID_NAME.fullmatch(name) is not None
    return is_label and (few_rows_each or _is_unanimous(profile))


def _is_unanimous(profile: Profile) -> bool:
    return bool(((profile.converted == 0) | (profile.converted == profile.users)).all())
