"""A Live's value as the student's changes to a base that will be there again.

The base is the lab's first value, what a view's options imply, or a file that the student opened.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fitwidgets.classroom.work.document import Record
from fitwidgets.core.live import Live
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

    @property
    def sources(self) -> list[Mount]:
        return [mount for mount in self._group.mounts if implies_value(mount.first)]

    def record(self, value: Any) -> Record:
        """Against whichever base leaves the fewest rows to write."""
        records, failure = [], ValueError()
        for origin, base in self._bases():
            try:
                records.append({**origin, "changes": stored(value, base, MOST_NEW_ROWS)})
            except ValueError as error:
                failure = error
            if records and not _new_rows(records[-1]):
                break
        if not records:
            raise failure
        _require_modest(records[0]["changes"], self._live.initial)
        return min(records, key=_new_rows)

    def _bases(self) -> Iterator[tuple[Record, Any]]:
        for mount in self.sources:
            with suppress(ValueError):
                origin = {"view": mount.title, "options": stored(mount.view, mount.first)}
                if (base := self.base(origin, self._live.initial, at_hand=True)) is not None:
                    yield origin, base
        yield {}, self._live.initial
        yield from (({"file": name}, base) for name, base in self._group.opened.items())

    def base(self, record: Record, initial: Any, at_hand: bool) -> Any:
        """With `at_hand`, files that the student has opened in this run count too."""
        if "file" in record:
            name = str(record["file"])
            if not at_hand or name not in self._group.opened:
                raise NeedsFileError(f"Open {name} again.")
            return self._group.opened[name]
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
                return self._from_upload(with_options_of(view, mount.view), initial)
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

    def read(self, record: Any, initial: Any, at_hand: bool = False) -> Any:
        if not isinstance(record, dict) or not isinstance(record.get("changes"), dict):
            raise ValueError("It is damaged.")
        _require_modest(record["changes"], initial)
        return restored(record["changes"], self.base(record, initial, at_hand))


def with_options_of(view: View, holder: View) -> View:
    """`view`'s stored options, with the table or function that `holder` was given."""
    merged: View = restored(stored(view, holder), holder)
    return merged


def _require_modest(changes: Record, initial: Any) -> None:
    n = changes.get("n", 0)
    if isinstance(n, int | float) and n > max(MOST_POINTS, getattr(initial, "n", 0)):
        raise ValueError(f"It has over {MOST_POINTS:,} points.")
