"""The challenges that come with the lessons."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fitwidgets import text
from fitwidgets.core.frozen import same
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.logistic import MY_CURVE, LogisticRegression
from fitwidgets.regression.multiple import MultipleRegression
from fitwidgets.regression.simulation import Simulation

_FOR_SHOW = ("compare", "resamples", "my_line", "my_rate", "dropped")
"""Arguments that add to the picture and leave the main model's scores alone."""
_LUCK = ("seed", "noise")
_BEST_FIT = frozenset(["fit"])


class Goal(NamedTuple):
    """`check` says whether a value meets the goal, and `progress` how near it is, in words.

    `free` lists the arguments that may differ from the lab's first value; None allows any. Their
    controls are offered, unless `by_hand` is false because a list is to do the changing.
    `withheld` names the parts that would give the answer away, and stay hidden until it is found.
    """

    words: str
    check: Callable[[Any], Any]
    hint: str = ""
    kinds: tuple[type, ...] = (object,)
    progress: Callable[[Any], object] = lambda _: ""
    free: tuple[str, ...] | None = None
    by_hand: bool = True
    fair: Callable[[Any, Any], bool] = lambda value, initial: True
    withheld: frozenset[str] = frozenset()

    @property
    def offered(self) -> frozenset[str] | None:
        if self.free is None:
            return None
        return frozenset((*(self.free if self.by_hand else ()), "compare", "resamples"))

    def is_fair(self, value: Any, initial: Any) -> bool:
        """Whether only what is the student's to change differs from `initial`."""
        if self.free is None:
            return isinstance(value, self.kinds)
        return (
            type(value) is type(initial)
            and all(
                same(getattr(value, name), getattr(initial, name))
                for name in getattr(value, "_ARGUMENTS", ())
                if name not in (*self.free, *_FOR_SHOW)
            )
            and self.fair(value, initial)
        )

    def is_met(self, value: Any, initial: Any) -> bool:
        return self.is_fair(value, initial) and bool(self.check(value))

    def progress_of(self, value: Any, initial: Any) -> str:
        if self.is_fair(value, initial):
            return str(self.progress(value))
        return "Something that this challenge keeps fixed has changed. Press Undo or Reset."


def _verdict(sim: Simulation) -> str:
    """Whether the model's shape can follow the truth, apart from this sample's luck."""
    bias, whole = sim.squared_bias[sim.fit.name], sim.squared_bias["constant"]
    # With no noise any miss at all would count, however unseeable, so it must be a share too.
    visible = bias > 0.01 * whole + 1e-20
    if not visible and bias <= 0.05 * sim.noise_variance + 1e-20:
        return "right"
    return "wrong" if visible and bias > 0.5 * sim.noise_variance else "neither"


def _r2_and_verdict(sim: Simulation) -> str:
    shape = {
        "right": "the model has the right shape here",
        "wrong": "the model is clearly wrong",
        "neither": "the model is a little off, neither right nor clearly wrong",
    }
    return f"R² is {text.score(sim.spectrum.r2)}, and {shape[_verdict(sim)]}."


def _gap(funnel: Funnel) -> float:
    """The widest gap between two rates, in points."""
    return round(100 * float(np.nanmax(funnel.rates) - np.nanmin(funnel.rates)), 10)


def _overfits(sim: Simulation) -> bool:
    """A curve that is too stiff can be lucky on its sample too, so a lower degree must beat it."""
    fresh = sim.expected.r2
    simpler = (sim.replace(degree=degree).expected.r2 for degree in range(sim.degree))
    return sim.spectrum.r2 > 0.9 and fresh < 0.6 and any(score > fresh for score in simpler)


def _opposed_groups(fit: Regression) -> int:
    """How many groups have a line that slopes against the line for everybody."""
    return sum(group.r * fit.r < 0 for group in fit.group_fits.values())


def _is_paradox(fit: Regression) -> bool:
    return fit.spectrum.r2 > 0.2 and 1 < len(fit.group_fits) == _opposed_groups(fit)


def _is_another_choice(now: Regression, first: Regression) -> bool:
    """Other columns may be chosen, but no point may be moved."""
    return now.names != first.names or np.array_equal(now.y, first.y)


def _my_score(fit: Any) -> str:
    return (
        f"Your line's R² is {text.score(fit.my_spectrum.r2)}." if fit.my_line else "Tick My line."
    )


def _how_near_my_curve_is(logit: LogisticRegression) -> str:
    """Roughly, since the exact gap would give the best score away."""
    if not logit.my_spectrum:
        return "Tick My curve."
    gap = 100 * (logit.spectrum.r2 - logit.my_spectrum.r2)
    if gap >= 10:
        return "You are over 10 points short."
    return "" if gap < 1 else f"You are within {3 if gap < 3 else 10} points."


def _my_curve_scores(logit: LogisticRegression) -> str:
    if not logit.my_spectrum:
        return "Tick My curve."
    right, score = map(text.percent, (logit.correct_share(MY_CURVE), logit.my_spectrum.r2))
    return f"Your curve has {right} on the right side of one half, and pseudo-R² {score}."


GOALS = {
    "match the best line": Goal(
        "Drag your line until its R² is within 0.01 of the best fit's.",
        lambda fit: fit.my_line and fit.my_spectrum.r2 > fit.spectrum.r2 - 0.01,
        "Move one end until R² stops rising, then the other, and repeat. Shrink the largest "
        "squares first.",
        (Regression, Simulation),
        _my_score,
        ("my_line",),
        withheld=_BEST_FIT,
    ),
    "wrong but high": Goal(
        "Get R² above 0.95 with the wrong model.",
        lambda sim: sim.spectrum.r2 > 0.95 and _verdict(sim) == "wrong",
        "A line is clearly wrong for log x once the bend shows through the noise. Try a range "
        "that ends near 3, with little noise.",
        (Simulation,),
        _r2_and_verdict,
        ("truth", "x_range", "sigma", "degree", *_LUCK),
    ),
    "right but low": Goal(
        "Get R² below 0.05 with the right model.",
        lambda sim: sim.spectrum.r2 < 0.05 and _verdict(sim) == "right",
        "Over a short enough range log x is as good as straight, and noise swamps its rise.",
        (Simulation,),
        _r2_and_verdict,
        ("truth", "x_range", "sigma", "degree", *_LUCK),
    ),
    "same score twice": Goal(
        "The line scores about 0.76 on the range 1 to 1000. Find a range where it scores between "
        "0.73 and 0.79 with the right shape.",
        lambda sim: 0.73 < sim.spectrum.r2 < 0.79 and _verdict(sim) == "right",
        "R² rises and then falls, so it passes 0.76 twice. Look to the left of the peak.",
        (Simulation,),
        _r2_and_verdict,
        ("x_range",),
    ),
    "overfit": Goal(
        "Score above 0.9 on the sample, but below 0.6 on new noise at the same x, where a lower "
        "degree does better.",
        _overfits,
        "Give the curve nearly as many bends as there are points: more degrees, or fewer points.",
        (Simulation,),
        lambda sim: (
            f"R² is {text.score(sim.spectrum.r2)} on the sample and "
            f"{text.score(sim.expected.r2)} on new noise."
        ),
        ("degree", "n", "sigma", *_LUCK),
    ),
    "most likely rate": Goal(
        "Find the one rate that makes these counts most likely, to within 0.05 of the best "
        "log-likelihood.",
        lambda f: f.my_spectrum and f.my_spectrum.model - f.spectrum.constant < 0.05,
        "The top of the curve is flat, so work it out: what share of the users converted?",
        (Funnel,),
        free=("my_rate",),
        withheld=_BEST_FIT,
    ),
    "big gap, small score": Goal(
        "Keep a gap of at least 15 points between two rates, and bring pseudo-R² under 1%.",
        lambda funnel: _gap(funnel) >= 15 and funnel.spectrum.r2 < 0.01,
        "Leave the rates alone. A gap counts for little when few users are on one side of it.",
        (Funnel,),
        lambda funnel: (
            f"The gap is {text.plain(_gap(funnel), 3)} points, and pseudo-R² is "
            f"{text.percent(funnel.spectrum.r2)}."
        ),
        ("groups",),
    ),
    "find the decoy": Goal(
        "Open a grouping that is not an ID, has a raw score above 5%, and owes at least nine "
        "tenths of that to chance.",
        lambda funnel: 0.05 < funnel.spectrum.r2 < 1 and funnel.chance > 0.9 * funnel.spectrum.r2,
        "Order the board by raw, and look for a bar that is hatched all the way.",
        (Funnel,),
        free=("groups",),
        by_hand=False,
        fair=lambda now, first: (now.total_users, now.rate) == (first.total_users, first.rate),
    ),
    "strong pair": Goal(
        "Choose two different columns where a straight line scores above 0.75.",
        lambda fit: fit.degree == 1 and len(set(fit.names)) == 2 and fit.spectrum.r2 > 0.75,
        "Look for two measures of overall size.",
        (Regression,),
        lambda fit: f"R² is {text.score(fit.spectrum.r2)}.",
        ("x", "y", "names", "groups"),
        by_hand=False,
        fair=_is_another_choice,
    ),
    "find the paradox": Goal(
        "Choose x and y so that the line for everybody scores above 0.2, yet slopes the opposite "
        "way to every group's own line.",
        _is_paradox,
        "Gentoo penguins are the largest in most ways. In which way are they the smallest?",
        (Regression,),
        lambda fit: (
            f"R² is {text.score(fit.spectrum.r2)}; groups that slope the other way: "
            f"{_opposed_groups(fit)} of {len(fit.group_fits)}."
        ),
        ("x", "y", "names", "groups"),
        by_hand=False,
        fair=_is_another_choice,
    ),
    "something from nothing": Goal(
        "Get R² above 0.6 with junk alone.",
        lambda many: not many.use and many.spectrum.r2 > 0.6,
        "Untick every real predictor. Each junk column then explains a little, by luck.",
        (MultipleRegression,),
        lambda many: (
            "A real predictor is still ticked."
            if many.use
            else f"R² is {text.score(many.spectrum.r2)}, and held out it is "
            f"{text.score(many.held_out.r2)}."
        ),
        ("use", "junk", "seed"),
    ),
    "best pair": Goal(
        "Get a held-out R² above 0.83 with only two predictors.",
        lambda many: len(many.use) + many.junk <= 2 and many.held_out.r2 > 0.83,
        "The best predictor alone need not be in the best pair. Look for two that tell you "
        "different things.",
        (MultipleRegression,),
        lambda many: (
            f"With {text.counted(len(many.use), 'predictor')}, held-out R² is "
            f"{text.score(many.held_out.r2)}."
        ),
        ("use",),
    ),
    "match the best curve": Goal(
        "Drag your curve until its pseudo-R² is within 1 point of the best fit's.",
        lambda logit: logit.my_curve and logit.my_spectrum.r2 > logit.spectrum.r2 - 0.01,
        "Slide the midpoint to where the two outcomes mix. Then steepen until the score stops "
        "rising, and repeat.",
        (LogisticRegression,),
        _how_near_my_curve_is,
        ("my_curve",),
        withheld=_BEST_FIT,
    ),
    "right but too sure": Goal(
        "Put 85% or more on the right side of one half, and still lose to the constant.",
        lambda logit: (
            logit.my_curve and logit.correct_share(MY_CURVE) >= 0.85 and logit.my_spectrum.r2 < 0
        ),
        "The midpoint sets who is on the right side. The steepness sets what the others cost.",
        (LogisticRegression,),
        _my_curve_scores,
        ("my_curve",),
    ),
}
