"""The words and numbers around a regression plot."""

from __future__ import annotations

from fitwidgets import metrics, text
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.kit.roles import Model
from fitwidgets.views.regression.editing import fit_of
from fitwidgets.views.scene import Headline, Piece

LONGEST_SHOWN_DEGREE = 3


def equations(fit: Regression, models: list[Model]) -> list[list[Piece]]:
    """Of the student's line and of the main fit, unless that would take several lines."""
    written = {
        "mine": lambda: fit.my_equation,
        "main": lambda: fit.equation if fit.degree <= LONGEST_SHOWN_DEGREE else None,
    }
    return [
        [{"text": equation, "role": model.role}]
        for model in models
        if model.id in written and (equation := written[model.id]())
    ]


def errors(fit: Regression, model: Model) -> list[Headline]:
    residuals = fit.residuals_of(model.name)
    if fit.holdout or fit.window:
        residuals = residuals[fit.used]
    return [
        {"name": "RMSE", "value": text.number(metrics.root_mean_square(residuals), 3)},
        {"name": "MAE", "value": text.number(metrics.mean_absolute(residuals), 3)},
    ]


def correlation(fit: Regression) -> list[Headline]:
    return [
        {"name": "r", "value": text.score(fit.r)},
        {"name": "r²", "value": text.score(fit.r**2)},
    ]


def caption(value: Regression | Simulation, drawn: int, marked: int) -> str:
    fit = fit_of(value)
    points = text.counted(len(fit.y), "simulated point" if fit is not value else "point")
    return text.sentences(
        f"{drawn:,} of {points} drawn; all are fitted." if drawn < len(fit.y) else f"{points}.",
        f"The {int(fit.held_back.sum()):,} hollow ones are held back." if fit.holdout else "",
        f"Residuals drawn for {marked:,}." if 0 < marked < len(fit.y) else "",
        "" if fit.spectrum.constant else fit.spectrum.note,
    )
