"""Puts a model fitted by statsmodels or scikit-learn on the spectrum."""

from __future__ import annotations

import dataclasses
import re
from typing import Any

import numpy as np

from fitwidgets import metrics
from fitwidgets.core import checks
from fitwidgets.metrics import Spectrum

_BY_HAND = "To score predictions yourself, use Spectrum.from_predictions or from_probabilities."


def is_foreign(model: Any) -> bool:
    """Whether `spectrum_of` is the one to take this object, or to say what is wrong with it."""
    return _from_statsmodels(model) or (hasattr(model, "fit") and hasattr(model, "get_params"))


def spectrum_of(model: Any, X: Any = None, y: Any = None) -> Spectrum:
    """The spectrum of a fitted statsmodels result, or of a scikit-learn estimator on X and y.

    A statsmodels result is scored on its own rows, or on X and y against its own rows' mean.
    """
    if not is_foreign(model):
        raise TypeError(
            f"{type(model).__name__} is neither a statsmodels result nor a scikit-learn estimator. "
            + _BY_HAND
        )
    if (X is None) != (y is None):
        raise TypeError("Give both X and y, the rows to score the model on.")
    checks.require_aligned(X=X, y=y)
    return _of_result(model, X, y) if _from_statsmodels(model) else _of_estimator(model, X, y)


def _from_statsmodels(model: Any) -> bool:
    return any(kind.__module__.startswith("statsmodels.") for kind in type(model).__mro__)


def _of_result(result: Any, X: Any, y: Any) -> Spectrum:
    model = getattr(result, "model", None)
    if model is None:
        raise TypeError(f"This {type(result).__name__} is not fitted yet. Pass its .fit().")
    kind = type(model).__name__
    if kind == "GLM":
        kind = f"{type(model.family).__name__} GLM"
    yes_or_no = kind in ("Logit", "Probit", "Binomial GLM")
    if not (yes_or_no or kind in ("OLS", "WLS", "Gaussian GLM")):
        raise TypeError(
            f"A {kind} model minimises neither squared error nor the log loss of a yes or no, "
            "so it has no place on this bar. OLS, WLS, Logit, Probit, and Gaussian or binomial "
            f"GLM results do. {_BY_HAND}"
        )
    if model.endog is None:
        raise ValueError("This result's data was removed, so it cannot be scored. Fit it again.")
    observed = np.asarray(model.endog, np.float64)
    weights = np.ones(len(observed))
    for name in ("n_trials", "freq_weights", "var_weights") if "GLM" in kind else ("weights",):
        weights = weights * np.asarray(getattr(model, name, 1.0), np.float64)
    if X is not None:
        score = Spectrum.from_probabilities if yes_or_no else Spectrum.from_predictions
        mean = float(np.average(observed, weights=weights))
        spectrum = score(y, np.asarray(result.predict(X)), constant=mean)
    elif yes_or_no:
        spectrum = _of_counts(observed, weights, np.asarray(result.predict(), np.float64))
    else:
        root, centred = np.sqrt(weights / weights.mean()), metrics.deviations(observed)
        centred -= np.average(centred, weights=weights)
        errors = observed - np.asarray(result.predict(), np.float64)
        spectrum = metrics.squared_error_spectrum(root * centred, root * errors)
        if not model.k_constant:
            reason = (
                "this model has no constant term: it is measured against the mean here, like "
                "every other, while statsmodels measures it against zero"
            )
            spectrum = dataclasses.replace(spectrum, reason=reason)
    scale = re.match(r"(?:\w+\.)?(log|sqrt)(?:2|10|1p)?\(", str(model.endog_names))
    return dataclasses.replace(spectrum, y_transform=scale[1]) if scale else spectrum


def _of_counts(shares: checks.Floats, users: checks.Floats, chance: checks.Floats) -> Spectrum:
    converted = shares * users
    mixed = (shares > 0) & (shares < 1)
    if not np.allclose(converted[mixed], converted[mixed].round(), rtol=1e-9, atol=1e-9):
        raise ValueError(
            "This model's outcome holds shares, with no count of the people behind them. "
            "Fit it to 0 and 1, or to two columns: how many said yes and how many no."
        )
    return metrics.log_loss_spectrum(converted, users, chance)


def _of_estimator(estimator: Any, X: Any, y: Any) -> Spectrum:
    from sklearn.base import is_classifier, is_regressor

    name = type(estimator).__name__
    if X is None:
        raise TypeError(f"A {name} keeps no data. Give X and y too: SpectrumBar(model, X, y).")
    if is_regressor(estimator):
        return Spectrum.from_predictions(y, estimator.predict(X))
    if not is_classifier(estimator):
        raise TypeError(f"This {name} predicts neither a number nor a class. {_BY_HAND}")
    if not hasattr(estimator, "predict_proba"):
        raise TypeError(
            f"This {name} gives classes but no probabilities, and pseudo-R² scores probabilities. "
            "Wrap it in scikit-learn's CalibratedClassifierCV."
        )
    chances, classes = estimator.predict_proba(X), np.asarray(estimator.classes_)
    if classes.shape != (2,):
        raise ValueError(
            f"The bar scores one yes or no, but this {name} has {classes.size} classes."
        )
    labels = np.asarray(y).ravel().tolist()
    no, yes = classes.tolist()
    for label in labels:
        if checks.is_missing(label) or label not in (no, yes):
            raise ValueError(f"y holds {label!r}, but this {name} knows only {no!r} and {yes!r}.")
    return Spectrum.from_probabilities([label == yes for label in labels], chances[:, 1])
