"""What the whole class guessed, solved and drew, to open the next class with."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any, Self

import numpy as np

from fitwidgets import text
from fitwidgets.classroom import worksheet
from fitwidgets.classroom.grading import summary
from fitwidgets.classroom.grading.lesson import Lesson
from fitwidgets.classroom.grading.submissions import Submissions
from fitwidgets.classroom.grading.summary import Guesses, Lines, Solved, Summary
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.regression import picture
from fitwidgets.views.scene import Role, Row, Scale, Scene
from fitwidgets.views.view import State, View

_BINS = 40
_MOST_LINES = 300
_MOST_NAMES = 500
Page = tuple[Scene, Iterable[tuple[str, str]]]
"""A scene, and what to say of each student if names are asked for."""


def _share(count: int, total: int) -> str:
    return f"{count / max(total, 1):.0%}"


def _row(name: str, count: int, total: int, role: Role) -> Row:
    return {
        "name": name,
        "role": "" if role == "constant" else role,
        "segments": [
            {"start": 0, "end": 1, "style": "tint", "role": "constant"},
            {"start": 0, "end": count / max(total, 1), "style": "solid", "role": role},
        ],
        "numbers": [f"{count:,}", _share(count, total)],
    }


def _choices(guesses: Guesses) -> Page:
    counts, total = Counter(guess for _, guess in guesses.made), len(guesses.made)
    right = sum(
        guess == answer for (_, guess), answer in zip(guesses.made, guesses.answers, strict=True)
    )
    rows = [
        _row(f"✓ {choice}", counts[choice], total, "true")
        if choice == guesses.answer
        else _row(choice, counts[choice], total, "mine")
        for choice in guesses.question.choices
    ]
    scene: Scene = {
        "task": {"kind": "Predict", "text": guesses.question.words},
        "pictures": [{"kind": "rows", "headings": ["students", "share"], "rows": rows}],
        "headline": {"name": "Answers", "value": f"{total:,}"}
        if guesses.answer is None
        else {"name": "Guessed right", "value": _share(right, total), "role": "true"},
        "summary": ", ".join(f"{row['name']} {row['numbers'][1]}" for row in rows),
    }
    return scene, guesses.made


def _scores(guesses: Guesses) -> Page:
    question, scores = guesses.question, np.array([guess for _, guess in guesses.made], float)
    places = np.sort(np.rint(scores.clip(0, 1) * _BINS)) / _BINS
    stacked = np.arange(len(places)) - np.searchsorted(places, places) + 1.0
    across, up = Axis(-0.02, 1.02), Axis(0, max(10, 1.15 * stacked.max(initial=0)))
    label = text.percent_tick if question.percent else text.plain
    guessed: Scale = {"title": "guess", "ticks": across.ticks(7, label)}
    chart = Chart(across, up, guessed, {"title": "students", "ticks": up.ticks(5, text.plain)})
    chart.dots(places, stacked, "mine")
    typical = float(median(scores)) if len(scores) else None
    name = "median answer" if len(set(guesses.answers)) > 1 else "answer"
    answer, track = question.mark(name, guesses.answer, "true"), question.empty_track()
    chart.curve((answer["at"],) * 2, (0, 0.92 * up.high), "true")
    chart.label(name, answer["at"], 0.92 * up.high, "true")
    track["marks"].append(answer)
    track["dots"] = scores.clip(0, 1).round(3).tolist()
    middle = "none" if typical is None else question.written(typical)
    if typical is not None:
        track["marks"].append(question.mark("median guess", typical, "mine") | {"hollow": True})
    below = int((scores < 0).sum())
    counted = f"{len(scores):,} guessed." + (f" {below:,} below 0 are drawn at 0." if below else "")
    scene: Scene = {
        "task": {"kind": "Predict", "text": question.words},
        "pictures": [chart.picture],
        "bar": {"track": track, "formulas": [], "caption": counted},
        "headline": {"name": "Median guess", "value": middle, "role": "mine"},
        "summary": f"median guess {middle}, {name} {answer['detail']}",
    }
    return scene, ((student, question.written(guess)) for student, guess in guesses.made)


def _challenges(solved: list[Solved], students: int) -> Page:
    rows = [
        _row(f"{each.key}: {each.goal}", len(each.students), students, "true") for each in solved
    ]
    total = sum(len(each.students) for each in solved)
    scene: Scene = {
        "pictures": [
            {
                "kind": "rows",
                "title": "Who solved each challenge",
                "headings": ["students", "share"],
                "rows": rows,
            }
        ],
        "headline": {
            "name": "Solved",
            "value": _share(total, students * len(solved)),
            "role": "true",
        },
        "summary": ", ".join(
            f"{each.key} {row['numbers'][1]}" for each, row in zip(solved, rows, strict=True)
        ),
    }
    return scene, ((student, each.key) for each in solved for student in each.students)


def _lines(lines: Lines) -> Page:
    fit, ends = lines.fit, np.array([line for _, line in lines.drawn])
    if fit:
        across = Axis.around(*fit.extent, 0.05)
        up = Axis.around(float(fit.heights.min()), float(fit.heights.max()), 0.2)
        chart = Chart(across, up, picture.x_scale(fit, across), fit.axis_names[1])
    else:
        low, high = np.quantile(ends[:, 1::2], [0.05, 0.95]).tolist()
        unknown: Scale = {"title": "", "ticks": [(0, "smallest x"), (1, "largest x")]}
        chart = Chart(Axis(0, 1), Axis.around(low, high, 0.2), unknown, "y")
    shown = ends[:: -(-len(ends) // _MOST_LINES)]
    lifted = np.full((len(shown), 1), np.nan)
    x, y = (np.hstack([shown[:, start::2], lifted]).ravel() for start in (0, 1))
    chart.curve(x, y, "mine", style="thin")
    if fit:
        picture.add_points(chart, fit, fit.heights)
        grid = np.linspace(*fit.extent, 200)
        chart.curve(grid, fit.curve(grid), "model", "best fit")
    drawn = text.counted(len(ends), "line")
    scene: Scene = {
        "pictures": [chart.picture],
        "headline": {"name": "Lines drawn", "value": f"{len(ends):,}", "role": "mine"},
        "caption": f"{len(shown):,} of {drawn} are shown." if len(shown) < len(ends) else "",
        "summary": drawn,
    }
    heights = (
        (who, f"{text.plain(a, 4)} to {text.plain(b, 4)}") for who, (_, a, _, b) in lines.drawn
    )
    return scene, heights


def _pages(found: Summary) -> list[tuple[str, Callable[[], Page]]]:
    pages: list[tuple[str, Callable[[], Page]]] = [
        (f"Guesses: {each.key}", partial(_choices if each.question.choices else _scores, each))
        for each in found.guesses
    ]
    pages += (
        [("Challenges", partial(_challenges, found.solved, found.students))] if found.solved else []
    )
    return pages + [(f"Lines: {each.key}", partial(_lines, each)) for each in found.lines]


@dataclass(frozen=True)
class ResultsView(View):
    accepts = (Summary,)
    keeps_record = True

    page: int = 0
    names: bool = False

    def draw(self, state: State) -> Scene:
        found, pages = state.value, _pages(state.value)
        counted = text.sentences(
            f"{text.counted(found.students, 'student')}.",
            f"{text.counted(found.left_out, 'other file')} left out." if found.left_out else "",
            "" if found.checked else "As handed in: give lesson= to check it.",
        )
        if not pages:
            return {"caption": f"{counted} Nobody has guessed, solved or drawn anything."}
        scene, named = pages[self.page][1]()
        titles = {str(n): title for n, (title, _) in enumerate(pages)}
        listed = sorted(named)[:_MOST_NAMES] if self.names else []
        return {
            **scene,
            "caption": text.sentences(counted, scene.get("caption", "")),
            "fields": [
                fields.select("show", "Show", titles, str(self.page)),
                {**fields.button("turn", "Previous", by=-1), "repeats": True},
                {**fields.button("turn", "Next", by=1), "repeats": True},
                *(fields.note(f"{student or 'No name'}: {words}") for student, words in listed),
            ],
            "more": [fields.check("names", "Show names", self.names)],
        }

    def on_show(self, state: State, value: str) -> Self:
        return self.replace(page=int(value) % len(_pages(state.value)))

    def on_turn(self, state: State, by: int) -> Self:
        return self.on_show(state, str(self.page + by))

    def on_names(self, _state: State, value: bool) -> Self:
        return self.replace(names=value)

    def digest(self, state: State) -> str:
        return text.counted(state.value.students, "student")


def _summary(hand_ins: str | os.PathLike[str], lesson: Any) -> Summary:
    files = [each.work for each in Submissions(hand_ins)]
    run = None if lesson is None or isinstance(lesson, worksheet.Worksheet) else Lesson(lesson)
    known = run.sheets if run else {lesson._keeper.name: lesson._keeper} if lesson else {}
    names = Counter(work.sheet for work in files if work and (not known or work.sheet in known))
    if not names:
        raise ValueError(f"{hand_ins} holds no hand-in{' for this lesson' if known else ''}.")
    name = names.most_common(1)[0][0]
    kept = summary.one_each(work for work in files if work and work.sheet == name)
    keys = {key for work in kept for key in work.work}
    here = (k for k in worksheet.keepers.values() if k.name == name and keys <= k.entries.keys())
    keeper = known.get(name) or next((each for each in here if not each.built_from_name), None)
    if keeper is None:
        return summary.as_claimed(kept, len(files) - len(kept))
    if keeper.built_from_name and not run:
        raise ValueError("This lesson reads the student's name, so give its notebook as lesson.")
    keeper_for = partial(run.keeper_for, name) if run else lambda _: keeper
    return summary.checked(keeper, keeper_for, kept, len(files) - len(kept))


class ClassResults(Host):
    """Everybody's guesses beside the answer, the share who solved each challenge, and their lines.

    Parameters
    ----------
    hand_ins : a folder, or an LMS's zip.
    lesson : your notebook's path, or its Worksheet. With it, solutions are checked as in grading,
        and lines are drawn over the points. By default it is a Worksheet that has run here, if any.
    names : lists who said what.
    """

    def __init__(
        self, hand_ins: str | os.PathLike[str], lesson: Any = None, *, names: bool = False
    ) -> None:
        self._mount(_summary(hand_ins, lesson), ResultsView(names=bool(names)))
