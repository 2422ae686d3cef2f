"""Each model's loss on new noise, averaged over samples, as noise + bias² + variance."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from fitwidgets import metrics, text
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit.axes import Axis, steady
from fitwidgets.views.kit.roles import visible_models
from fitwidgets.views.scene import Piece, Role, Row, Scene
from fitwidgets.views.view import State, View, remembered


def _removable(sim: Simulation, name: str) -> float:
    """The part of a model's loss that a better model could remove."""
    return sim.squared_bias[name] + sim.variance[name]


def _averaged(sim: Simulation, removable: float) -> Spectrum:
    return metrics.expected_spectrum(_removable(sim, "constant"), removable, sim.noise_variance)


@dataclass(frozen=True)
class BiasNoiseView(View):
    accepts = (Simulation,)

    axis: Axis = remembered()

    def follow(self, state: State, held: bool) -> Self:
        sim = state.value
        longest = sim.noise_variance + max(_removable(sim, name) for name in sim.variance)
        roomy = Axis(0.0, 1.05 * longest or 1.0)
        return self.replace(axis=steady(self.axis, 0, longest, roomy, held, 0.5))

    def draw(self, state: State) -> Scene:
        sim, models = state.value, visible_models(state.value, state.hidden)
        rows = [self._row(sim, "constant", "constant")]
        rows += [self._row(sim, model.name, model.role, model.variant) for model in models]
        if "truth" not in state.hidden:
            rows.append(self._row(sim, "true", "true"))
        scene: Scene = {
            "pictures": [
                {
                    "kind": "rows",
                    "title": "Loss on new noise at the same x, averaged over samples",
                    "key": [
                        (
                            f"noise σ² {text.number(sim.noise_variance, 3)}",
                            {"start": 0, "end": 1, "style": "hatch"},
                        ),
                        ("bias²", {"start": 0, "end": 1, "style": "solid", "role": "model"}),
                        ("variance", {"start": 0, "end": 1, "style": "tint", "role": "model"}),
                    ],
                    "headings": ["bias²", "variance", "R²"],
                    "rows": rows,
                }
            ],
            "height": 330,
            "caption": "Bias² is how far the average fit lies from the true curve; variance is "
            "how far fits stray from that average.",
            "summary": self.digest(state),
        }
        if models:
            main = _averaged(sim, _removable(sim, models[0].name))
            scene["formulas"] = _formulas(sim, models[0].name)
            scene["headline"] = {
                "name": f"R² on new noise, {models[0].name}",
                "value": text.score(main.r2),
                "role": models[0].role,
            }
            scene["readouts"] = [{"name": "revised E²", "value": text.score(main.e2)}]
        return scene

    def _row(self, sim: Simulation, name: str, role: Role, variant: int = 0) -> Row:
        bias, variance = sim.squared_bias.get(name, 0.0), sim.variance.get(name, 0.0)
        noise = sim.noise_variance
        a, b, c = (
            self.axis.position(end) for end in (noise, noise + bias, noise + bias + variance)
        )
        return {
            "name": name,
            "role": role,
            "variant": variant,
            "segments": [
                {"start": 0, "end": a, "style": "hatch"},
                {"start": a, "end": b, "style": "solid", "role": role, "variant": variant},
                {"start": b, "end": c, "style": "tint", "role": role, "variant": variant},
            ],
            "numbers": [
                *(_beside(part, self.axis.high) for part in (bias, variance)),
                text.score(_averaged(sim, bias + variance).r2),
            ],
        }

    def digest(self, state: State) -> str:
        sim = state.value
        return "; ".join(
            f"{model.name} bias² {_beside(sim.squared_bias[model.name], self.axis.high)}, "
            f"variance {_beside(sim.variance[model.name], self.axis.high)}"
            for model in visible_models(sim, state.hidden)
        )


def _beside(part: float, whole: float) -> str:
    """A speck of the whole is not worth its digits."""
    return text.number(part, 3) if part > 1e-5 * whole or part == 0 else "≈0"


def _formulas(sim: Simulation, name: str) -> list[list[Piece]]:
    model, constant = (text.number(_removable(sim, each), 3) for each in (name, "constant"))
    noise, scores = text.number(sim.noise_variance, 3), _averaged(sim, _removable(sim, name))
    cancelled: Piece = {"text": f" + {noise} − {noise}", "style": "struck"}
    return [
        [
            {"text": "R²", "style": "strong"},
            {"text": f" = 1 − ({model} + {noise})"},
            {"text": f" / ({constant} + {noise})"},
            {"text": f" = {text.score(scores.r2)}", "style": "strong"},
            {"text": ": σ² stays in"},
        ],
        [
            {"text": "revised E²", "style": "strong"},
            {"text": f" = ({model}"},
            cancelled,
            {"text": f") / ({constant}"},
            cancelled,
            {"text": ")"},
            {"text": f" = {text.score(scores.e2)}", "style": "strong"},
            {"text": ": σ² cancels"},
        ],
    ]


class BiasNoisePlot(Host):
    """Splits each loss into noise, bias² and variance: σ² stays in R², and cancels out of E².

    Parameters
    ----------
    source : a Live, another view, or a Simulation.
    """

    def __init__(self, source: Any) -> None:
        self._mount(source, BiasNoiseView())
