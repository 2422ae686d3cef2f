"""The one anywidget. It carries any number of views, and sends all their scenes in one message.

Out: the trait `screen`, JSON text {acks: {client: n}, stages: [{epoch, undoable, scenes, …}]},
     and the messages {client, frames, …} and {client, download}.
In:  the message {client, actions, aim}. `actions` holds all that are not yet acknowledged, so a
     lost message loses no click. `aim` names the handle to draw ahead for, if any.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any

import anywidget
import ipywidgets
import traitlets

from fitwidgets.core.live import CHANGING, Live
from fitwidgets.views.host.ahead import LookAhead, deflated
from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.moment import Moment, checked_scene, require_accepted
from fitwidgets.views.host.stage import Stage
from fitwidgets.views.view import State, View

_MOST_CLIENTS = 16


@cache
def _static(name: str) -> str:
    return files("fitwidgets.views").joinpath("static", name).read_text("utf-8")


def live_of(source: Any) -> Live[Any] | None:
    """The Live that `source` is, or that it has if it is a widget."""
    found = getattr(source, "live", None) if isinstance(source, ipywidgets.Widget) else source
    return found if isinstance(found, Live) else None


def mounted(source: Any, *views: tuple[str, View]) -> list[Mount]:
    """Titled views of the Live that `source` is or has, or of a new one holding it.

    A Live that is passed in is left as it is. A mistake is raised here, in the caller's cell.
    """
    live = live_of(source)
    value = live.value if live else source
    for title, view in views:
        require_accepted(value, view.accepts, title)
    if live is None:
        state = Moment(value, value, {}, tuple(view for _, view in views)).state()
        live = Live(state.value, hidden=state.hidden - state.sealed)
    mounts = [Mount(live, view, title) for title, view in views]
    state = Moment.of(live, (mount.view for mount in mounts)).state()
    for mount in mounts:
        checked_scene(mount.view.draw(state))
    return mounts


class Host(anywidget.AnyWidget):
    """Shows mounted views. `.live` is that of the first.

    It reaches the browser only when it is displayed or boxed, so the parts of a Lab cost nothing.
    """

    _esm = _static("lab.js")
    _css = _static("lab.css")
    screen = traitlets.Unicode().tag(sync=True)
    guests: Any = traitlets.List().tag(sync=True, **ipywidgets.widget_serialization)

    def __init__(self, mounts: Iterable[Mount]) -> None:
        self.mounts: Sequence[Mount] = list(dict.fromkeys(mounts))
        self.live: Live[Any] = self.mounts[0].live
        self._stages: list[Stage] = []
        self._acks: dict[str, int] = {}
        self._acting = self._closed = False
        self._aim: tuple[Any, ...] | None = None
        self._ahead: LookAhead | None = None
        self._seconds_a_move = 0.0
        super().__init__(guests=[mount.guest and mount.guest.widget for mount in self.mounts])
        self.on_msg(type(self)._receive)

    def _mount(self, source: Any, view: View) -> None:
        """The constructor of a widget with one view."""
        Host.__init__(self, mounted(source, (type(self).__name__, view)))

    def open(self) -> None:
        """Waits for `model_id`, which whatever shows a widget asks for."""

    @property
    def model_id(self) -> str:
        if self.comm is None and not self._closed:
            super().open()
        return str(self.comm.comm_id)

    if hasattr(ipywidgets.Widget, "_ipython_display_"):

        def _ipython_display_(self, **options: Any) -> None:
            """ipywidgets 7, which Colab has, shows a widget without asking for `model_id`."""
            super().open()
            super()._ipython_display_(**options)

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> Any:
        if key is None and not self._stages and not self._closed:
            with CHANGING:
                runs = groupby(self.mounts, lambda mount: mount.live)
                self._stages = [Stage(list(mounts), self._redraw) for _, mounts in runs]
                self._redraw()
        return super().get_state(key, drop_defaults)

    def get_view_spec(self) -> dict[str, Any]:
        return {"model_id": self.model_id} | dict(super().get_view_spec())

    def _redraw(self) -> None:
        if self._stages and not self._acting:
            stages = ",".join(stage.as_text() for stage in self._stages)
            self.screen = f'{{"acks":{json.dumps(self._acks)},"stages":[{stages}]}}'

    def _receive(self, message: dict[str, Any], _buffers: Any = None) -> None:
        client = message["client"]
        with CHANGING:
            started = time.perf_counter()
            actions = [each for each in message["actions"] if each["n"] > self._acks.get(client, 0)]
            if actions:
                self._perform(client, actions)
                if "drag" in actions[-1]:
                    self._seconds_a_move = time.perf_counter() - started
            self._look_ahead(client, message.get("aim"))

    def _perform(self, client: str, actions: list[dict[str, Any]]) -> None:
        self._acks.pop(client, None)
        self._acks = dict([*self._acks.items(), (client, actions[-1]["n"])][-_MOST_CLIENTS:])
        self._acting = True
        try:
            for action in actions:
                identity = (client, action.get("drag", action["n"]))
                if download := self._stages[action["stage"]].perform(action, identity):
                    self.send({"client": client, "download": download._asdict()})
        finally:
            self._acting = False
            self._redraw()

    def _look_ahead(self, client: str, aim: dict[str, Any] | None) -> None:
        wanted = (client, aim["key"], self._stages[aim["stage"]].epoch) if aim else None
        if wanted != self._aim:
            if self._ahead:
                self._ahead.cancel()
            self._aim, self._ahead = wanted, self._frames_for(client, aim) if aim else None
        if aim and self._ahead:
            self._ahead.aim(aim["stop"], self._seconds_a_move, aim.get("lead", 0))

    def _frames_for(self, client: str, aim: dict[str, Any]) -> LookAhead:
        stage = self._stages[aim["stage"]]
        head = {"client": client, "key": aim["key"], "epoch": stage.epoch}

        def draw(stop: int) -> str | None:
            with CHANGING:
                return stage.frame(aim, stop) if stage.epoch == head["epoch"] else None

        def send(frames: dict[int, str]) -> None:
            self.send({**head, "frames": deflated(frames)})

        return LookAhead(draw, send, aim["steps"])

    def close(self) -> None:
        if getattr(self, "_closed", True):
            return
        self._closed, self._stages = True, []
        self._look_ahead("", None)
        for mount in self.mounts:
            mount.group.remove(mount)
            if mount.guest:
                mount.guest.close()
        if self.comm is not None:
            super().close()
            self.layout.close()

    def __del__(self) -> None:
        """A widget that was never shown is just dropped: its views may be on show in another."""

    def _state(self, company: Sequence[Mount]) -> State:
        live = self.mounts[-1].live
        return Moment.of(live, (each.view for each in company if each.live is live)).state()

    def _digest(self, company: Sequence[Mount]) -> str:
        """The last view's few numbers, less what it or any view in its `company` hides."""
        last, state = self.mounts[-1], self._state(company)
        if "all" in state.sealed and not last.view.keeps_record:
            numbers = "hidden"
        else:
            numbers = last.view.digest(state) if isinstance(state.value, last.view.accepts) else ""
        return numbers if last.title == type(self).__name__ else f"{last.title}({numbers})"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._digest(self.mounts)})"


class OwnView(Host):
    """The widget of a view that has no class of its own to show it."""

    def __init__(self, source: Any, view: View) -> None:
        super().__init__(mounted(source, (type(view).__name__, view)))

    def __repr__(self) -> str:
        return self._digest(self.mounts)
