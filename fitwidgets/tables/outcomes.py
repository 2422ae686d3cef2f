"""Decides who converted: from yes/no values, or from columns of counts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core.checks import Floats
from fitwidgets.core.limits import MAX_USERS
from fitwidgets.tables.column import Column
from fitwidgets.tables.labels import label, labels
from fitwidgets.tables.limits import MAX_OUTCOME_VALUES
from fitwidgets.tables.spelling import NO_ANSWER

NO, YES, MISSING = 0, 1, 2
_YES = ("1", "true", "yes", "y")
_NO = ("0", "false", "no", "n")
_UNDERSTOOD = {*_YES, *_NO, *NO_ANSWER}


def verdicts(column: Column, success: Any) -> NDArray[np.uint8]:
    """NO, YES or MISSING for each row."""
    levels, codes = column.coded()
    used = np.zeros(len(levels), bool)
    used[codes] = True
    if used.sum() > MAX_OUTCOME_VALUES:
        raise too_many_values(column.name)
    found = labels(levels[used])
    words = list(map(_word, found))
    if success is None:
        yes = set(_YES)
        if not set(words) <= _UNDERSTOOD:
            raise ValueError(
                f"The outcome {column.name!r} must be 1/0, true/false, yes/no or y/n, but it holds "
                f"{_listed(found)}. Name the converting value with success=, or, if these are "
                "counts, the column of group sizes with users=."
            )
    else:
        wanted = _word(label(success))
        yes = next((set(same) for same in (_YES, _NO) if wanted in same), {wanted})
        if yes.isdisjoint(words) and not {wanted, *words} <= _UNDERSTOOD:
            raise ValueError(
                f"success={success!r} is not in {column.name!r}, which holds {_listed(found)}."
            )
    by_level = np.zeros(len(levels), np.uint8)
    by_level[used] = [YES if w in yes else MISSING if w in NO_ANSWER else NO for w in words]
    return by_level[codes]


def too_many_values(outcome: str) -> ValueError:
    return ValueError(
        f"The outcome {outcome!r} has more than {MAX_OUTCOME_VALUES:,} different values. "
        "Give a yes/no column, or, if these are counts, name the column of group sizes with users=."
    )


def _word(text: str | None) -> str:
    word = (text or "").strip().casefold()
    return word[0] if word[:2] in ("0.", "0,", "1.", "1,") and word[2:] in ("0", "00") else word


def _listed(found: list[str | None]) -> str:
    texts = sorted(text[:40] for text in found if text)
    # Odd ones first, so that one stray value is never cut from the list.
    texts.sort(key=lambda text: _word(text) in _YES + _NO)
    return ", ".join(map(repr, texts[:8])) + (f" and {len(texts) - 8} more" * (len(texts) > 8))


def checked_counts(column: Column, place: Callable[[int], str]) -> Floats:
    """Each row's count, NaN where missing. `place` describes a row for the message."""
    counts = column.counts()
    wrong = (counts < 0) | (counts > MAX_USERS) | (np.floor(counts) < counts)
    if wrong.any():
        row = int(wrong.argmax())
        raise ValueError(
            f"Column {column.name!r} must hold whole numbers from 0 to {MAX_USERS:,}, "
            f"but {place(row)} has {label(counts[row])}."
        )
    return counts


def checked_pairs(
    outcome: Column, users: Column, place: Callable[[int], str]
) -> tuple[Floats, Floats]:
    """Each row's converted and users, NaN where missing."""
    converted, everyone = checked_counts(outcome, place), checked_counts(users, place)
    excess = converted > everyone
    if excess.any():
        row = int(excess.argmax())
        raise ValueError(
            f"Converted cannot exceed users, but {place(row)} has {converted[row]:,.0f} in "
            f"{outcome.name!r} and only {everyone[row]:,.0f} in {users.name!r}."
        )
    return converted, everyone
