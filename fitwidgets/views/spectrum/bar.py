"""The signature picture: constant, model, true model and zero loss on one line."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fitwidgets import foreign, text
from fitwidgets.comparison import Comparison, require_one_scale
from fitwidgets.core import checks
from fitwidgets.core.live import Scored
from fitwidgets.metrics import Spectrum
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.roles import Model, visible_models
from fitwidgets.views.scene import Bar, Field, Mark, Scene
from fitwidgets.views.spectrum import formulas, tracks
from fitwidgets.views.view import State, View, given, remembered

_LOSS = {
    "squared": "Loss is how badly a model misses: square each miss{}, and take the average.",
    "log": "Loss is how surprised a model is by what happened: minus its log-likelihood.",
}


@dataclass(frozen=True)
class BarView(View):
    """The options of `SpectrumBar`. `explained` is the id of the model in the formula."""

    accepts = (Scored, Spectrum)

    fresh: bool | str = False
    adjusted: bool = False
    magnify: bool = True
    formula: str = "r2"
    explained: str = ""
    also: Mapping[str, Spectrum] | None = given()
    window: Axis | None = remembered()

    @classmethod
    def checked(cls, also: Mapping[str, Any] | None = None, **options: Any) -> Self:
        view = cls(also=Comparison(also).models if also else None, **options)
        checks.one_of("formula", view.formula, [*formulas.NAMES, "all"])
        if isinstance(view.fresh, str):
            checks.one_of("fresh score", view.fresh, ["new x", "held out"])
        return view

    def models(self, state: State) -> list[Model]:
        value, models = state.value, visible_models(state.value, state.hidden)
        if "fit" not in state.hidden and (second := _second_score(value, self.fresh)):
            models.append(Model("fresh", *second, "model", 1, hollow=True))
        taken = {model.name for model in models}
        fixed = {} if "scores" in state.hidden else self.also or {}
        for index, (name, spectrum) in enumerate(fixed.items()):
            shown = f"{name} (fixed)" if name in taken else name
            models.append(Model(f"also {index}", shown, spectrum, "other", index))
        require_one_scale(model.spectrum for model in models)
        if "truth" in state.hidden:
            return [each._replace(spectrum=_without_truth(each.spectrum)) for each in models]
        return models

    def _main(self, state: State, models: list[Model]) -> tuple[Model | None, Spectrum]:
        model = next((m for m in models if m.id == self.explained), models[0] if models else None)
        if model:
            return model, model.spectrum
        spectrum = getattr(state.value, "spectrum", state.value)
        return None, _without_truth(spectrum) if "truth" in state.hidden else spectrum

    def follow(self, state: State, held: bool) -> Self:
        scores = [each.spectrum.r2 for each in self.models(state)] if self.magnify else []
        if held and self.window and scores and self.window.holds(scores[0], scores[0]):
            return self
        return self.replace(window=tracks.crowded_part(scores))

    def draw(self, state: State) -> Scene:
        models = self.models(state)
        model, main = self._main(state, models)
        written = [formulas.formula(which, model) for which in self._taught(main)] if model else []
        spread = np.asarray(() if "fit" in state.hidden else getattr(state.value, "spread", ()))
        dots = spread[np.isfinite(spread)].tolist()
        marks = self._marks(state, main, [model, *(m for m in models if m is not model)])
        absent = "The scores come after your guess." if state.locked else "The best fit is hidden."
        note = main.note if model else absent
        bar: Bar = {
            "track": tracks.track(tracks.WHOLE, main, marks, dots),
            "formulas": [each.pieces for each in written],
            "caption": text.sentences(
                _noise_estimate(state),
                _spread_sentence(state.value, dots),
                note or _loss(main),
                _unit(main),
            ),
        }
        if len(dots) > 1:
            band = tracks.segment(tracks.WHOLE, _middle(dots), "model")
            bar["track"]["segments"].append({**band, "style": "solid"})
        if self.window:
            bar["inset"] = tracks.inset(self.window, main, marks, dots)
        lead = written[0] if written else None
        if lead and self._taught(main)[0] != "r2" and math.isfinite(sum(lead.part)):
            part, whole = (tracks.segment(tracks.WHOLE, ends) for ends in (lead.part, lead.whole))
            bar["measure"] = ({**part, "role": "true"}, whole)
        scores = "; ".join(f"{each.name} {each.result}" for each in written)
        return {
            "bar": bar,
            "headline": {
                "name": f"{lead.name}, {model.name}" if lead and model else main.score_name,
                "value": lead.result if lead else "?",
                "role": model.role if model else "",
            },
            "more": self._options(state, main, models, model),
            "summary": text.sentences(f"{model.name}: {scores}." if model else "", note),
        }

    def _taught(self, main: Spectrum) -> list[str]:
        if main.true is None:
            return ["r2"]
        return list(formulas.NAMES) if self.formula == "all" else [self.formula]

    def _marks(self, state: State, main: Spectrum, models: list[Model | None]) -> list[Mark]:
        def mark(name: str, role: Any, at: float, detail: str = "", **look: Any) -> Mark:
            more: Any = {"detail": detail or text.share(main, at), **look}
            return {"name": name, "role": role, "at": max(at, -1e9), **more}  # type: ignore[typeddict-item]

        marks = [mark("constant", "constant", 0.0, f"loss {text.number(main.constant)}")]
        marks += [
            mark(each.name, each.role, each.spectrum.r2, variant=each.variant, hollow=each.hollow)
            for each in models
            if each
        ]
        if "fit" not in state.hidden:
            if self.adjusted:
                adjusted = getattr(state.value, "adjusted_r2", math.nan)
                marks.append(mark("adjusted", "other", adjusted, hollow=True))
            chance = getattr(state.value, "chance", math.nan)
            if chance >= 0.005 or 0 < main.r2 < 5 * chance:
                marks.append(mark("chance", "constant", chance, hollow=True))
        if main.true is not None:
            name = "true (estimated)" if _is_estimated(state.value) else "true"
            ceiling = f"ceiling {text.share(main, main.r2_true)}"
            marks.append(mark(name, "true", main.r2_true, ceiling))
        marks.append(mark("zero loss", "", 1.0, "perfect"))
        return [each for each in marks if not math.isnan(each["at"])]

    def _options(
        self, state: State, main: Spectrum, models: list[Model], model: Model | None
    ) -> list[Field]:
        options = []
        if main.true is not None:
            names = {**formulas.NAMES, "r2": main.score_name, "all": "all three"}
            options.append(fields.select("set", "Formula", names, self.formula, name="formula"))
        if model and len(models) > 1:
            names = {each.id: each.name for each in models}
            options.append(fields.select("set", "Formulas for", names, model.id, name="explained"))
        if hasattr(type(state.value), "adjusted_r2"):
            options.append(fields.check("set", "Adjusted R²", self.adjusted, name="adjusted"))
        return options

    def on_set(self, _state: State, name: str, value: Any) -> Self:
        return self.replace(**{name: value})

    def digest(self, state: State) -> str:
        model, main = self._main(state, self.models(state))
        if not model:
            return "hidden"
        written = [
            formulas.formula(each, model) for each in self.replace(formula="all")._taught(main)
        ]
        return ", ".join(f"{each.name} {each.result}" for each in written)


def _second_score(value: Any, fresh: bool | str) -> tuple[str, Spectrum] | None:
    """The main model's score on data that it was not fitted to."""
    if getattr(value, "holdout", 0):
        return "test points", value.test_spectrum
    if fresh == "new x" and hasattr(type(value), "at_new_x"):
        return "at new x", value.at_new_x
    if fresh is True and hasattr(type(value), "expected"):
        return "on new noise", value.expected
    if fresh and hasattr(type(value), "held_out"):
        return "held out", value.held_out
    return None


def _without_truth(spectrum: Spectrum) -> Spectrum:
    return dataclasses.replace(spectrum, true=None, true_source="")


def _is_estimated(value: Any) -> bool:
    return "replicates" in (getattr(value, "ceiling", None), getattr(value, "truth", None))


def _loss(main: Spectrum) -> str:
    return _LOSS[main.loss].format(f" in {main.y_transform} y" if main.y_transform else "")


def _unit(main: Spectrum) -> str:
    return f"Losses are in units of ({text.plain(main.unit)})²." if main.unit != 1 else ""


def _noise_estimate(state: State) -> str:
    value = state.value
    if "truth" in state.hidden or getattr(value, "ceiling", None) != "replicates":
        return ""
    estimate, real = (
        text.number(v, 3) for v in (value.estimated_noise_variance, value.noise_variance)
    )
    return f"The estimate of σ² is {estimate}; the real σ² is {real}."


def _middle(scores: list[float]) -> tuple[float, float]:
    low, high = np.quantile(scores, [0.05, 0.95]).tolist()
    return low, high


def _spread_sentence(value: Any, scores: list[float]) -> str:
    if len(scores) < 2:
        return ""
    low, high = map(text.score, _middle(scores))
    samples = text.counted(len(scores), "new sample" if hasattr(value, "sigma") else "resample")
    return f"Dots: {samples}; the band holds the middle 90%, from {low} to {high}."


class SpectrumBar(Host):
    """Places models between the constant model and zero loss, with a formula filled in.

    Parameters
    ----------
    source : a Live, another view, any value with a `spectrum`, a fitted statsmodels result or
        scikit-learn estimator, or a mapping of up to 24 of these by name.
    X, y : the rows to score an estimator on.
    also : fixed models to show beside a live one, by name.
    fresh : adds the score on data that the model has not seen. For a Simulation that is new noise
        at the same x, unless it is "new x" or "held out". For real data it is held out.
    adjusted : adds adjusted R².
    magnify : adds an inset where marks crowd together.
    formula : "r2", "e2", "e2_ratio" or "all". The E² need a true model.
    """

    def __init__(
        self,
        source: Any,
        X: Any = None,
        y: Any = None,
        *,
        also: Mapping[str, Any] | None = None,
        fresh: bool | str = False,
        adjusted: bool = False,
        magnify: bool = True,
        formula: str = "r2",
    ) -> None:
        view = BarView.checked(
            also, fresh=fresh, adjusted=adjusted, magnify=magnify, formula=formula
        )
        if foreign.is_foreign(source):
            source = {type(getattr(source, "model", source)).__name__: source}
        if isinstance(source, Mapping):
            source = Comparison(source, X, y)
        elif X is not None or y is not None:
            raise TypeError("X and y are for scoring a scikit-learn estimator.")
        self._mount(source, view)
        if fresh and not _second_score(self.live.value, fresh):
            kind = type(self.live.value).__name__
            raise ValueError(f"A {kind} has no score on fresh data. Leave out fresh=.")
