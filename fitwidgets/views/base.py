"""What every view shares: a Live in, a scene out, and gestures back."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import anywidget
import ipywidgets
import traitlets

from fitwidgets.core.live import Gesture, Live
from fitwidgets.views import assets

Scene = dict[str, Any]


def as_live(source: Any, accepts: tuple[type, ...], view: str) -> Live[Any]:
    """The Live that `source` is or has, or a new one holding it."""
    if isinstance(source, ipywidgets.Widget):
        source = getattr(source, "live", source)
    _require(source.value if isinstance(source, Live) else source, accepts, view)
    return source if isinstance(source, Live) else Live(source)


def _require(value: Any, accepts: tuple[type, ...], view: str) -> None:
    if not isinstance(value, accepts):
        kinds = " or ".join(kind.__name__ for kind in accepts)
        is_data = isinstance(value, Mapping) or hasattr(value, "shape")
        hint = " Make one from your data first, directly or with from_table." * is_data
        raise TypeError(f"{view} shows a {kinds}, not a {type(value).__name__}.{hint}")


def _as_text(scene: Scene, _view: Any) -> str:
    # ipywidgets would walk a nested dict in Python, and pass on a NaN as the word "nan".
    return json.dumps(scene, allow_nan=False, separators=(",", ":"))


class View(anywidget.AnyWidget):
    """Draws a Live value. A subclass writes `_draw`, and an `_on_<name>` for each action.

    `gesture` holds every action that the browser has not yet seen acknowledged, numbered in order.
    The front end may merge its updates while one is in flight, and still no action is lost.
    """

    accepts: ClassVar[tuple[type, ...]]
    _css = assets.read("style.css")

    scene = traitlets.Dict().tag(sync=True, to_json=_as_text)
    gesture = traitlets.Dict().tag(sync=True, echo_update=False)

    def __init__(self, source: Any) -> None:
        self.live = as_live(source, self.accepts, type(self).__name__)
        self._acknowledged = 0
        self._acting = False
        super().__init__(scene=self._finished(self._draw(self.live.value), ""))
        self.on_msg(lambda view, gesture, _buffers: view._perform(gesture))
        self._stop_observing = self.live.observe(self._follow)

    def _draw(self, value: Any) -> Scene:
        """Everything the browser needs to paint `value`, with a one-sentence "summary"."""
        raise NotImplementedError

    @property
    def _held(self) -> bool:
        """Whether a drag is under way in any view of this Live, so that axes should hold still."""
        return self.live.gesture is not None and self.live.gesture.held

    def _follow(self, _value: Any) -> None:
        if not self._acting:
            self._redraw()

    def _redraw(self, error: str = "") -> None:
        try:
            _require(self.live.value, self.accepts, type(self).__name__)
            self.scene = self._finished(self._draw(self.live.value), error)
        except Exception as failure:
            # The old picture would pass for the new value, so only the reason is shown.
            self.scene = self._finished({"blank": True, "summary": ""}, _explain(failure))

    def _finished(self, drawn: Scene, error: str) -> Scene:
        return {**drawn, "ack": self._acknowledged, "error": error}

    @traitlets.observe("gesture")
    def _gesture_changed(self, change: Any) -> None:
        self._perform(change["new"])

    def _perform(self, gesture: dict[str, Any]) -> None:
        actions = [each for each in gesture.get("actions", ()) if each["n"] > self._acknowledged]
        if not actions:
            return
        self._acting = True
        try:
            errors = [error for error in map(self._try, actions) if error]
            self._redraw(errors[-1] if errors else "")
        finally:
            self._acting, self.live.gesture = False, None

    def _try(self, action: dict[str, Any]) -> str:
        """Performs one action. Returns what went wrong: an observer cannot raise to a cell."""
        self._acknowledged = action["n"]
        identity = (id(self), action.get("drag", action["n"]))
        self.live.gesture = Gesture(identity, bool(action.get("held")))
        try:
            getattr(self, f"_on_{action['do']}")(**action.get("with", {}))
        except Exception as failure:
            return _explain(failure)
        return ""

    def _on_reset(self) -> None:
        self.live.reset()

    def _on_save_csv(self) -> None:
        value = getattr(self.live.value, "fit", self.live.value)
        self.send({"filename": f"{type(value).__name__.lower()}.csv", "text": value.to_csv()})

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            self._stop_observing()
            super().close()
            self.layout.close()

    def _headline(self) -> str:
        """The few numbers in the repr, which is all that a notebook without a browser shows."""
        return str(self.scene["summary"])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._headline()})"


def _explain(failure: Exception) -> str:
    if isinstance(failure, ValueError | TypeError):
        return str(failure)
    return f"{type(failure).__name__}: {failure}"


class Panel(ipywidgets.Box):
    """A box that owns its children: closing it closes them."""

    def __init__(self, children: Iterable[ipywidgets.Widget], kind: str) -> None:
        super().__init__(tuple(children), _dom_classes=("fw-panel", f"fw-{kind}"))

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            super().close()
            for owned in (*self.children, self.layout):
                owned.close()
