"""A question that the student answers before the lab may show anything that gives it away."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from fitwidgets.classroom.question import Question, checked_choices, score_of
from fitwidgets.core import checks
from fitwidgets.core.live import PARTS, Scored
from fitwidgets.metrics import Spectrum
from fitwidgets.views.host.moment import Moment, require_accepted
from fitwidgets.views.host.widget import Host, live_of
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Bar, Field, Handle, Mark, Scene, Task, Track
from fitwidgets.views.view import Change, State, Terms, View, given

STAGES = ("open", "committed", "revealed")
KIND = "Predict"
_STEPS = 100


@dataclass(frozen=True)
class NoLab:
    """The value of a view that is about no model."""


@dataclass(frozen=True)
class PredictionView(View):
    """`guess` is a draft until `stage` is "committed". "revealed" means that there is none."""

    keeps_record = True

    guess: Any = None
    stage: str = "open"
    question: Question = given()
    ask: Callable[[Any], Question] = given()
    """The question about a first value, which changes when a student gets their own sample."""
    seal: frozenset[str] = given()

    @property
    def is_open(self) -> bool:
        return self.stage == "open"

    def terms(self, value: Any) -> Terms:
        if not self.is_open:
            return Terms()
        lock = f"Commit to your prediction first. {self.question.words}"
        return Terms(seal=self.seal, lock=lock, everywhere=True)

    def draw(self, state: State) -> Scene:
        question = self.question
        task: Task = {"kind": KIND, "text": question.words}
        if not self.is_open:
            verdict = self._verdict()
            told: Task = {"kind": KIND, "text": question.words, "status": verdict, "done": True}
            return {"task": {**told, "explanation": question.explanation}}
        entry: Field
        if question.choices:
            entry = fields.select("choose", question.words, question.choices, self.guess)
            entry["kind"] = "radios"
        else:
            task["progress"] = "Drag the handle along the bar, or type."
            number = 100 * self.guess if question.percent and self.guess else self.guess
            entry = fields.box("type", self._box_label, "" if number is None else round(number, 10))
            entry["words"] = False
        return {
            "task": {**task, "fields": [entry, fields.button("commit", "Commit")]},
            "more": [fields.button("reveal", "Reveal without guessing")],
        }

    @property
    def _box_label(self) -> str:
        return "My guess, %" if self.question.percent else "My guess"

    def _verdict(self) -> str:
        question = self.question
        said = "No guess." if self.guess is None else f"You said {question.written(self.guess)}."
        if question.answer is None:
            return said
        if question.choices and self.guess == question.answer:
            return f"✓ {said} That is right."
        return f"{said} The answer is {question.written(question.answer)}."

    def amended(self, scenes: list[Scene], own: int, state: State) -> list[Scene]:
        """Asks in turn, and puts the guess on the lab's own bar."""
        scenes = list(scenes)
        tasks = [scene.get("task") for scene in scenes[:own]]
        if any(task and task["kind"] == KIND and not task.get("done") for task in tasks):
            scenes[own] = {}
        elif self.question.choices or (self.is_open and "task" not in scenes[own]):
            pass
        elif self.is_open:
            self._take_bar(scenes, own)
        elif not state.locked:
            self._mark_bar(scenes, own)
        return scenes

    def _take_bar(self, scenes: list[Scene], own: int) -> None:
        """A handle's moves go to the view whose scene holds it, so the bar moves to this one."""
        track = self.question.empty_track()
        for index, scene in enumerate(scenes):
            if "bar" in scene:
                track, scenes[index] = scene["bar"]["track"], {}
                break
        at = 0.5 if self.guess is None else self.guess
        mark = self.question.mark("my guess", at, "mine")
        mark["detail"] = "?" if self.guess is None else mark["detail"]
        handle: Handle = {
            "action": fields.action("place"),
            "label": "My guess, on the bar",
            "text": "not placed" if self.guess is None else mark["detail"],
            "x": mark["at"],
            "y": 0.5,
            "moves": "x",
            "role": "mine",
            "stop": round(_STEPS * mark["at"]),
            "steps": _STEPS,
            "jumps": True,
            "twin": self._box_label,
        }
        scenes[own] = {
            **scenes[own],
            "bar": {**_with_marks(_bare(track), mark), "handles": [handle]},
            "headline": {"name": "My guess", "value": mark["detail"], "role": "mine"},
            "summary": f"My guess: {handle['text']}.",
        }

    def _mark_bar(self, scenes: list[Scene], own: int) -> None:
        having = (n for part in ("bar", "headline") for n, s in enumerate(scenes) if part in s)
        lead, question = next(having, own), self.question
        bar = scenes[lead].get("bar") or _bare(question.empty_track())
        marks = []
        if self.guess is not None:
            marks.append(question.mark("my guess", self.guess, "mine") | {"hollow": True})
        answer = question.mark("answer", question.answer, "other")
        models = (each for each in bar["track"]["marks"] if each["role"] not in ("", "constant"))
        if all(each["at"] != answer["at"] for each in models):
            marks.append(answer)
        scenes[lead] = {**scenes[lead], "bar": _with_marks(bar, *marks)}

    def _drafted(self, guess: Any) -> Self:
        return self.replace(guess=self.question.checked(guess)) if self.is_open else self

    def on_choose(self, _state: State, value: str) -> Self:
        return self._drafted(value)

    def on_place(self, _state: State, stop: int) -> Self:
        return self._drafted(stop / _STEPS)

    def on_type(self, _state: State, value: str) -> Self:
        whole = 100 if self.question.percent else 1
        number = fields.typed(self._box_label, value)
        if number > whole:
            raise ValueError(f"No score is above {whole}{'%' if self.question.percent else ''}.")
        return self._drafted(number / whole)

    def on_commit(self, _state: State) -> Change:
        if not self.is_open:
            return Change()
        if self.guess is None:
            raise ValueError(
                "Pick one first." if self.question.choices else "Place your guess first."
            )
        return Change(view=self.replace(stage="committed"))

    def on_reveal(self, _state: State | None) -> Self:
        return self.replace(guess=None, stage="revealed") if self.is_open else self

    def digest(self, state: State) -> str:
        if self.stage == "committed":
            return f"guessed {self.question.written(self.guess)}"
        return "not answered" if self.is_open else "revealed"


def _bare(track: Track) -> Bar:
    return {"track": track, "formulas": [], "caption": ""}


def _with_marks(bar: Bar, *marks: Mark) -> Bar:
    return {**bar, "track": {**bar["track"], "marks": [*bar["track"]["marks"], *marks]}}


class Prediction(Host):
    """Asks for a guess. Until it is committed the lab is locked, in every cell, and hides its fit.

    Parameters
    ----------
    source : the lab, Live or value that the question is about. With choices it may be None.
    question : in words.
    choices : the answers to pick from. Without them, the guess is a place on the bar.
    answer : the right choice, if there is one. On the bar it is "model" (the default), "true",
        "mine" (the student's line as it starts), a number, or anything with a spectrum. It may be a
        function of the lab's first value that returns any of these.
    explain : shown with the answer. It may be a function of the lab's first value.
    hide : what would give the answer away: "fit" (and every score), "truth", both, or "all".
    """

    def __init__(
        self,
        source: Any,
        question: str,
        choices: Iterable[Any] | None = None,
        *,
        answer: Any = None,
        explain: str | Callable[[Any], str] = "",
        hide: str | Iterable[str] = PARTS,
    ) -> None:
        if not isinstance(question, str) or not question.strip():
            raise TypeError('Prediction takes a lab and a question: Prediction(lab, "Where…?").')
        listed, live = checked_choices(choices), live_of(source)
        parts = [hide] if isinstance(hide, str) else hide
        seal = {checks.one_of("part to hide:", part, (*PARTS, "all")) for part in parts}
        seal |= set(PARTS) if "all" in seal else set()
        seal |= {"scores"} if "fit" in seal else set()
        start = NoLab() if source is None else source
        first = live.initial if live else start
        if not listed:
            require_accepted(
                first if source is not None else None, (Scored, Spectrum), "A guess on the bar"
            )

        def ask(value: Any) -> Question:
            if live:
                drawn = tuple(m.first for m in getattr(source, "mounts", ()) if m.live is live)
                value = Moment(value, value, {}, drawn).state().value
            right = answer(value) if callable(answer) else answer
            told = str(explain(value) if callable(explain) else explain)
            if not listed:
                return Question(
                    question, (), *score_of("model" if right is None else right, value), told
                )
            right = None if right is None else checks.one_of("answer", str(right), listed)
            return Question(question, listed, right, explanation=told)

        self._mount(start, PredictionView(question=ask(first), ask=ask, seal=frozenset(seal)))
        self._succeed_earlier_run()

    def _succeed_earlier_run(self) -> None:
        """Running the cell again keeps the first guess, and must leave no stale lock."""
        own, view = self.mounts[0], self._view
        for mount in own.group.mounts:
            old = mount.view
            if mount is own or not isinstance(old, PredictionView):
                continue
            if old.question.words == view.question.words:
                own.group.remove(mount)
                if old.question.choices == view.question.choices:
                    view = view.replace(guess=old.guess, stage=old.stage)
        own.change(view)

    @property
    def _view(self) -> Any:
        return self.mounts[0].view

    @property
    def committed(self) -> bool:
        return bool(self._view.stage == "committed")

    @property
    def guess(self) -> Any:
        """The committed score or choice, and until then None."""
        return self._view.guess if self.committed else None

    def commit(self, guess: Any) -> None:
        """Answers from code. A later guess changes nothing."""
        if self._view.is_open:
            checked = self._view.question.checked(guess)
            self.mounts[0].change(self._view.replace(guess=checked, stage="committed"))

    def reveal(self) -> None:
        """Shows the answer with no guess, as when presenting."""
        self.mounts[0].change(self._view.on_reveal(None))

    def close(self) -> None:
        was_open = not getattr(self, "_closed", True)
        super().close()
        if was_open:
            self.mounts[0].group.commit()
