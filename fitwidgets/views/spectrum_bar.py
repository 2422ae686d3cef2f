"""The signature picture: constant, model, true model and zero loss on one line."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fitwidgets import text
from fitwidgets.comparison import Comparison
from fitwidgets.funnel.groups import Funnel
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views import assets, fields
from fitwidgets.views.axes import Axis, round_step
from fitwidgets.views.base import Scene, View
from fitwidgets.views.roles import visible_models

Mark = dict[str, Any]
Writer = Callable[[float], str]
_CROWDED = 0.1
_WHOLE = Axis(0.0, 1.0)
_WITH_LOSERS = Axis(-0.5, 1.0)


class SpectrumBar(View):
    """Places models between the constant model and zero loss, with the formulas filled in.

    `source` is a Live, a value, or a mapping of names to values. `also` adds fixed models beside
    a live one. `fresh` adds a simulation's expected score on fresh data. `magnify` lets the bar
    enlarge the part where marks crowd together.
    """

    accepts = (Simulation, Regression, Funnel, Spectrum, Comparison)
    _esm = assets.script("spectrum_bar.js")

    def __init__(
        self,
        source: Any,
        *,
        also: Mapping[str, Any] | None = None,
        fresh: bool = False,
        magnify: bool = True,
    ) -> None:
        self._also = Comparison(also).models if also else {}
        self._fresh, self._magnify = fresh, magnify
        self._explained: str | None = None
        self._whole = self._window = _WHOLE
        super().__init__(Comparison(source) if isinstance(source, Mapping) else source)

    def _on_explain(self, value: str) -> None:
        self._explained = value

    def _models(self, value: Any) -> dict[str, tuple[Spectrum, str]]:
        models = visible_models(value, self.live.hidden)
        if self._fresh and isinstance(value, Simulation) and value.fit.name in models:
            models[f"{value.fit.name}, fresh data"] = (value.expected, "model fw-fresh")
        for name, spectrum in self._also.items():
            models[name + " (fixed)" * (name in models)] = (spectrum, "other")
        if self._also:
            Comparison({name: spectrum for name, (spectrum, _) in models.items()})
        if "truth" not in self.live.hidden:
            return models
        return {name: (_without_truth(each), role) for name, (each, role) in models.items()}

    def _draw(self, value: Any) -> Scene:
        models = self._models(value)
        name = self._explained if self._explained in models else next(iter(models), "")
        main, role = models[name] if name else (getattr(value, "spectrum", value), "")
        if "truth" in self.live.hidden:
            main = _without_truth(main)
        write = _loss_writer(main)
        marks = _marks(main, models, write) if main.constant else []
        spread = value.spread if isinstance(value, Simulation) else np.empty(0)
        spread = spread[np.isfinite(spread) & ("fit" not in self.live.hidden)]
        self._choose_axes(marks, spread)
        window, label = self._window, _tick_label(main)
        spans = _spans(main, write, role) if name else []
        scores = "; ".join(f"{span['name']} {span['result']}" for span in spans)
        note = main.note if name else "The best fit is hidden."
        return {
            "marks": [_placed(mark, window) for mark in marks],
            "ticks": window.ticks(8, label),
            "overview": None
            if window == self._whole
            else _overview(marks, self._whole, window, main),
            "spans": [
                {**span, **{k: _ends(window, span[k]) for k in ("part", "whole")}} for span in spans
            ],
            "noise": _ends(window, (main.r2_true, 1)),
            "spread": np.round(np.clip(window.position(spread), 0, 1), 3).tolist(),
            "tools": [fields.select("explain", "Formulas for", models, name)] * (len(models) > 1),
            "caption": text.sentences(
                _legend(main),
                _noise_estimate(value) if main.true_source.startswith("estimated") else "",
                note,
                _spread_sentence(spread),
                text.left_out(getattr(value, "dropped", 0)),
            ),
            "summary": text.sentences(f"{name}: {scores}." if name else "", note),
            "announces": True,
        }

    def _choose_axes(self, marks: list[Mark], spread: Any) -> None:
        scores = [m["at"] for m in marks if m["role"] not in ("constant", "zero")]
        scores += [spread.min(), spread.max()] if len(spread) else []
        low, high = min(scores, default=0.0), max(scores, default=0.0)
        if self._held and self._window.holds(max(low, _WITH_LOSERS.low), high):
            return
        playing = any(mark["role"] == "mine" for mark in marks)
        self._whole = self._window = _WITH_LOSERS if playing or low < -_CROWDED else _WHOLE
        if self._magnify and self._whole is _WHOLE and scores:
            self._window = _crowded_part(scores)
        if self._window is _WHOLE and low < -1e-9:
            self._whole = self._window = _WITH_LOSERS

    def _headline(self) -> str:
        spans = self.scene.get("spans", ())
        return ", ".join(f"{span['name']} {span['result']}" for span in spans) or "hidden"


def _crowded_part(scores: list[float]) -> Axis:
    """The end of the bar where the main score and most others huddle, or else all of it."""
    small = [score for score in scores if score <= _CROWDED]
    if scores[0] <= _CROWDED and len(small) > len(scores) / 2 and max(map(abs, small)) > 1e-9:
        reach = round_step(1.2 * max(map(abs, small)))
        below = math.floor(5 * min(*small, 0) / reach) / 5
        return Axis(below * reach, reach)
    if 1e-9 < 1 - min(scores) <= 0.04:
        return Axis(1 - round_step(1.2 * (1 - min(scores))), 1.0)
    return _WHOLE


def _without_truth(spectrum: Spectrum) -> Spectrum:
    return dataclasses.replace(spectrum, true=None, true_source="")


def _loss_writer(main: Spectrum) -> Writer:
    """Writes losses with enough digits that the formulas can be checked by hand."""
    digits = text.digits_to_separate(main.constant, main.model, main.true or 0.0)
    return lambda loss: text.number(loss, digits)


def _marks(main: Spectrum, models: dict[str, tuple[Spectrum, str]], write: Writer) -> list[Mark]:
    def mark(name: str, role: str, at: float, detail: str) -> Mark:
        return {"name": name, "role": role, "at": max(at, -1e9), "detail": detail}

    marks = [mark("constant", "constant", 0.0, f"loss {write(main.constant)}")]
    for name, (spectrum, role) in models.items():
        score = "R² " * (spectrum.loss == "squared") + text.share(spectrum)
        if spectrum.constant:
            marks.append(mark(name, role, spectrum.r2, score))
    if main.true is not None:
        name = "true (estimated)" if main.true_source.startswith("estimated") else "true"
        marks.append(mark(name, "true", main.r2_true, f"ceiling {text.share(main, main.r2_true)}"))
    return [
        *marks,
        mark("zero loss" if main.loss == "squared" else "perfect", "zero", 1.0, "loss 0"),
    ]


def _placed(mark: Mark, window: Axis) -> Mark:
    position = window.position(mark["at"])
    beyond = -1 if position < -1e-9 else 1 if position > 1 + 1e-9 else 0
    return {**mark, "at": round(min(max(position, 0), 1), 4), "beyond": beyond}


def _ends(window: Axis, ends: tuple[float, float]) -> list[float] | None:
    """Two positions. One past the window's edge lies a little beyond 0 or 1."""
    if math.isnan(sum(ends)):
        return None
    return [round(min(max(window.position(end), -0.01), 1.01), 4) for end in ends]


def _overview(marks: list[Mark], whole: Axis, window: Axis, main: Spectrum) -> Scene:
    return {
        "marks": [_placed(mark, whole) for mark in marks],
        "window": [max(whole.position(end), 0) for end in window],
        "noise": _ends(whole, (main.r2_true, 1)),
        "label": f"magnified {text.plain(float(f'{whole.length / window.length:.3g}'), 9)}×",
    }


def _tick_label(main: Spectrum) -> Writer:
    return text.percent_tick if main.loss == "log" else lambda value: text.plain(value, 12)


def _spans(main: Spectrum, write: Writer, role: str) -> list[Scene]:
    """Each score as a part of the bar, measured against a whole."""
    constant, model = write(main.constant), write(main.model)
    spans = [
        {
            "name": main.score_name,
            "words": "1 − model / constant",
            "numbers": f"1 − {model} / {constant}",
            "result": text.share(main),
            "part": (0, main.r2),
            "whole": (0, 1),
            "role": role,
        }
    ]
    if main.true is not None:
        true, gap = write(main.true), (main.r2, main.r2_true)
        spans += [
            {
                "name": "revised E²",
                "words": "(model − true) / (constant − true)",
                "numbers": f"({model} − {true}) / ({constant} − {true})",
                "result": text.score(main.e2),
                "part": gap,
                "whole": (0, main.r2_true),
                "role": "true",
            },
            {
                "name": "first E²",
                "words": "model / true − 1",
                "numbers": f"{model} / {true} − 1",
                "result": text.score(main.e2_ratio),
                "part": gap,
                "whole": (main.r2_true, 1),
                "role": "true",
            },
        ]
    return spans


def _legend(main: Spectrum) -> str:
    loss = "mean squared error" if main.loss == "squared" else "−log-likelihood"
    unit = f", in units of ({text.plain(main.unit)})²" if main.unit != 1 else ""
    if main.true is None:
        return f"Loss: {loss}{unit}. No true model is shown."
    return f"Loss: {loss}{unit}. Hatched: noise. True mark: {main.true_source or 'as given'}."


def _noise_estimate(value: Any) -> str:
    if not isinstance(value, Simulation):
        return ""
    estimate, real = (
        text.number(v, 3) for v in (value.estimated_noise_variance, value.noise_variance)
    )
    return f"The estimate of σ² is {estimate}; the real σ² is {real}."


def _spread_sentence(spread: Any) -> str:
    if not len(spread):
        return ""
    low, high = text.score(float(spread.min())), text.score(float(spread.max()))
    return f"Dots: {text.counted(len(spread), 'other sample')}, with R² from {low} to {high}."
