"""Several named models, side by side."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from fitwidgets import foreign
from fitwidgets.core.frozen import Value
from fitwidgets.metrics import Spectrum

MAX_MODELS = 24

_SCALES = {None: "y", "log": "the logarithm of y", "sqrt": "the square root of y"}


def require_one_scale(spectra: Iterable[Spectrum]) -> None:
    """Refuses scores that would look comparable on one bar and are not."""
    kinds = dict.fromkeys((spectrum.loss, spectrum.y_transform) for spectrum in spectra)
    if len({loss for loss, _ in kinds}) > 1:
        raise ValueError("R² and pseudo-R² measure different losses. Give each its own bar.")
    if len(kinds) > 1:
        one, other, *_ = (_SCALES[transform] for _, transform in kinds)
        raise ValueError(
            f"One model predicts {one} and another {other}. R² on different scales of y "
            "cannot be compared, so give each its own bar."
        )


class Comparison(Value):
    """The spectra of named values. The first is the main one.

    A model may come from statsmodels or scikit-learn. `X` and `y` are the rows to score those on.
    """

    _ARGUMENTS = ("models",)

    models: dict[str, Spectrum]
    spectrum: Spectrum

    def __init__(self, models: Mapping[str, Any], X: Any = None, y: Any = None) -> None:
        if not 1 <= len(models) <= MAX_MODELS:
            raise ValueError(f"A bar holds 1 to {MAX_MODELS} models, not {len(models):,}.")
        spectra = {
            str(name): foreign.spectrum_of(each, X, y)
            if foreign.is_foreign(each)
            else getattr(each, "spectrum", each)
            for name, each in models.items()
        }
        for name, spectrum in spectra.items():
            if not isinstance(spectrum, Spectrum):
                raise TypeError(
                    f"{name!r} must be a Spectrum, a Regression, a Funnel or a fitted model, "
                    f"not a {type(spectrum).__name__}."
                )
        require_one_scale(spectra.values())
        self._store(models=spectra, spectrum=next(iter(spectra.values())))

    def __repr__(self) -> str:
        return f"Comparison({self.models!r})"
