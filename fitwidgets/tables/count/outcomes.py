"""Decides who converted: from yes/no values, or from columns of counts."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core.checks import Floats
from fitwidgets.core.limits import MAX_USERS
from fitwidgets.tables.cleaning import tidied
from fitwidgets.tables.column import Column
from fitwidgets.tables.frames.sources import Source
from fitwidgets.tables.labels import label, labels
from fitwidgets.tables.limits import MAX_OUTCOME_VALUES
from fitwidgets.tables.questions import AmbiguousError, Choice, yes_or_no
from fitwidgets.tables.spelling import NO_ANSWER, NO_WORDS, YES_WORDS

NO, YES, MISSING = 0, 1, 2
_UNDERSTOOD = {*YES_WORDS, *NO_WORDS, *NO_ANSWER}


@dataclass(frozen=True)
class Outcome:
    """The outcome's column, and the arguments of `Funnel.from_table` that say how to read it."""

    name: str
    users: str | None = None
    success: Any = None
    count: str | Literal[False] | None = None
    user: str | None = None

    @property
    def columns(self) -> list[str]:
        return [n for n in (self.name, self.users, self.count, self.user) if isinstance(n, str)]

    def found_in(self, source: Source) -> Outcome:
        """With the names as the source spells them."""
        given = {"users": self.users, "count": self.count, "user": self.user}
        names: dict[str, Any] = {
            option: source.find(name)
            for option, name in given.items()
            if name is not None and name is not False
        }
        if len(names) > 1:
            raise ValueError(
                "Give only one of users= (the outcome is a count out of these), count= (each row "
                "stands for this many users) and user= (who each row belongs to)."
            )
        if "users" in names and self.success is not None:
            raise ValueError(
                "success= is for a yes/no outcome, and users= for counts, not both. If each row "
                f"stands for several users, pass count={names['users']!r} in place of users=."
            )
        found = replace(self, name=source.find(self.name), **names)
        for option in names if found.name in names.values() else ():
            raise ValueError(
                f"outcome and {option} both name {found.name!r}. They must be two columns."
            )
        return found


def verdicts(column: Column, success: Any) -> NDArray[np.uint8]:
    """NO, YES or MISSING for each row."""
    levels, codes = column.coded()
    used = np.zeros(len(levels), bool)
    used[codes] = True
    if used.sum() > MAX_OUTCOME_VALUES:
        raise too_many_values(column.name)
    found = [None if text in column.spelling.missing else text for text in labels(levels[used])]
    words, gaps = list(map(_word, found)), NO_ANSWER
    if success is None:
        if not set(words) <= _UNDERSTOOD:
            raise _which_converts(column.name, found)
        yes = [word in YES_WORDS for word in words]
    else:
        text = tidied(label(success) or "")
        wanted = _word(text)
        same = next((each for each in (YES_WORDS, NO_WORDS) if wanted in each), (wanted,))
        yes = [word in same for word in words]
        if not any(yes) and not {wanted, *words} <= _UNDERSTOOD:
            raise ValueError(
                f"success={success!r} is not in {column.name!r}, which holds {_listed(found)}."
            )
        if len(same) == 1 and sum(yes) > 1:  # Such as AA, Aa and aa.
            doubts = tuple(each for each in column.case_in_doubt if _word(each[0]) == wanted)
            replace(column, case_in_doubt=doubts).require_settled_case()
            yes = [each == text for each in found] if text in found else yes
        others = [each for each in found if each and _word(each) not in _UNDERSTOOD]
        if others and 2 * sum(len(each) > 1 and each.isupper() for each in others) >= len(others):
            gaps -= {"na"}  # Among codes such as EU and APAC, NA is one too.
    by_level = np.zeros(len(levels), np.uint8)
    by_level[used] = [
        YES if y else MISSING if w in gaps else NO for y, w in zip(yes, words, strict=True)
    ]
    return by_level[codes]


def is_yes_or_no(column: Column) -> bool:
    with suppress(ValueError):
        return bool((verdicts(column, None) != MISSING).any())
    return False


def _which_converts(name: str, found: list[str | None]) -> ValueError:
    problem = (
        f"The outcome {name!r} must be 1/0, true/false, yes/no or y/n, "
        f"but it holds {_listed(found)}."
    )
    values = sorted(
        text for text in found if text and (text == "NA" or _word(text) not in NO_ANSWER)
    )
    if len(values) > 12 or (len(values) > 2 and all(map(str.isdecimal, values))):
        return ValueError(
            f"{problem} Name the converting value with success=, or, if these are counts, the "
            "column of group sizes with users=."
        )
    question = AmbiguousError(
        f"{problem} Which value counts as converting?",
        [Choice(text, {"success": text}) for text in values],
        for_reader=False,
    )
    if all(map(str.isdecimal, values)):
        question.advice = "If these are counts, name the column of group sizes with users=."
    return question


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
    texts.sort(key=lambda text: _word(text) in YES_WORDS + NO_WORDS)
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
    empty = np.isnan(converted) & (everyone > 0)
    if empty.any() and outcome.spelling.empty_as_zero is None:
        row = int(empty.argmax())
        raise AmbiguousError(
            f"Column {outcome.name!r} has no count for {place(row)}, which has "
            f"{everyone[row]:,.0f} in {users.name!r}. Is it zero, as in a pivot table, or unknown?",
            yes_or_no("empty_as_zero", "Zero", "Unknown, to be left out"),
        )
    if outcome.spelling.empty_as_zero:
        converted = np.where(empty, 0, converted)
    excess = converted > everyone
    if excess.any():
        row = int(excess.argmax())
        raise ValueError(
            f"Converted cannot exceed users, but {place(row)} has {converted[row]:,.0f} in "
            f"{outcome.name!r} and only {everyone[row]:,.0f} in {users.name!r}."
        )
    return converted, everyone
