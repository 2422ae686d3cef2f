"""Yes/no points, the best S-curve, and one of the student's own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from fitwidgets import metrics, text
from fitwidgets.regression.bins import Bins
from fitwidgets.regression.logistic import MY_CURVE, LogisticRegression
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.kit.roles import Model, visible_models
from fitwidgets.views.logistic import handles, picture
from fitwidgets.views.logistic.handles import Grip
from fitwidgets.views.scene import Field, Headline, Piece, Scene
from fitwidgets.views.view import Change, Download, State, Terms, View

MOST_BINS = 30
_LONGEST_SHOWN_EQUATION = 80


def _across(logit: LogisticRegression) -> Axis:
    x = picture.along(logit)
    return Axis.around(float(x.min()), float(x.max()), 0.04)


def _grip(logit: LogisticRegression) -> Grip:
    return Grip.of(logit, _across(logit))


@dataclass(frozen=True)
class CurveView(View):
    """The options of `LogisticLab`."""

    accepts = (LogisticRegression,)

    my_curve: bool = True
    hide: tuple[str, ...] = ()
    losses: bool = False
    bins: int = 0

    def terms(self, value: Any) -> Terms:
        return Terms(hide=frozenset(self.hide))

    def completed(self, value: Any) -> Any:
        if self.my_curve and value.has_curve and not value.my_curve:
            return value.replace(my_curve=_grip(value).first_curve(value))
        return value

    def draw(self, state: State) -> Scene:
        logit: LogisticRegression = state.value
        models, across = visible_models(logit, state.hidden), _across(logit)
        focus = models[0] if models else None
        chart = Chart(across, picture.CHANCE, picture.x_title(logit), picture.chance_scale(logit))
        pictures, partial = [chart.picture], ""
        if self.losses:
            name, role = (focus.name, focus.role) if focus else ("constant", "constant")
            panel, partial = picture.loss_panel(chart, logit, name, role)
            pictures.append({**panel.picture, "share": 0.65})
        counted = logit.users.max() > 1
        drawn = (picture.add_rates if counted else picture.add_people)(chart, logit)
        chart.curve(across, (logit.rate, logit.rate), "constant", "constant")
        if logit.truth and "truth" not in state.hidden:
            picture.add_curve(chart, logit, "true", "true")
        if "fit" not in state.hidden:
            picture.add_curve(chart, logit, logit.name, "model")
        if logit.my_curve:
            picture.add_curve(chart, logit, MY_CURVE, "mine")
        readouts = _readouts(logit, focus) if focus else []
        if self.bins and logit.has_curve:
            bins = logit.binned(self.bins)
            picture.add_bins(chart, bins)
            readouts += [] if "scores" in state.hidden else [_binned_score(bins)]
        twins = []
        if logit.my_curve and state.allows("my_curve"):
            twins = handles.add_handles(chart, logit, Grip.of(logit, across))
        formulas, notes = _equations(logit, models)
        needed, others = self._controls(state)
        return {
            "pictures": list(pictures),
            "formulas": formulas,
            "caption": text.sentences(
                _counts(logit, drawn),
                partial,
                text.left_out(logit.dropped),
                "" if "fit" in state.hidden else logit.note,
            ),
            "readouts": readouts,
            "fields": needed,
            "more": [*twins, *others, *notes],
            "saves": [fields.button("save_csv", "Rows as CSV")],
            "summary": ", ".join(
                [
                    f"{logit.outcome.sum():,.0f} yes of {logit.users.sum():,.0f}",
                    *(f"{each.name} {text.share(each.spectrum)}" for each in models),
                ]
            ),
        }

    def _controls(self, state: State) -> tuple[list[Field], list[Field]]:
        """Those that the task needs, and those behind More."""
        logit = state.value
        needed: list[Field] = []
        others = [fields.check("set", "Each one’s loss", self.losses, name="losses")]
        parts = {"fit": "Best fit", **({"truth": "Truth"} if logit.truth else {})}
        for part, label in parts.items():
            if part not in state.sealed:
                tick = fields.check("reveal", label, part not in state.hidden, part=part)
                (needed if part in state.hidden_at_first else others).append(tick)
        if logit.has_curve:
            others.append(fields.check("my_curve", "My curve", bool(logit.my_curve)))
            others.append(fields.check("binned", "Binned rates", bool(self.bins)))
            if self.bins:
                needed.append(
                    fields.slider("bins", "Bins", self.bins, self.bins - 1, MOST_BINS - 1)
                )
        if logit.truth and state.allows("outcome"):
            again: Field = {**fields.button("new_sample", "New sample"), "repeats": True}
            (others if "fit" in state.hidden_at_first else needed).append(again)
        return needed, others

    def on_set(self, _state: State, name: str, value: Any) -> Self:
        return self.replace(**{name: value})

    def on_reveal(self, _state: State, part: str, value: bool) -> Change:
        return Change(shown={part: value})

    def on_binned(self, _state: State, value: bool) -> Self:
        return self.replace(bins=5 if value else 0)

    def on_bins(self, _state: State, value: str = "", stop: int | None = None) -> Self:
        bins = fields.typed("Bins", value, count=True) if stop is None else stop + 1
        if bins not in range(1, MOST_BINS + 1):
            raise ValueError(f"Bins must be a whole number from 1 to {MOST_BINS}.")
        return self.replace(bins=int(bins))

    def on_new_sample(self, state: State) -> Change:
        return Change(state.value.new_sample())

    def on_my_curve(self, state: State, value: bool) -> Change:
        curve = _grip(state.value).first_curve(state.value) if value else None
        view = self.replace(my_curve=self.my_curve and value)
        return Change(state.value.replace(my_curve=curve), view)

    def on_slide(self, state: State, stop: int) -> Change:
        logit = state.value
        return Change(logit.replace(my_curve=_grip(logit).slid(logit.my_curve, stop)))

    def on_tilt(self, state: State, stop: int) -> Change:
        logit = state.value
        return Change(logit.replace(my_curve=_grip(logit).tilted(logit.my_curve, stop)))

    def on_type(self, state: State, part: int, value: str) -> Change:
        curve = list(state.value.my_curve)
        curve[part] = fields.typed(("The midpoint", "The steepness")[part], value)
        return Change(state.value.replace(my_curve=curve))

    def on_save_csv(self, state: State) -> Change:
        return Change(download=Download("logistic.csv", state.value.to_csv()))


def _binned_score(bins: Bins) -> Headline:
    score = float(metrics.share_removed(*metrics.grouping_losses(bins.converted, bins.users)))
    name = text.counted(len(bins.users), "bin")
    return {"name": name, "value": text.percent(score), "role": "other"}


def _readouts(logit: LogisticRegression, model: Model) -> list[Headline]:
    readouts: list[Headline] = []
    if logit.has_curve:
        mine = model.role == "mine" and logit.my_curve
        midpoint, steepness = mine or (logit.midpoint, logit.steepness)
        readouts = [
            {"name": "midpoint", "value": text.number(midpoint, 4).replace(",", "")},
            {"name": "steepness", "value": text.number(steepness, 3)},
        ]
    return readouts


def _equations(
    logit: LogisticRegression, models: list[Model]
) -> tuple[list[list[Piece]], list[Field]]:
    """Those that fit under the picture, and the rest as notes."""
    written = [(logit.my_equation if m.role == "mine" else logit.equation, m.role) for m in models]
    return (
        [
            [{"text": e, "role": role}]
            for e, role in written
            if e and len(e) <= _LONGEST_SHOWN_EQUATION
        ],
        [fields.note(e) for e, _ in written if e and len(e) > _LONGEST_SHOWN_EQUATION],
    )


def _counts(logit: LogisticRegression, drawn: int) -> str:
    kind = " simulated" if logit.truth else ""
    return text.sentences(
        f"{logit.outcome.sum():,.0f} of {logit.users.sum():,.0f}{kind} outcomes are a 1.",
        "Each dot is one row’s rate." if logit.users.max() > 1 else "",
        f"{drawn:,} rows are drawn; all are fitted." if drawn < len(logit.users) else "",
    )
