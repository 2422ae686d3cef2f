"""Widgets and lessons that teach what R², E² and McFadden's pseudo-R² measure."""

from importlib import import_module
from typing import Any

from fitwidgets import metrics
from fitwidgets.core.live import Live
from fitwidgets.funnel.groups import Funnel
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.logistic import LogisticRegression
from fitwidgets.regression.multiple import MultipleRegression
from fitwidgets.regression.simulation import Simulation

__version__ = "0.2.0"

# Loaded on first use, so that computing a value needs no widget or table library.
_LAZY = {
    "BiasNoisePlot": "views.regression.bias_noise",
    "Challenge": "classroom.challenge",
    "ClassResults": "classroom.class_results",
    "ColumnPicker": "views.controls.column_picker",
    "CompositionMap": "views.funnel.composition",
    "Controls": "views.controls.panel",
    "FunnelEditor": "views.funnel.editor",
    "FunnelLab": "views.labs",
    "GroupingBoard": "views.funnel.board",
    "Lab": "views.host.lab",
    "LikelihoodCurve": "views.funnel.likelihood",
    "LogisticLab": "views.logistic.lab",
    "PredictorLab": "views.predictors.lab",
    "RegressionFigure": "views.figure.widget",
    "Prediction": "classroom.prediction",
    "RegressionLab": "views.labs",
    "RegressionPlot": "views.regression.plot",
    "SpectrumBar": "views.spectrum.bar",
    "SumsOfSquares": "views.regression.sums",
    "SweepPlot": "views.regression.sweep_plot",
    "Worksheet": "classroom.worksheet",
    "read_table": "tables",
    "rank_groupings": "funnel.ranking",
}
_SUBMODULES = ("datasets", "presets")

__all__ = [
    "Funnel",
    "Live",
    "LogisticRegression",
    "MultipleRegression",
    "Regression",
    "Simulation",
    "Spectrum",
    "metrics",
]
__all__ += [*_LAZY, *_SUBMODULES]


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    if name in _LAZY:
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
