"""A Live's value as the student's changes to a base that will be there again.

The base is the lab's first value, what a view's options imply, a file that the student opened, or
the simulation whose sample is now being edited or brushed.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fitwidgets.classroom.work.document import Record
from fitwidgets.core.live import Live
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.storing import restored, stored
from fitwidgets.storing.sequences import MOST_POINTS
from fitwidgets.views.host.group import Mount, ViewGroup
from fitwidgets.views.view import State, View

MOST_NEW_ROWS = 100
_MOST_REMEMBERED = 64


class NeedsFileError(ValueError):
    """The work was made from a file of the student's own, which is never stored."""


def implies_value(view: View) -> bool:
    return type(view).rebuilt is not View.rebuilt


def _new_rows(data: Any) -> int:
    if isinstance(data, dict):
        return len(data["new"]) if "new" in data else sum(map(_new_rows, data.values()))
    return sum(map(_new_rows, data)) if isinstance(data, list) else 0


class Values:
    """Writes and reads the values of one Live."""

    def __init__(self, live: Live[Any]) -> None:
        self._live, self._group = live, ViewGroup.of(live)
        self._implied: dict[str, Any] = {}
        self._simulation: Simulation | None = None
        # While grading no lab is on screen, and nothing else may be left to keep these alive.
        self._held = self.sources

    @property
    def sources(self) -> list[Mount]:
        """The Live's views that imply a value, whether or not they were added to the worksheet."""
        return [mount for mount in self._group.mounts if implies_value(mount.first)]

    def is_reachable(self, value: Any) -> bool:
        """Whether the lab could have held `value`, as far as its kind tells."""
        fits = (Regression, Simulation)
        initial = self._live.initial
        return type(value) is type(initial) or (
            isinstance(value, fits) and isinstance(initial, fits)
        )

    def record(self, value: Any) -> Record:
        """Against whichever base leaves the fewest rows to write."""
        records, failure = [], ValueError()
        seen = [self._simulation, *(step.value for step in self._group.history.earlier), value]
        self._simulation = next((each for each in seen[::-1] if isinstance(each, Simulation)), None)
        for origin, base in self._bases():
            try:
                records.append({**origin, "changes": stored(value, base, MOST_NEW_ROWS)})
            except ValueError as error:
                failure = error
            if records and not _new_rows(records[-1]):
                break
        if not records:
            raise failure
        best = min(records, key=_new_rows)
        _require_modest(best.get("simulation", best["changes"]), self._live.initial)
        return best

    def _bases(self) -> Iterator[tuple[Record, Any]]:
        for mount in self.sources:
            with suppress(ValueError):
                origin = {"view": mount.title, "options": stored(mount.view, mount.first)}
                if (base := self.base(origin, self._live.initial, at_hand=True)) is not None:
                    yield origin, base
        yield {}, self._live.initial
        yield from (({"file": name}, base) for name, base in self._group.opened.items())
        if self._simulation:
            with suppress(ValueError):
                settings = stored(self._simulation, self._live.initial, MOST_NEW_ROWS)
                yield {"simulation": settings}, self._simulation

    def base(self, record: Record, initial: Any, at_hand: bool) -> Any:
        """With `at_hand`, files that the student has opened in this run count too."""
        if "file" in record:
            name = str(record["file"])
            if not at_hand or name not in self._group.opened:
                raise NeedsFileError(f"Open {name} again.")
            return self._group.opened[name]
        if "simulation" in record:
            simulation = self.read({"changes": record["simulation"]}, initial)
            if at_hand and isinstance(simulation, Simulation):
                self._simulation = simulation
            return simulation
        if "view" not in record:
            return initial
        mount = next((each for each in self.sources if each.title == record["view"]), None)
        if mount is None:
            raise ValueError("The list that it was chosen from is no longer in the lab.")
        asked = json.dumps([mount.title, record.get("options")])
        if asked not in self._implied:
            view = restored(record.get("options"), mount.first)
            try:
                implied = view.rebuilt(State(initial, initial))
            except ValueError as failure:
                if not at_hand:
                    raise NeedsFileError(str(failure)) from None
                return self._from_upload(_with_options_of(view, mount.view), initial)
            if len(self._implied) >= _MOST_REMEMBERED:
                self._implied.clear()
            self._implied[asked] = implied
        return self._implied[asked]

    @staticmethod
    def _from_upload(view: View, initial: Any) -> Any:
        try:
            return view.rebuilt(State(initial, initial))
        except ValueError as failure:
            raise NeedsFileError(str(failure)) from None

    def with_table(self, mount: Mount, view: View) -> View:
        """Restored options with the table that they need, or else the view as it started."""
        origin = {"view": mount.title, "options": stored(view, mount.first)}
        for at_hand in (False, True):
            with suppress(NeedsFileError):
                self.base(origin, self._live.initial, at_hand)
                return _with_options_of(view, mount.view) if at_hand else view
        return mount.first

    def read(self, record: Any, initial: Any, at_hand: bool = False) -> Any:
        if not isinstance(record, dict) or not isinstance(record.get("changes"), dict):
            raise ValueError("It is damaged.")
        _require_modest(record["changes"], initial)
        return restored(record["changes"], self.base(record, initial, at_hand))


def _with_options_of(view: View, holder: View) -> View:
    """`view`'s stored options, with the table or function that `holder` was given."""
    merged: View = restored(stored(view, holder), holder)
    return merged


def _require_modest(changes: Record, initial: Any) -> None:
    n = changes.get("n", 0)
    if isinstance(n, int | float) and n > max(MOST_POINTS, getattr(initial, "n", 0)):
        raise ValueError(f"It has over {MOST_POINTS:,} points.")
