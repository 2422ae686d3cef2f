"""The views of one Live: the only place where their state changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol
from weakref import WeakKeyDictionary, WeakMethod

from fitwidgets.core.live import CHANGING, Live
from fitwidgets.views.host.history import History, Step
from fitwidgets.views.host.moment import Moment
from fitwidgets.views.view import View


class Guest(Protocol):
    """Another library's widget that draws a view's picture, in the `Room` of its scene."""

    widget: Any

    def join(self, stage: Any) -> None:
        """Called with each `Stage` that shows it, which takes its gestures by `report`."""

    def close(self) -> None: ...


class Mount:
    """Holds one view's current options. Every widget that shows the view shares it."""

    def __init__(self, live: Live[Any], view: View, title: str) -> None:
        self.live, self.title, self.first = live, title, view
        self.view = Moment.of(live, [view]).followed(view, held=False)
        self.failure: Exception | None = None
        self.guest: Guest | None = None
        self.group = ViewGroup.of(live)
        self.group.add(self)

    def change(self, view: View) -> None:
        """Gives the view new options from code."""
        self.group.commit(views={self: view})


class ViewGroup:
    """Brings every view up to date after a change, then tells each watcher once."""

    def __init__(self, live: Live[Any]) -> None:
        self._live = live
        # Weak, so that a widget which is dropped unseen costs nothing afterwards.
        self._mounts: WeakKeyDictionary[Mount, None] = WeakKeyDictionary()
        self._watchers: list[WeakMethod[Callable[[], None]]] = []
        self._committing = False
        self.held = False
        self.notice = ""
        """Shown in every lab of the Live, until the next change."""
        self.opened: dict[str, Any] = {}
        """The values that came from files, by file name."""
        self.history = History(self._step())
        live.observe(self._follow_code)

    @staticmethod
    def of(live: Live[Any]) -> ViewGroup:
        group: ViewGroup = live.views or ViewGroup(live)
        live.views = group
        return group

    @property
    def mounts(self) -> list[Mount]:
        return list(self._mounts)

    def add(self, mount: Mount) -> None:
        self._mounts[mount] = None
        self.history.record(self._step(), None)

    def remove(self, mount: Mount) -> None:
        self._mounts.pop(mount, None)

    def watch(self, method: Callable[[], None]) -> None:
        """Calls a method after each change of value or options, for as long as its object lives."""
        self._watchers.append(WeakMethod(method))

    def commit(
        self,
        value: Any = None,
        shown: Mapping[str, bool] | None = None,
        views: Mapping[Mount, View] | None = None,
        *,
        cause: object = None,
        held: bool = False,
        notice: str = "",
    ) -> None:
        """Makes one change. The steps of a drag have one `cause`, and are `held` until its end."""
        with CHANGING:
            live, outer, self._committing = self._live, self._committing, True
            value = live.value if value is None else value
            shown = live.shown if shown is None else shown
            for mount, view in (views or {}).items():
                mount.view = view
            try:
                if value is not live.value or shown != live.shown:
                    live.publish(value, shown)
            finally:
                self._committing = outer
                if not outer:
                    self._settle(cause, held, notice)

    def travel(self, back: bool) -> None:
        """Undo, or redo."""
        if step := self.history.travel(back):
            self.commit(step.value, views=step.views)

    def _follow_code(self, _value: Any) -> None:
        if not self._committing:
            self._settle(None, held=False)

    def _settle(self, cause: object, held: bool, notice: str = "") -> None:
        self.held, self.notice = held, notice
        for mount in list(self._mounts):
            try:
                mount.view = Moment.of(self._live, [mount.view]).followed(mount.view, held)
                mount.failure = None
            except Exception as failure:
                mount.failure = failure
        self.history.record(self._step(), cause)
        self._watchers = [watcher for watcher in self._watchers if watcher()]
        for method in [watcher() for watcher in self._watchers]:
            if method:
                method()

    def _step(self) -> Step:
        views = {mount: mount.view for mount in self._mounts if not mount.view.keeps_record}
        return Step(self._live.value, WeakKeyDictionary(views))
