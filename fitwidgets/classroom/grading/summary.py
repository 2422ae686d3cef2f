"""A class's hand-ins, gathered by question."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple

from fitwidgets.classroom.question import Question
from fitwidgets.classroom.work.document import Document, Record, name_key, tidy
from fitwidgets.classroom.work.keeper import Keeper
from fitwidgets.classroom.work.results import results
from fitwidgets.classroom.work.tasks import is_answered
from fitwidgets.core import checks
from fitwidgets.regression.fit import Regression

_LONGEST_TEXT = 400
Line = tuple[float, float, float, float]
"""x and height at its left end, then at its right."""


class Guesses(NamedTuple):
    key: str
    question: Question
    made: list[tuple[str, Any]]
    """Each student, and their guess."""
    answers: list[Any]
    """Each one's right answer. They differ where students have samples of their own."""

    @property
    def answer(self) -> Any:
        if self.question.choices:
            return Counter(self.answers or [self.question.answer]).most_common(1)[0][0]
        return median(self.answers or [self.question.answer])


class Solved(NamedTuple):
    key: str
    goal: str
    students: list[str]


class Lines(NamedTuple):
    key: str
    fit: Regression | None
    """The lesson's own points, if there is a lesson."""
    drawn: list[tuple[str, Line]]


@dataclass(frozen=True)
class Summary:
    """`checked` is false if there was no lesson, so that the hand-ins are taken at their word."""

    students: int
    left_out: int
    checked: bool
    guesses: list[Guesses]
    solved: list[Solved]
    lines: list[Lines]


def one_each(hand_ins: Iterable[Document]) -> list[Document]:
    """Of a student's several files, the one with most answers."""

    def answers(work: Document) -> int:
        return sum(is_answered(t) for each in work.work.values() for t in each.get("tasks", []))

    ordered = enumerate(sorted(hand_ins, key=answers))
    return list({name_key(work.student) or n: work for n, work in ordered}.values())


def checked(
    keeper: Keeper, keeper_for: Callable[[str], Keeper], hand_ins: list[Document], left_out: int
) -> Summary:
    guesses: dict[tuple[str, int], Guesses] = {}
    solved: dict[tuple[str, int], Solved] = {}
    lines: dict[str, Lines] = {}
    for key, entry in keeper.entries.items():
        for n, task in enumerate(entry.tasks):
            if task.kind == "prediction":
                guesses[key, n] = Guesses(key, task.view.question, [], [])
            else:
                solved[key, n] = Solved(key, task.words, [])
        if entry.labs and (fit := _fit(entry.labs[0].live.initial)):
            lines[key] = Lines(key, fit, [])
    for work in hand_ins:
        own = keeper_for(work.student)
        for key, found in results(own, work).checked.items():
            entry = own.entries[key]
            for n, (task, outcome) in enumerate(zip(entry.tasks, found.tasks, strict=True)):
                if (key, n) in solved and outcome.done:
                    solved[key, n].students.append(work.student)
                elif (key, n) in guesses and outcome.result is not None:
                    first = own.initial(task.mount.live, work.student)
                    asked = (
                        task.view.question
                        if first is task.mount.live.initial
                        else task.view.ask(first)
                    )
                    guesses[key, n].made.append((work.student, outcome.result))
                    guesses[key, n].answers.append(asked.answer)
            mine = _fit(found.value)
            if key in lines and mine and mine.my_line and _has_own_line(work.work[key]):
                (left, right), (first, last) = mine.extent, mine.my_line
                if mine.axis_names == getattr(lines[key].fit, "axis_names", None):
                    lines[key].drawn.append((work.student, (left, first, right, last)))
    drawn = [each for each in lines.values() if each.drawn]
    return Summary(len(hand_ins), left_out, True, [*guesses.values()], [*solved.values()], drawn)


def as_claimed(hand_ins: list[Document], left_out: int) -> Summary:
    """With no lesson, the questions and answers are those that the files themselves tell."""
    guesses: dict[tuple[str, str], Guesses] = {}
    solved: dict[tuple[str, str], Solved] = {}
    lines: dict[str, Lines] = {}
    for work in hand_ins:
        for written, record in work.work.items():
            key = tidy(written)
            tasks = {tidy(str(t.get("text")), _LONGEST_TEXT): t for t in record.get("tasks", [])}
            for words, task in tasks.items():
                if task.get("kind") == "challenge":
                    each = solved.setdefault((key, words), Solved(key, words, []))
                    each.students.extend([work.student] if "solution" in task else [])
                elif task.get("stage") == "committed":
                    with suppress(ArithmeticError, LookupError, TypeError, ValueError):
                        question = _claimed_question(words, task)
                        asked = guesses.get((key, words)) or Guesses(key, question, [], [])
                        guess = asked.question.checked(task["guess"])
                        if asked.question.choices == question.choices:
                            guesses[key, words] = asked
                            asked.made.append((work.student, guess))
                            asked.answers.append(question.answer)
            with suppress(ArithmeticError, LookupError, TypeError, ValueError):
                first, last = map(float, record["labs"][0]["value"]["changes"]["my_line"])
                if math.isfinite(first * last):
                    line = (work.student, (0.0, first, 1.0, last))
                    lines.setdefault(key, Lines(key, None, [])).drawn.append(line)
    found = [*guesses.values()], [*solved.values()], [*lines.values()]
    return Summary(len(hand_ins), left_out, False, *found)


def _claimed_question(words: str, task: Record) -> Question:
    choices, answer = tuple(map(str, task["choices"][:12])), task["answer"]
    if not choices:
        return Question(words, (), checks.number("answer", answer), bool(task["percent"]))
    return Question(words, choices, answer if answer in choices else None)


def _fit(value: Any) -> Regression | None:
    fit = getattr(value, "fit", value)
    return fit if isinstance(fit, Regression) else None


def _has_own_line(record: Record) -> bool:
    return "my_line" in record["labs"][0]["value"]["changes"]
