"""Each model's expected loss as bias² + σ², and its score on the sample and on fresh data."""

from __future__ import annotations

from typing import Any

from fitwidgets import text
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views import assets
from fitwidgets.views.base import Scene, View
from fitwidgets.views.roles import visible_models


class BiasNoisePlot(View):
    """Splits a Simulation's losses, to show σ² staying in R² and cancelling out of revised E²."""

    accepts = (Simulation,)
    _esm = assets.script("bias_noise_plot.js")

    def __init__(self, source: Any) -> None:
        self._reach = 0.0
        super().__init__(source)

    def _draw(self, sim: Simulation) -> Scene:
        models = visible_models(sim, self.live.hidden)
        bias = {name: sim.squared_bias[name] for name in ("constant", *models)} | {"true": 0.0}
        longest = sim.noise_variance + max(bias.values())
        if longest > self._reach or not (self._held or longest > 0.5 * self._reach):
            self._reach = longest * (1.5 if self._held else 1.05)
        reach = self._reach or 1.0
        scores = {
            "constant": ("constant", 0.0, 0.0),
            **{n: (role, s.r2, sim.expected_models[n].r2) for n, (s, role) in models.items()},
            "true": ("true", sim.known_spectrum.r2_true, sim.expected.r2_true),
        }
        rows = [
            {
                "name": name,
                "role": role,
                "length": bias[name] / reach,
                "bias": f"bias² {text.number(bias[name], 3)}",
                "sample": text.score(sample),
                "fresh": text.score(fresh),
            }
            for name, (role, sample, fresh) in scores.items()
            if name != "true" or "truth" not in self.live.hidden
        ]
        summary = "; ".join(
            f"{row['name']} R² {row['sample']} on the sample, {row['fresh']} fresh"
            for row in rows
            if row["name"] in models
        )
        return {
            "noise": {
                "length": sim.noise_variance / reach,
                "text": f"noise σ² {text.number(sim.noise_variance, 3)}",
            },
            "rows": rows,
            "formulas": _formulas(sim, next(iter(models))) if models else [],
            "caption": "Bias² is the mean squared distance from the true curve.",
            "summary": summary,
        }


def _formulas(sim: Simulation, name: str) -> list[list[list[str]]]:
    """Lines of (text, style) pieces, which may wrap between pieces."""
    model, constant = (text.number(sim.squared_bias[each], 3) for each in (name, "constant"))
    noise, expected = text.number(sim.noise_variance, 3), sim.expected_models[name]

    def cancelled(bias: str, after: str) -> list[list[str]]:
        return [[f"({bias}", ""], [f" + {noise} − {noise}", "struck"], [f"){after}", ""]]

    return [
        [
            [f"Fresh R² {text.score(expected.r2)}", "name"],
            [f"  = 1 − ({model} + {noise})", ""],
            [f" / ({constant} + {noise})", ""],
            ["   σ² stays in", "tick"],
        ],
        [
            [f"Fresh revised E² {text.score(expected.e2)}", "name"],
            ["  = ", ""],
            *cancelled(model, " / "),
            *cancelled(constant, ""),
            ["   σ² cancels", "tick"],
        ],
    ]
