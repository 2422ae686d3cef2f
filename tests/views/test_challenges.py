"""Each challenge as its lesson sets it up, solved with the controls that the lesson offers."""

import nbformat
import pytest

import fitwidgets as fw
from fitwidgets.views.goals import GOALS
from tests.refresh_lessons import LESSONS
from tests.views.gestures import act, views_in

SOLUTIONS = {
    "match the best line": [
        ("type_end", {"end": 0, "value": "50"}),
        ("type_end", {"end": 1, "value": "81"}),
    ],
    "wrong but high": [("set", {"name": "x_max", "value": "3.3"})],
    "right but low": [("set", {"name": "x_max", "value": "1.02"})],
    "same score twice": [("typed", {"value": "1.38"})],
    "overfit": [("set", {"name": "degree", "value": "12"})],
    "most likely rate": [("typed", {"value": "35"})],
    "big gap, small score": [("divider", {"index": 0, "share": 0.99})],
    "find the decoy": [("open", {"place": 7})],
    "strong pair": [
        ("choose", {"place": 0, "value": "flipper_length_mm"}),
        ("choose", {"place": 1, "value": "body_mass_g"}),
    ],
}


def lab_of(name):
    """Runs the lesson that sets this challenge, up to the cell that shows it."""
    (lesson,) = [path for path in LESSONS if f'\\"{name}\\"' in path.read_text("utf-8")]
    names = {}
    for cell in nbformat.read(lesson, as_version=4).cells:
        if cell.cell_type == "code" and f'"{name}"' in cell.source:
            *set_up, shown = cell.source.splitlines()
            exec("\n".join(set_up), names)
            return eval(shown, names)
        if cell.cell_type == "code":
            exec(cell.source, names)
    raise AssertionError(name)


@pytest.mark.parametrize("name", fw.Challenge.names)
def test_each_challenge_starts_unsolved_and_can_be_solved(name):
    views = views_in(lab_of(name))
    (challenge,) = [view for view in views if view.scene.get("goal") == GOALS[name].words]
    assert (challenge.met, challenge.scene["status"]) == (False, "Not yet.")
    assert challenge.scene["hint"]
    for do, arguments in SOLUTIONS[name]:
        assert not act(next(view for view in views if hasattr(view, f"_on_{do}")), do, **arguments)
    assert challenge.met, challenge.scene["progress"]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("wrong but high", {"truth": fw.presets.straight}),
        ("right but low", {"sigma": 10}),
        ("same score twice", {"x_range": (1, 900)}),
    ],
)
def test_the_right_score_for_the_wrong_reason_does_not_count(name, changes):
    sim = fw.presets.WHITE_WIDE.replace(**changes)
    assert not fw.Challenge(sim, name).met


def test_a_teachers_own_challenge_takes_one_line():
    lab = fw.FunnelLab()
    challenge = fw.Challenge(
        lab, "Reach 50%", lambda funnel: funnel.spectrum.r2 > 0.5, "Pull apart"
    )
    act(lab.editor, "level", index=0, level=1, drag="a", held=True)
    act(lab.editor, "level", index=0, level=0.3, drag="a")
    assert not challenge.solved
    act(lab.editor, "level", index=0, level=1)
    lab.live.reset()
    assert (challenge.met, challenge.solved) == (False, True)
