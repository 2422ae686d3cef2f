"""What a prediction asks, what counts as a guess, and how guesses read."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from fitwidgets import text
from fitwidgets.core import checks
from fitwidgets.metrics import Spectrum
from fitwidgets.views.scene import Mark, Role, Track
from fitwidgets.views.spectrum import tracks

_LOWEST_GUESS = -1e6
_MOST_CHOICES = 12


class Question(NamedTuple):
    """With no `choices`, the guess and the `answer` are scores, shown in `percent` or not."""

    words: str
    choices: tuple[str, ...]
    answer: Any
    percent: bool = False
    explanation: str = ""

    def written(self, guess: Any) -> str:
        if self.choices:
            return f"“{guess}”"
        return (text.percent if self.percent else text.score)(guess)

    def checked(self, guess: Any) -> Any:
        if not self.choices:
            return checks.number("A guess", guess, _LOWEST_GUESS, 1)
        if guess not in self.choices:
            raise ValueError("The guess is not one of the choices.")
        return guess

    def mark(self, name: str, score: float, role: Role) -> Mark:
        at, detail = round(min(max(score, 0), 1), 4), self.written(score)
        return {"name": name, "detail": detail, "at": at, "role": role, "beyond": score < -0.004}

    def empty_track(self) -> Track:
        ends: list[Mark] = [
            {
                "name": "constant",
                "detail": "0%" if self.percent else "0",
                "at": 0,
                "role": "constant",
            },
            {"name": "zero loss", "detail": "perfect", "at": 1, "role": ""},
        ]
        return tracks.track(
            tracks.WHOLE, Spectrum(1, 1, loss="log" if self.percent else "squared"), ends
        )


def score_of(answer: Any, value: Any) -> tuple[float, bool]:
    """The place on the bar that a teacher's `answer` stands for, and whether it is a percentage."""
    spectrum = getattr(value, "spectrum", value)
    if isinstance(answer, str):
        checks.one_of("answer (or give choices)", answer, ("model", "true", "mine"))
        mine = getattr(getattr(value, "my_spectrum", None), "r2", math.nan)
        score = {"model": spectrum.r2, "true": spectrum.r2_true, "mine": mine}[answer]
        if not math.isfinite(score):
            raise ValueError(f"This lab has no score for {answer!r}, so there is nothing to guess.")
    else:
        score = getattr(getattr(answer, "spectrum", answer), "r2", answer)
    return checks.number("answer", score, high=1), spectrum.loss == "log"


def checked_choices(choices: Iterable[Any] | None) -> tuple[str, ...]:
    if choices is None:
        return ()
    listed = () if isinstance(choices, str) else tuple(map(str, choices))
    if not 2 <= len(set(listed)) == len(listed) <= _MOST_CHOICES:
        raise ValueError(f"choices must be a list of 2 to {_MOST_CHOICES} different answers.")
    return listed
