"""Each challenge in the lab that its lesson builds: it can be won, but only in the way it says."""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest

import fitwidgets as fw
from fitwidgets.classroom.goals import GOALS
from fitwidgets.presets import FEW_POINTS, HEAP, WHITE_WIDE
from tests.lesson_cells import CODE, CODE_OF_0_1, opened_labs
from tests.views.gestures import Browser, random_entry

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def r2(y, predicted):
    return 1 - np.sum((y - predicted) ** 2) / np.sum((y - y.mean()) ** 2)


def fitted(x, y, degree=1):
    return np.polynomial.Legendre.fit(x, y, degree)(x)


def sample_r2(sim):
    return r2(sim.y, fitted(sim.fit.positions, sim.y, sim.degree))


def misshapen(sim):
    """Whether the model misses over 1% of the true curve's variation, even with no noise."""
    curve = sim.truth(sim.x)
    return np.ptp(curve) > 0 and r2(curve, fitted(sim.fit.positions, curve, sim.degree)) < 0.99


def matches_the_line(fit, first):
    mine = np.interp(first.x, (first.x.min(), first.x.max()), fit.my_line)
    return r2(first.y, mine) > r2(first.y, fitted(first.x, first.y)) - 0.01


def scores_the_same(sim, first):
    untouched = (sim.sigma, sim.degree, sim.n) == (first.sigma, first.degree, first.n)
    return untouched and sim.x_range[1] < 2 and 0.73 < sample_r2(sim) < 0.79


def overfits(sim, _):
    curves = [fitted(sim.x, sim.y, degree) for degree in range(sim.degree + 1)]
    losses = [np.mean((curve - sim.truth(sim.x)) ** 2) + sim.sigma**2 for curve in curves]
    return sample_r2(sim) > 0.9 and losses[-1] > max(0.4 * losses[0], min(losses))


def is_paradox(fit, _):
    parts = [fit.group_codes == code for code in range(len(fit.group_names))]
    signs = {np.sign(np.corrcoef(fit.x[part], fit.y[part])[0, 1]) for part in parts}
    whole = np.corrcoef(fit.x, fit.y)[0, 1]
    return whole**2 > 0.2 and signs == {-np.sign(whole)}


def mcfadden(logit, midpoint, steepness):
    yes, log_odds = logit.outcome, steepness * (logit.positions - midpoint)
    loss = np.logaddexp(0, np.where(yes, -log_odds, log_odds)).sum()
    return 1 + loss / np.log(np.where(yes, yes.mean(), 1 - yes.mean())).sum()


class Task(NamedTuple):
    """`controls` start the labels of the inputs that it is about. `deserved` is a second judge."""

    controls: tuple[str, ...]
    solution: dict[str, object]
    deserved: Callable


SIMULATION = ("x from", "x to", "Noise σ", "Degree", "True function")
CURVE = ("My curve,", "Midpoint", "Steepness")
TASKS = {
    "match the best line": Task(
        ("My line,", "Left end", "Right end"),
        {"Left end": "19.7", "Right end": "5.8"},
        matches_the_line,
    ),
    "wrong but high": Task(
        SIMULATION, {"x to": "3.3"}, lambda sim, _: sample_r2(sim) > 0.95 and misshapen(sim)
    ),
    "right but low": Task(
        SIMULATION, {"x to": "1.02"}, lambda sim, _: sample_r2(sim) < 0.05 and not misshapen(sim)
    ),
    "same score twice": Task(("x to", "Cursor: x range"), {"x to": "1.38"}, scores_the_same),
    "overfit": Task(("Degree", "Points n"), {"Points n": "20", "Degree": "12"}, overfits),
    "most likely rate": Task(
        ("My rate",), {"My rate, %": "35"}, lambda f, _: abs(f.my_rate - 87 / 250) < 0.01
    ),
    "big gap, small score": Task(
        ("Divider", "Size of", "Converted in", "Percent in", "Rate of", "Paste", "Counts"),
        {"Divider between Desktop and Mobile": 99},
        lambda f, _: np.nanmax(f.rates) - np.nanmin(f.rates) > 0.1499 and f.spectrum.r2 < 0.01,
    ),
    "find the decoy": Task(
        ("campaign",), {"campaign": None}, lambda f, _: f.names[0].startswith("Campaign")
    ),
    "strong pair": Task(
        ("x", "y"),
        {"x": "flipper_length_mm", "y": "body_mass_g"},
        lambda fit, _: set(fit.names) == {"flipper_length_mm", "body_mass_g"},
    ),
    "find the paradox": Task(
        ("x", "y"), {"x": "flipper_length_mm", "y": "bill_depth_mm"}, is_paradox
    ),
    "best pair": Task(
        ("species", "sex"),
        {"flipper_length_mm": False, "species": True, "sex": True},
        lambda many, _: (set(many.use), many.junk) == ({"species", "sex"}, 0),
    ),
    "something from nothing": Task(
        ("Add a junk", "Junk columns"),
        {"flipper_length_mm": False, "Junk columns": "20"},
        lambda many, first: not many.use and r2(first.y, many.fitted) > 0.6,
    ),
    "match the best curve": Task(
        CURVE,
        {"Midpoint": "6", "Steepness": "0.9"},
        lambda logit, first: mcfadden(first, *logit.my_curve) > first.spectrum.r2 - 0.01,
    ),
    "right but too sure": Task(
        CURVE,
        {"Midpoint": "6", "Steepness": "5"},
        lambda logit, first: logit.my_curve[1] > 1 and mcfadden(first, *logit.my_curve) < 0,
    ),
}
SOLUTIONS_OF_0_1 = {"match the best line": {"Left end": "50", "Right end": "81"}}
SET = [
    pytest.param(cells, name, id=f"{name}{suffix}")
    for course, suffix in ((CODE, ""), (CODE_OF_0_1, ", in 0.1"))
    for cells in course.values()
    for name in GOALS
    if any(f'"{name}"' in source for source in cells)
]


class Student(Browser):
    def __init__(self, lab, name):
        super().__init__(lab)
        self.name, self.live = name, lab.live

    @classmethod
    def at(cls, cells, name):
        """In the lesson's own lab, with the predictions so far revealed."""
        return cls(next(lab for code, lab in opened_labs(cells) if f'"{name}"' in code), name)

    @property
    def task(self):
        tasks = [scene["task"] for scene in self.scenes if "task" in scene]
        (task,) = [each for each in tasks if each["text"] == GOALS[self.name].words]
        return task

    @property
    def has_won(self):
        return self.task["status"] == "✓ Solved."

    def do(self, steps):
        """A whole number is a stop to drag to, None is a press, and the rest is entered."""
        for label, entry in steps.items():
            if type(entry) is int:
                assert not self.drag(label, entry)
            else:
                assert not self.press(label, **({} if entry is None else {"value": entry}))

    def fiddle(self, label, chance):
        self.press(label, **random_entry(self[label], chance))

    def others(self):
        return [label for label in self.inputs() if not label.startswith(TASKS[self.name].controls)]


@pytest.mark.parametrize(("cells", "name"), SET)
def test_a_challenge_starts_unsolved_and_can_be_solved(cells, name):
    student, task = Student.at(cells, name), TASKS[name]
    assert student.task["status"] == "Not yet."
    assert student.task["hint"]
    is_old = cells in CODE_OF_0_1.values()
    student.do(SOLUTIONS_OF_0_1.get(name, task.solution) if is_old else task.solution)
    assert student.has_won, student.task["progress"]
    assert task.deserved(student.live.value, student.live.initial)


@pytest.mark.parametrize(("cells", "name"), SET)
def test_no_other_control_wins_it_alone_or_with_others(cells, name):
    student, chance = Student.at(cells, name), random.Random(0)
    for label in student.others():
        field = student[label]
        entries = [{"value": value} for value, _ in field.get("options", ())]
        for entry in entries or [random_entry(field, chance) for _ in range(6)]:
            if label in student.inputs():
                student.press(label, **entry)
            assert not student.has_won, (label, entry)
        student.press("Reset")
    for _ in range(40):
        if others := student.others():
            student.fiddle(chance.choice(others), chance)
        assert not student.task["done"], student.live.value


@pytest.mark.parametrize(("cells", "name"), SET)
def test_a_win_with_any_mixture_of_controls_is_deserved(cells, name):
    student, task, chance = Student.at(cells, name), TASKS[name], random.Random(1)
    for attempt in range(16):
        student.press("Reset")
        # Wins are rare, so half of the attempts stray from one.
        if attempt % 2:
            student.do(task.solution)
        for _ in range(4):
            student.fiddle(chance.choice(list(student.inputs())), chance)
            if student.has_won:
                assert task.deserved(student.live.value, student.live.initial), student.live.value


@pytest.mark.parametrize(
    ("name", "start", "changed"),
    [
        ("same score twice", WHITE_WIDE, WHITE_WIDE.replace(degree=9, sigma=0.52)),
        ("same score twice", WHITE_WIDE, WHITE_WIDE.replace(x_range=(1, 900))),
        ("wrong but high", WHITE_WIDE, WHITE_WIDE.replace(x_range=(1, 1.01), sigma=0)),
        ("wrong but high", WHITE_WIDE, WHITE_WIDE.replace(truth=fw.presets.straight)),
        ("right but low", WHITE_WIDE, WHITE_WIDE.replace(sigma=10)),
        (
            "match the best line",
            FEW_POINTS,
            FEW_POINTS.replace(y=[1, 2, 3, 4, 5, 5, 4, 3, 2, 1], my_line=(3, 3)),
        ),
    ],
)
def test_the_right_score_for_the_wrong_reason_does_not_count(name, start, changed):
    challenge = fw.Challenge(start, name)
    challenge.live.value = changed
    assert not challenge.solved


def test_a_lucky_curve_that_is_too_stiff_has_not_overfitted():
    wave = fw.Simulation(np.sin, (1, 7), n=10, sigma=0.4, degree=2)
    samples = (wave.replace(seed=seed) for seed in range(500))
    lucky = next(sim for sim in samples if sim.spectrum.r2 > 0.9 and sim.expected.r2 < 0.6)
    assert not fw.Challenge(lucky, "overfit").met


def test_rounding_to_whole_users_does_not_spoil_the_big_gap():
    challenge = fw.Challenge(HEAP["30% against 10%"], "big gap, small score")
    challenge.live.update(groups={"Desktop": (289, 963), "Mobile": (4, 37)})
    assert challenge.met


@pytest.mark.parametrize(
    ("name", "reveal"),
    [
        ("match the best line", "Best fit"),
        ("most likely rate", "Show the best"),
        ("match the best curve", "Best fit"),
    ],
)
def test_the_answer_cannot_be_revealed_and_copied(name, reveal):
    (cells,) = [cells for cells in CODE.values() if any(f'"{name}"' in code for code in cells)]
    student = Student.at(cells, name)
    assert reveal not in student.inputs()
    student.do(TASKS[name].solution)
    assert reveal in student.inputs()


def test_passing_through_the_answer_in_mid_drag_is_not_finding_it():
    lab = fw.FunnelLab()
    challenge = fw.Challenge(lab, "Reach 50%", lambda funnel: funnel.spectrum.r2 > 0.5)
    page = Browser(fw.Lab(challenge, lab))
    page.drag("Rate of Desktop", 100, 30)
    assert not challenge.solved
    page.drag("Rate of Desktop", 100)
    page.press("Reset")
    assert (challenge.met, challenge.solved) == (False, True)


def test_a_teachers_own_challenge_shows_progress_and_fixes_the_rest():
    lab = fw.RegressionLab(WHITE_WIDE)
    challenge = fw.Challenge(
        lab,
        "Reach 0.95",
        lambda sim: sim.spectrum.r2 > 0.95,
        progress=lambda sim: f"Now {sim.spectrum.r2:.2f}.",
        free=["degree"],
    )
    page = Browser(fw.Lab(challenge, lab))
    assert page.part("task")["progress"] == "Now 0.76."
    assert not {"x to", "Noise σ", "Fit against", "Preset"} & page.inputs().keys()

    lab.live.update(transform=("log", None))
    assert not challenge.solved
    assert "keeps fixed" in page.part("task")["progress"]

    page.press("Reset")
    page.enter("Degree", "6")
    assert (challenge.met, page.part("task")["progress"]) == (True, "Now 0.98.")
