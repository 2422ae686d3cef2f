"""The whole state of a lab at one instant, and the pure steps from one to the next."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from fitwidgets.core.live import Live, Scored, checked
from fitwidgets.views.scene import Scene
from fitwidgets.views.view import NOTHING, Change, State, View


def require_accepted(value: Any, accepts: tuple[type, ...], title: str) -> None:
    if not isinstance(value, accepts):
        kinds = " or ".join("fitted value" if k is Scored else k.__name__ for k in accepts)
        is_data = isinstance(value, Mapping) or hasattr(value, "shape")
        hint = " Make one from your data first, directly or with from_table." if is_data else ""
        raise TypeError(f"{title} shows a {kinds}, not a {type(value).__name__}.{hint}")


def explain(failure: Exception) -> str:
    if isinstance(failure, ValueError | TypeError):
        return str(failure)
    return f"{type(failure).__name__}: {failure}"


def checked_scene(scene: Scene) -> Scene:
    if unknown := scene.keys() - Scene.__optional_keys__:
        raise ValueError(f"A scene has no part called {min(unknown)!r}.")
    return scene


class Moment(NamedTuple):
    value: Any
    initial: Any
    shown: Mapping[str, bool]
    views: tuple[View, ...]
    hidden_at_first: frozenset[str] = NOTHING
    records: tuple[View, ...] = ()
    """The Live's views that keep a record, in whichever cell they are shown."""

    @classmethod
    def of(cls, live: Live[Any], views: Iterable[View]) -> Moment:
        mounts = live.views.mounts if live.views else ()
        records = tuple(mount.view for mount in mounts if mount.view.keeps_record)
        at_first = frozenset(live.initially_shown)
        return cls(live.value, live.initial, live.shown, tuple(views), at_first, records)

    def state(self) -> State:
        """What the views see, once each has had its say."""
        value, hide, seal = self.value, NOTHING, NOTHING
        free: frozenset[str] | None = None
        lock = ""
        for terms in (view.terms(value) for view in self.records):
            if terms.everywhere:
                seal, lock = seal | terms.seal, lock or terms.lock
        for view in self.views:
            if isinstance(value, view.accepts):
                value, terms = view.completed(value), view.terms(value)
                hide, seal, lock = hide | terms.hide, seal | terms.seal, lock or terms.lock
                if terms.free is not None:
                    free = terms.free | (free or NOTHING)
        decided = dict.fromkeys(hide, False) | dict(self.shown)
        hidden = seal.union(part for part, shown in decided.items() if not shown)
        free = NOTHING if lock else free
        return State(value, self.initial, hidden, seal, free, hide | self.hidden_at_first, lock)

    def followed(self, view: View, held: bool) -> View:
        """`view` brought up to date. Other views have no say, as it may be in several labs."""
        if not isinstance(self.value, view.accepts):
            return view
        return view.follow(self._replace(views=(view,)).state(), held)

    def perform(self, index: int, do: str, arguments: Mapping[str, Any]) -> tuple[Moment, Change]:
        """The moment after one view's action."""
        state = self.state()
        if state.locked and not self.views[index].keeps_record:
            raise ValueError(state.locked)
        result = getattr(self.views[index], f"on_{do}")(state, **arguments)
        if isinstance(result, View):
            result = Change(view=result)
        elif not isinstance(result, Change):
            result = Change(result)
        return self.changed(index, result), result

    def changed(self, index: int, change: Change) -> Moment:
        views = list(self.views)
        views[index] = change.view or views[index]
        return self._replace(
            value=self.value if change.value is None else checked(change.value),
            shown={**self.shown, **(change.shown or {})},
            views=tuple(views),
        )
