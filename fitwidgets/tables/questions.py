"""The error for data that can be read in more than one way, and the answers to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


class Choice(NamedTuple):
    """One answer: a label for a button, and the keyword arguments that give it."""

    label: str
    options: Mapping[str, Any]


class AmbiguousError(ValueError):
    """The data can be read in several ways. `question` asks which, with no Python in it.

    The options of its `choices` go to `read_table` if `for_reader`, and otherwise to the call that
    failed. `read_table` takes a table or a frame as well as a file.
    """

    advice = ""
    """Another way out, for the message alone."""

    def __init__(self, question: str, choices: Iterable[Choice], for_reader: bool = True) -> None:
        self.question, self.choices, self.for_reader = question, tuple(choices), for_reader
        super().__init__(question, self.choices, for_reader)

    def __str__(self) -> str:
        answers = []
        for label, options in self.choices:
            given = ", ".join(f"{name}={value!r}" for name, value in options.items())
            call = f"use read_table(data, {given})" if self.for_reader else f"pass {given}"
            answers.append(f"For “{label}”, {call}.")
        answers += ["Here data is your file, mapping or frame." * self.for_reader, self.advice]
        return " ".join(filter(None, [self.question, *answers]))


def yes_or_no(option: str, yes: str, no: str) -> list[Choice]:
    return [Choice(yes, {option: True}), Choice(no, {option: False})]
