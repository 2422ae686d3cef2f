"""A funnel as blocks to drag and counts to type."""

from __future__ import annotations

from typing import Any

from fitwidgets import presets, text
from fitwidgets.funnel import draft as funnel_draft
from fitwidgets.funnel.draft import FunnelDraft
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views import assets, fields, funnel_blocks
from fitwidgets.views.axes import Axis
from fitwidgets.views.base import Scene, as_live
from fitwidgets.views.history import UndoableView

_MOST_GROUPS_TO_UNDO = 10_000


class FunnelEditor(UndoableView):
    """Each group is a block: its width is its share of users, and its fill is its rate.

    `hold_rate` starts with the overall rate held, as in Heap's examples. `presets=False` leaves
    out the list of examples.
    """

    accepts = (Funnel,)
    _esm = assets.script("funnel_editor.js")

    def __init__(
        self, source: Any = None, *, hold_rate: bool = False, presets: bool = True
    ) -> None:
        live = as_live(default_funnel(source), self.accepts, "FunnelEditor")
        self._hold, self._offers_presets = hold_rate, presets
        self._draft = FunnelDraft(live.value)
        self._axis = Axis(0.0, 1.0)
        self._notice = ""
        super().__init__(
            live, lambda old: isinstance(old, Funnel) and len(old.names) <= _MOST_GROUPS_TO_UNDO
        )

    def _draw(self, funnel: Funnel) -> Scene:
        wanted = funnel_blocks.rate_axis(funnel)
        if not self._held or funnel.rates[funnel.users > 0].max() > self._axis.high:
            self._axis = wanted
        axis, crowded = self._axis, funnel_blocks.is_crowded(funnel)
        preset = next(
            (k for k, v in presets.FUNNELS.items() if not crowded and v.groups == funnel.groups),
            None,
        )
        rows, sums = funnel_blocks.table_rows(funnel)
        digits = text.digits_to_separate(funnel.log_likelihood, funnel.null_log_likelihood)
        score, notice, self._notice = text.share(funnel.spectrum), self._notice, ""
        return {
            "blocks": [] if crowded else funnel_blocks.blocks(funnel, axis),
            "skyline": funnel_blocks.skyline(funnel, axis) if crowded else "",
            "shareStep": max(0.01, 1 / funnel.total_users),
            "overall": {"at": axis.position(funnel.rate), "text": text.percent(funnel.rate)},
            "ticks": axis.ticks(5, text.percent_tick),
            "rows": rows,
            "sums": sums,
            "readouts": [
                fields.readout(
                    "Log-likelihood, one rate",
                    text.number(funnel.null_log_likelihood, digits),
                    "constant",
                ),
                fields.readout("by group", text.number(funnel.log_likelihood, digits), "model"),
                fields.readout("Times as likely", text.times(funnel.log_likelihood_ratio)),
                fields.readout("Pseudo-R²", score),
            ],
            "fixed": self._what_stays_fixed(funnel),
            "tools": [
                *[fields.select("preset", "Preset", presets.FUNNELS, preset)]
                * self._offers_presets,
                fields.check("hold", "Hold the overall rate", self._hold),
                fields.button("add", "Add group"),
                self._undo_button(),
                fields.button("reset", "Reset"),
            ],
            "caption": text.sentences(
                notice,
                presets.FUNNEL_SOURCES.get(preset or "", ""),
                "" if funnel.spectrum.constant else funnel.spectrum.note,
                text.left_out(funnel.dropped),
            ),
            "csv": True,
            "summary": f"{text.counted(len(funnel.names), 'group')}, {funnel.total_converted:,} of "
            f"{funnel.total_users:,} converted, pseudo-R² {score}",
        }

    def _what_stays_fixed(self, funnel: Funnel) -> list[str]:
        if funnel_blocks.is_crowded(funnel):
            return [
                f"{len(funnel.names):,} groups, best rate first. The table lists those with the "
                "largest parts; every group counts in the score."
            ]
        users = f"{funnel.total_users:,} users"
        if self._hold:
            return [
                f"Held at {funnel.total_converted:,} of {users}.",
                "↕ One rate moves and the others make up for it; sizes stay.",
                "↔ Users change group and the rates scale together.",
            ]
        return [
            "↕ Drag a level: sizes and the other rates stay.",
            f"↔ Drag a divider: every rate and the {users} stay.",
        ]

    def _on_divider(self, index: int, share: float) -> None:
        self.live.value = self._draft.of(self.live.value).move_divider(index, share, self._hold)

    def _on_level(self, index: int, level: float) -> None:
        self.live.value = self._draft.of(self.live.value).set_rate(
            index, self._axis.value(level), self._hold
        )

    def _on_type_rate(self, index: int, value: str) -> None:
        rate = fields.typed_percent(f"The rate of {self.live.value.names[index]!r}", value)
        self.live.value = self._draft.of(self.live.value).set_rate(index, rate, self._hold)

    def _on_type_count(self, index: int, column: str, value: str) -> None:
        funnel = self.live.value
        name = funnel.names[index]
        counts = dict(zip(("converted", "users"), funnel.groups[name], strict=True))
        counts[column] = fields.typed(f"{column.capitalize()} in group {name!r}", value)
        self.live.update(groups={**funnel.groups, name: tuple(counts.values())})
        if self._hold and self.live.value.rate != funnel.rate:
            self._notice = "Typed counts are taken as typed, so the held rate has changed."

    def _on_rename(self, index: int, value: str) -> None:
        self.live.value = funnel_draft.renamed(self.live.value, self.live.value.names[index], value)

    def _on_remove(self, index: int, name: str) -> None:
        # A second click may arrive after its group has gone, and must not take the next one.
        if self.live.value.names[index : index + 1] == (name,):
            self.live.value = funnel_draft.without_group(self.live.value, name)

    def _on_add(self) -> None:
        if self.live.value.true_rates:
            self._notice = "The new group's true rate is unknown, so the ceiling has gone."
        self.live.value = funnel_draft.with_new_group(self.live.value)

    def _on_paste(self, value: str) -> None:
        from fitwidgets.tables import parse_counts

        self.live.value = Funnel(parse_counts(value))

    def _on_preset(self, value: str) -> None:
        self.live.value = presets.FUNNELS[value].replace(my_rate=self.live.value.my_rate)

    def _on_hold(self, value: bool) -> None:
        self._hold = value


def default_funnel(source: Any) -> Any:
    return presets.HEAP["30% against 10%"] if source is None else source
