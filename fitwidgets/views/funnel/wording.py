"""What a funnel counts, in a teacher's own words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from fitwidgets import presets
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views.view import View


@dataclass(frozen=True)
class FunnelView(View):
    """`unit` is who is counted, in the plural, and `event` what a yes means for one of them."""

    accepts = (Funnel,)

    unit: str = "users"
    event: str = "converted"

    def totals(self, funnel: Funnel) -> str:
        share = f"{funnel.total_converted:,} of {funnel.total_users:,}"
        return f"{capitalised(self.event)}: {share} {self.unit}"


def words_for(
    outcome: str, users: Any = None, success: Any = None, **_others: Any
) -> dict[str, str]:
    """The nearest that a table's own names come to a `unit` and an `event`."""
    named = isinstance(success, str) and not success.isdigit()
    event = success if named else outcome if success is None else f"{outcome} = {success}"
    return {"unit": users or "cases", "event": event}


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def heap_by_default(source: Any) -> Any:
    return presets.HEAP["30% against 10%"] if source is None else source
