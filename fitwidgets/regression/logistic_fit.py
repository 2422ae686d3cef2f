"""The costly part of a logistic regression, which moving a student's curve leaves as it is."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from fitwidgets import metrics
from fitwidgets.core.checks import Floats
from fitwidgets.metrics import Spectrum
from fitwidgets.regression import likelihood, logistic_held_out
from fitwidgets.regression.likelihood import Solution
from fitwidgets.regression.predictors import Predictors, Term

_ESTIMATED = (
    "this held-out score is an estimate: the table is too large to refit for everybody, so only "
    "the most influential people were refitted in full"
)


class LogisticFit:
    """Shared between the copies of a value."""

    def __init__(self, x: Predictors, terms: list[Term], yes: Floats, no: Floats) -> None:
        self.x, self.terms, self.yes, self.no = x, terms, yes, no
        self.solution: Solution = likelihood.solve(x.numbers(terms), yes, no)
        self.constant = 0.0 - float(metrics.best_log_likelihood(yes.sum(), yes.sum() + no.sum()))
        # The fit includes the constant, so only rounding could put it behind.
        loss = float(likelihood.losses(self.solution.log_odds, yes, no).sum())
        self.loss = self.constant if loss > self.constant * (1 - 1e-14) else loss

    @cached_property
    def positions(self) -> Floats:
        positions: Floats = self.x.numbers(self.terms)[0]
        positions.setflags(write=False)
        return positions

    @cached_property
    def tallies(self) -> tuple[Floats, Floats, Floats]:
        """Each distinct position in order, with how many there said yes, and how many in all."""
        x, alike = np.unique(self.positions, return_inverse=True)
        yes, no = (np.bincount(alike, each).astype(np.float64) for each in (self.yes, self.no))
        return x, yes, yes + no

    @cached_property
    def held_out(self) -> Spectrum:
        yes, no = float(self.yes.sum()), float(self.no.sum())
        constant, model = self.constant, math.nan
        if min(yes, no) < 2:
            reason = "a held-out score needs at least two of each outcome"
        elif self.solution.separated.any():
            reason = "no finite fit exists, so there is no held-out score"
        else:
            constant = logistic_held_out.constant_loss(yes, no)
            numbers = self.x.numbers(self.terms)
            model, exact = logistic_held_out.model_loss(self.solution, numbers, self.yes, self.no)
            reason = "" if exact else _ESTIMATED
            if model == math.inf:
                reason = (
                    "without one of these people the outcomes are separated, and the fit gives "
                    "that person's outcome probability 0, so the held-out loss is infinite"
                )
        return Spectrum(constant, model, loss="log", reason=reason)
