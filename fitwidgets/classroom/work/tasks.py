"""The record of each kind of task, and what a record is worth against the teacher's own task."""

from __future__ import annotations

from typing import Any, NamedTuple

from fitwidgets.classroom.challenge import ChallengeView
from fitwidgets.classroom.prediction import STAGES, PredictionView
from fitwidgets.classroom.work.document import Record
from fitwidgets.classroom.work.values import NeedsFileError, Values
from fitwidgets.storing.things import alike
from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.moment import explain
from fitwidgets.views.view import View


class Outcome(NamedTuple):
    done: bool = False
    result: Any = None
    """The committed guess, or the value that solves the challenge."""
    problem: str = ""


def is_answered(task: Record) -> bool:
    """Whether a stored task holds something that must not be lost."""
    return "solution" in task or task.get("stage", "open") != "open"


class PredictionTask:
    kind = "prediction"

    def __init__(self, mount: Mount, _values: Values) -> None:
        self.mount = mount

    @property
    def view(self) -> Any:
        return self.mount.view

    @property
    def words(self) -> str:
        return str(self.view.question.words)

    @property
    def done(self) -> bool:
        return not self.view.is_open

    def record(self) -> tuple[Record, str]:
        """What to store, and why if that is not everything."""
        view, question = self.view, self.view.question
        record = {"kind": self.kind, "text": self.words, "stage": view.stage, "guess": view.guess}
        if not view.is_open:
            # For ClassResults when it has no lesson. Grading never reads these.
            record |= {"choices": list(question.choices), "answer": question.answer}
            record["percent"] = question.percent
        return record, ""

    def check(self, record: Record | None, initial: Any = None, now: Any = None) -> Outcome:
        if not record:
            return Outcome()
        stage, guess = record.get("stage"), record.get("guess")
        try:
            if stage not in STAGES or (stage == "committed" and guess is None):
                raise ValueError("It is damaged.")
            guess = None if guess is None else self.view.question.checked(guess)
        except (ArithmeticError, TypeError, ValueError) as failure:
            return Outcome(problem=explain(failure))
        reworded = stage != "open" and record.get("text") != self.words
        problem = "The question has been reworded since the guess." if reworded else ""
        return Outcome(stage != "open", guess if stage == "committed" else None, problem)

    def restored(self, record: Record | None, initial: Any) -> tuple[View, str]:
        first: Any = self.mount.first
        outcome = self.check(record)
        view = first.replace(question=first.ask(initial))
        if record and (outcome.done or not outcome.problem):
            view = view.replace(stage=record["stage"], guess=record.get("guess"))
        return view, outcome.problem


class ChallengeTask:
    kind = "challenge"

    def __init__(self, mount: Mount, values: Values) -> None:
        self.mount, self._values = mount, values
        self._solution: Record | None = None
        self._problem = ""
        self.done = False
        """The stored solution is one that grading accepts."""

    @property
    def view(self) -> Any:
        return self.mount.view

    @property
    def words(self) -> str:
        return str(self.view.goal.words)

    def record(self) -> tuple[Record, str]:
        view, live = self.view, self.mount.live
        unrecorded = view.solution is not None and not self._solution and not self._problem
        if not self.done and (view.met or unrecorded):
            try:
                self._solution = self._values.record(live.value if view.met else view.solution)
                self.done, _, problem = self.check({"solution": self._solution}, live.initial)
            except ValueError as failure:
                problem = str(failure)
            self._problem = "" if self.done else f"This solution cannot be graded. {problem}"
        record = {"kind": self.kind, "text": self.words}
        return record | ({"solution": self._solution} if self._solution else {}), self._problem

    def check(self, record: Record | None, initial: Any, now: Any = None) -> Outcome:
        """Tries the stored solution, then the stored value `now`. No flag is believed."""
        problem = ""
        if record and "solution" in record:
            try:
                return Outcome(True, self._solving(record["solution"], initial))
            except NeedsFileError:
                problem = "It was solved with a table that the lesson does not have."
            except Exception as failure:
                # Both the file and the teacher's check may raise anything.
                problem = explain(failure)
        try:
            return Outcome(True, self._solving(now or {"changes": {}}, initial))
        except Exception:
            return Outcome(problem=problem)

    def _solving(self, record: Any, initial: Any) -> Any:
        goal, value = self.view.goal, self._values.read(record, initial)
        fair = self._values.is_reachable(value) and goal.is_fair(value, initial)
        if fair and not goal.by_hand and self._values.sources:
            base = self._values.base(record, initial, at_hand=False)
            fair = all(alike(getattr(value, name), getattr(base, name)) for name in goal.free or ())
        if not fair:
            raise ValueError("The solution changes something that the challenge keeps fixed.")
        if not goal.check(value):
            raise ValueError("The solution does not meet the challenge as it is now.")
        return value

    def restored(self, record: Record | None, initial: Any) -> tuple[View, str]:
        outcome = self.check(record, initial)
        self._solution, self._problem = (record or {}).get("solution"), ""
        self.done = outcome.done and self._solution is not None
        return self.mount.first.replace(solution=outcome.result), outcome.problem


Task = PredictionTask | ChallengeTask
TASKS: dict[type, type[Task]] = {PredictionView: PredictionTask, ChallengeView: ChallengeTask}


def matched(tasks: list[Task], records: list[Record]) -> tuple[list[Record | None], list[Record]]:
    """Each task's record, by its words or else its turn, and the records that are left over."""
    found: list[Record | None] = [None] * len(tasks)
    left = list(records)
    for by_words in (True, False):
        for index, task in enumerate(tasks):
            fitting = (r for r in left if r.get("kind") == task.kind)
            record = next((r for r in fitting if not by_words or r.get("text") == task.words), None)
            if found[index] is None and record is not None:
                found[index] = left.pop(left.index(record))
    return found, left
