"""Five pseudo-R² of one model, each with what it measures."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Self

from fitwidgets import text
from fitwidgets.regression.logistic import LogisticRegression
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.roles import visible_models
from fitwidgets.views.scene import Row, Scene
from fitwidgets.views.view import State, View

_MEANINGS = {
    "mcfadden": ("McFadden", "log loss removed"),
    "cox_snell": ("Cox–Snell", "tops out at {top}"),
    "nagelkerke": ("Nagelkerke", "Cox–Snell ÷ {top}"),
    "tjur": ("Tjur", "gap in mean chance"),
    "efron": ("Efron", "squared error removed"),
}


@dataclass(frozen=True)
class MeasuresView(View):
    accepts = (LogisticRegression,)

    shown: bool = False

    def draw(self, state: State) -> Scene:
        logit, models = state.value, visible_models(state.value, state.hidden)
        scene: Scene = {"more": [fields.check("show", "Five pseudo-R²", self.shown)]}
        if not (self.shown and models):
            return scene
        model = models[0]
        top = text.percent(logit.highest_cox_snell)
        rows: list[Row] = [
            {
                "name": _MEANINGS[key][0],
                "remark": _MEANINGS[key][1].format(top=top),
                "numbers": [text.percent(score)],
                "segments": [
                    {"start": 0, "end": 1, "role": "constant", "style": "tint"},
                    {
                        "start": 0,
                        "end": 0 if math.isnan(score) else max(score, 0),
                        "role": model.role,
                    },
                ],
            }
            for key, score in logit.pseudo_r2_of(model.name).items()
        ]
        title = f"Scores of {model.name if model.role == 'mine' else 'the ' + model.name}"
        return {
            **scene,
            "pictures": [
                {"kind": "rows", "title": title, "headings": [""], "rows": rows, "share": 0.8}
            ],
            "summary": f"{title}: " + "; ".join(f"{r['name']} {r['numbers'][0]}" for r in rows),
        }

    def on_show(self, _state: State, value: bool) -> Self:
        return self.replace(shown=value)
