"""A funnel as blocks to drag and counts to type."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from fitwidgets import presets, text
from fitwidgets.core.checks import Floats
from fitwidgets.funnel import draft
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views.funnel import blocks, counts, pasting
from fitwidgets.views.funnel.counts import HalfTyped
from fitwidgets.views.funnel.wording import FunnelView, heap_by_default
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.kit.axes import Axis
from fitwidgets.views.kit.chart import Chart
from fitwidgets.views.scene import Field, Headline, Scale, Scene
from fitwidgets.views.view import Change, Download, State, remembered


@dataclass(frozen=True)
class EditorView(FunnelView):
    """The options of `FunnelEditor`."""

    hold_rate: bool = False
    presets: bool = True
    parts: bool = False
    editable: bool = True
    offers_hold: bool = remembered(False)
    """Once the rate has been held, the tick box stays on show."""
    axis: Axis = remembered()
    rates: Floats = remembered()
    half_typed: HalfTyped | None = remembered()
    reading: pasting.Reading | None = remembered()
    funnel: Funnel | None = remembered()
    """The one that `half_typed` and `reading` are about."""

    def follow(self, state: State, held: bool) -> Self:
        funnel = state.value
        alike = self.funnel is not None and self.funnel.names == funnel.names
        return self.replace(
            funnel=funnel,
            offers_hold=self.offers_hold or self.hold_rate,
            axis=blocks.rate_axis(funnel, self.axis if alike else None, held),
            rates=draft.exact_rates(funnel, self.rates if alike else None),
            half_typed=self.half_typed if funnel is self.funnel else None,
            reading=self.reading if funnel is self.funnel else None,
        )

    def draw(self, state: State) -> Scene:
        funnel, editable = state.value, self.editable and state.allows("groups")
        crowded = blocks.is_crowded(funnel)
        shares: Scale = {"title": f"share of {self.unit}" if crowded else "", "ticks": []}
        rates: Scale = {
            "title": f"{self.event}, % of {self.unit}",
            "ticks": self.axis.ticks(5, text.percent_tick),
        }
        chart = Chart(Axis(0.0, 1.0), self.axis, shares, rates)
        if crowded:
            blocks.add_skyline(chart, funnel)
        else:
            blocks.add_blocks(chart, funnel, self.parts and "fit" not in state.hidden)
        if editable and not crowded:
            blocks.add_handles(chart, funnel, self.axis)
        chart.curve((0, 1), (funnel.rate,) * 2, "constant", f"all: {text.percent(funnel.rate)}")

        hidden = "fit" in state.hidden
        score = "?" if hidden else text.share(funnel.spectrum)
        groups = text.counted(len(funnel.names), "group")
        shown, more = self._fields(state) if editable else ([], [])
        return {
            "pictures": [chart.picture],
            "headline": {"name": "pseudo-R², by group", "value": score, "role": "model"},
            "readouts": [] if hidden else _likelihoods(funnel),
            "fields": shown,
            "more": more,
            "saves": [fields.button("save_csv", "Counts as CSV")],
            "caption": text.sentences(
                f"{groups}, best rate first." if crowded else "",
                "Drag a level or a divider." if editable and not crowded else "",
                "" if funnel.spectrum.constant else funnel.spectrum.note,
            ),
            "omitted": text.left_out(funnel.dropped),
            "summary": f"{groups}, {funnel.total_converted:,} of {funnel.total_users:,} "
            f"{self.event}, pseudo-R² {score}",
        }

    def _fields(self, state: State) -> tuple[list[Field], list[Field]]:
        """Those on show, and those behind More."""
        if self.reading:
            return pasting.reading_fields(self.reading, self), []
        hold = fields.check("hold", "Hold the overall rate", self.hold_rate)
        more = [] if "fit" in state.sealed else self._editing(state)
        return ([hold], more) if self.offers_hold else ([], [*more, hold])

    def _editing(self, state: State) -> list[Field]:
        funnel = state.value
        shown = [counts.table(funnel, self, self.half_typed), fields.button("add", "Add group")]
        if self.presets and state.free is None:
            small = not blocks.is_crowded(funnel)
            name = next(
                (k for k, v in presets.FUNNELS.items() if small and v.groups == funnel.groups), None
            )
            shown.append(fields.select("preset", "Preset", list(presets.FUNNELS), name))
            shown += [fields.note(presets.FUNNEL_SOURCES[name])] if name else []
        return [*shown, fields.area("paste", "Paste counts from a spreadsheet", "Use these counts")]

    def _edited(self, state: State, funnel: Funnel, notice: str = "") -> Change:
        """Says so whenever a held rate gives way."""
        if self.hold_rate and funnel.rate != state.value.rate:
            before, after = text.percent(state.value.rate), text.percent(funnel.rate)
            gave_way = f"The overall rate has moved from {before} to {after}, and is held there."
            notice = text.sentences(notice, gave_way)
        return Change(funnel, notice=notice)

    def _with_rate(self, state: State, index: int, rate: float) -> Change:
        funnel = draft.set_rate(state.value, index, rate, self.hold_rate)
        if funnel.converted[index] == round(rate * int(funnel.users[index])):
            return Change(funnel)
        return Change(
            funnel,
            notice=f"{funnel.names[index]} stops at {text.percent(funnel.rates[index])}, because "
            f"the overall rate is held at {text.percent(funnel.rate)}.",
        )

    def on_level(self, state: State, index: int, stop: int) -> Change:
        steps = blocks.level_steps(state.value, index, self.axis)
        return self._with_rate(state, index, self.axis.high * stop / steps)

    def on_divider(self, state: State, index: int, stop: int) -> Funnel:
        share = stop / blocks.divider_steps(state.value)
        return draft.move_divider(state.value, self.rates, index, share, self.hold_rate)

    def on_type_rate(self, state: State, index: int, value: str) -> Change:
        rate = fields.typed_percent(f"The rate of {state.value.names[index]!r}", value)
        return self._with_rate(state, index, rate)

    def on_type_count(self, state: State, index: int, column: str, value: str) -> Change:
        funnel, name = state.value, state.value.names[index]
        waiting = self.half_typed if self.half_typed and self.half_typed.name == name else None
        typed: Any = {column: fields.typed(f"The count in {name!r}", value, count=True)}
        row = (waiting or HalfTyped(name, *funnel.groups[name]))._replace(**typed)
        if row.converted > row.users >= 0:
            return Change(
                view=self.replace(half_typed=row),
                notice=f"{name} cannot have {row.converted:,} {self.event} among {row.users:,} "
                f"{self.unit}. This row counts once you change either number.",
            )
        return self._edited(state, funnel.replace(groups={**funnel.groups, name: row[1:]}))

    def on_rename(self, state: State, index: int, value: str) -> Funnel:
        return draft.renamed(state.value, state.value.names[index], value)

    def on_remove(self, state: State, index: int, name: str) -> Change:
        # A second press may arrive after its group has gone, and must not take the next one.
        if state.value.names[index : index + 1] != (name,):
            return Change()
        return self._edited(state, draft.without_group(state.value, name))

    def on_add(self, state: State) -> Change:
        lost = "The new group’s true rate is unknown, so the ceiling has gone."
        return self._edited(
            state, draft.with_new_group(state.value), lost if state.value.true_rates else ""
        )

    def on_paste(
        self, state: State, value: str, listed: Sequence[int] = (), row: int = 0, column: int = 0
    ) -> Change:
        """`listed` are the groups in the table, if it was pasted into at `row` and `column`."""
        if funnel := pasting.into_rows(state.value, value, list(listed[row:]), column):
            return self._edited(state, funnel)
        return self._read(state, pasting.Reading.of(value))

    def _read(self, state: State, reading: pasting.Reading | None) -> Change:
        """A paste counts only once nothing about it is in doubt."""
        if reading is None or not reading.is_settled:
            return Change(view=self.replace(reading=reading))
        funnel = Funnel(reading.paste.groups)
        view = self.replace(reading=reading, funnel=funnel, rates=None, axis=None, half_typed=None)
        return self._edited(state, funnel)._replace(view=view)

    def on_answer(self, state: State, choice: int) -> Change:
        return self._read(state, self.reading and self.reading.answered(choice))

    def on_role(self, state: State, column: int, value: str) -> Change:
        return self._read(state, self.reading and self.reading.with_role(column, value))

    def on_use_row(self, state: State, number: int, value: bool) -> Change:
        return self._read(state, self.reading and self.reading.with_row(number, value))

    def on_close_reading(self, _state: State) -> Self:
        return self.replace(reading=None)

    def on_preset(self, state: State, value: str) -> Change:
        return self._edited(state, presets.FUNNELS[value].replace(my_rate=state.value.my_rate))

    def on_hold(self, _state: State, value: bool) -> Self:
        return self.replace(hold_rate=value)

    def on_save_csv(self, state: State) -> Change:
        return Change(download=Download("funnel.csv", state.value.to_csv()))


def _likelihoods(funnel: Funnel) -> list[Headline]:
    return [{"name": "Times as likely", "value": text.times(funnel.log_likelihood_ratio)}]


class FunnelEditor(Host):
    """Each group is a block: its width is its share of users, and its fill is its rate.

    Parameters
    ----------
    source : a Live, another view or a Funnel. By default, Heap's 30% against 10%.
    hold_rate : starts with the overall rate held, as in Heap's examples.
    presets : False leaves out the list of examples.
    parts : writes each group's part of the score under it.
    editable : False keeps the counts as they are.
    unit, event : who is counted and what a yes means, such as "applicants" and "admitted".
    """

    def __init__(
        self,
        source: Any = None,
        *,
        hold_rate: bool = False,
        presets: bool = True,
        parts: bool = False,
        editable: bool = True,
        unit: str = "users",
        event: str = "converted",
    ) -> None:
        self._mount(
            heap_by_default(source), EditorView(unit, event, hold_rate, presets, parts, editable)
        )
