"""Views of one Live that share a frame on screen, and what gestures do to them."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fitwidgets.views.host import saves
from fitwidgets.views.host.group import Mount
from fitwidgets.views.host.moment import Moment, checked_scene, explain, require_accepted
from fitwidgets.views.scene import Scene
from fitwidgets.views.view import Download, State, View


class Drag(NamedTuple):
    """Every move of a drag starts again from the moment of the grab.

    So what a stop shows does not depend on the path taken to it, and can be drawn ahead.
    """

    identity: object
    start: Moment


def _as_text(content: Any) -> str:
    # A NaN would reach the browser as a word, and blank a saved page.
    return json.dumps(content, allow_nan=False, separators=(",", ":"))


class Stage:
    def __init__(self, mounts: Sequence[Mount], redraw: Callable[[], None]) -> None:
        self.mounts = mounts
        self.live, self._group = mounts[0].live, mounts[0].group
        self.epoch = 0
        """Goes up with every change but a move of the drag in hand, and voids all frames."""
        self._redraw = redraw
        self._drag: Drag | None = None
        self._moving_to: Moment | None = None
        self._message = {"error": "", "notice": ""}
        self._drawn: str | None = None
        self._fixed = False
        """There is nothing for Undo or Reset to act on."""
        self._group.watch(self._changed)
        for mount in mounts:
            if mount.guest:
                mount.guest.join(self)

    def state(self) -> State:
        return self._now().state()

    def _now(self) -> Moment:
        return Moment.of(self.live, (mount.view for mount in self.mounts))

    def _changed(self) -> None:
        # An observer may have put another value in place of the move's own.
        if self._moving_to is None or self._moving_to[:3] != self._now()[:3]:
            self.epoch, self._drag = self.epoch + 1, None
        self._message, self._drawn = {"error": "", "notice": ""}, None
        self._redraw()

    def perform(self, action: dict[str, Any], identity: object) -> Download | None:
        """Does what the browser reports. A failure is shown, since no cell is there to raise in."""
        try:
            if action["do"] == saves.COPY:
                return saves.as_python(self.mounts, self._now().state())
            if action["do"] == saves.OPEN:
                saves.open_csv(self._group, self._now().state(), **action["arguments"])
            elif "view" in action:
                return self._act(action, identity)
            elif action["do"] == "reset":
                self._reset()
            elif action["do"] == "release":
                message = self._message
                self._group.commit(cause=identity)
                self._message = message
            else:
                self._group.travel(back=action["do"] == "undo")
        except Exception as failure:
            self._message = {"error": explain(failure), "notice": ""}
        return None

    def report(
        self, mount: Mount, do: str, arguments: dict[str, Any], identity: object, held: bool
    ) -> None:
        """Does what a guest reports: one move of a drag, or if it is not `held`, the last."""
        action = {"view": self.mounts.index(mount), "do": do, "arguments": arguments}
        self.perform({**action, "drag": identity} if held else action, identity)
        if not held:
            message = self._message
            if self._group.held:
                self._group.commit(cause=identity)
            self._message = message
            self._redraw()

    def _act(self, action: dict[str, Any], identity: object) -> Download | None:
        held = "drag" in action
        if self._drag and self._drag.identity != identity:
            self._group.commit(cause=self._drag.identity)
        start = self._drag.start if self._drag else self._now()
        after, change = start.perform(action["view"], action["do"], action["arguments"])
        views = {
            mount: view
            for index, (mount, view) in enumerate(zip(self.mounts, after.views, strict=True))
            if not view.keeps_record or (index == action["view"] and change.view)
        }
        if held:
            self._drag, self._moving_to = Drag(identity, start), after
        # A worksheet's action changes its own value by way of its keeper.
        value = after.value if held or change.value is not None else None
        try:
            self._group.commit(value, after.shown, views, cause=identity, held=held)
        finally:
            self._moving_to = None
        self._message = {"error": "", "notice": change.notice}
        return change.download

    def _reset(self) -> None:
        now = self._now()
        firsts = (each.view if each.view.keeps_record else each.first for each in self.mounts)
        start = Moment(now.initial, now.initial, self.live.initially_shown, tuple(firsts))
        for index, view in enumerate(now.views):
            if isinstance(now.value, view.accepts) and (change := view.restarted(now.state())):
                start = start.changed(index, change)
        views = dict(zip(self.mounts, start.views, strict=True))
        self._group.commit(start.value, start.shown, views)

    def frame(self, action: dict[str, Any], stop: int) -> str | None:
        """What a drag of a handle to `stop` would show; None if it would be refused."""
        start = self._drag.start if self._drag else self._now()
        try:
            arguments = {**action["arguments"], "stop": stop}
            after, change = start.perform(action["view"], action["do"], arguments)
            state = after.state()
            moves = [n == action["view"] or not v.keeps_record for n, v in enumerate(after.views)]
            drawn = [
                self._scene(mount, after.followed(view, held=True), state) if moving else Scene()
                for mount, view, moving in zip(self.mounts, after.views, moves, strict=True)
            ]
            finished = zip(_finished(drawn, after.views, state), moves, strict=True)
            scenes = [scene if moving else None for scene, moving in finished]
            return _as_text({"scenes": scenes, "notice": change.notice})
        except Exception:
            # If the hand does get there, the real gesture fails too and shows why.
            return None

    def _scene(self, mount: Mount, view: View, state: State) -> Scene:
        require_accepted(state.value, view.accepts, mount.title)
        if "all" in state.sealed and not view.keeps_record:
            return Scene()
        return checked_scene(view.draw(state))

    def _scenes(self) -> str:
        now, scenes = self._now(), []
        state = now.state()
        for mount in self.mounts:
            try:
                if mount.failure:
                    raise mount.failure
                scenes.append(self._scene(mount, mount.view, state))
            except Exception as failure:
                # The old picture would pass for the new value, so only the reason is shown.
                scenes.append(Scene(problem=explain(failure)))
        self._fixed = bool(state.locked) or all(view.keeps_record for view in now.views)
        return f"[{','.join(map(_scene_text, _finished(scenes, now.views, state)))}]"

    def as_text(self) -> str:
        """The stage as JSON. It is drawn again only after a change."""
        self._drawn = self._drawn or self._scenes()
        head = {"epoch": self.epoch, "undoable": bool(self._group.history.earlier), **self._message}
        head |= {"notice": head["notice"] or self._group.notice, "fixed": self._fixed}
        return f'{_as_text(head)[:-1]},"scenes":{self._drawn}}}'


def _scene_text(scene: Scene) -> str:
    try:
        return _as_text(scene)
    except (TypeError, ValueError) as failure:
        return _as_text(Scene(problem=explain(failure)))


def _finished(scenes: list[Scene], views: Sequence[View], state: State) -> list[Scene]:
    """The views' scenes with what they add to each other's, and what every lab has."""
    for index, view in enumerate(views):
        scenes = view.amended(scenes, index, state)
    if not state.locked:
        return saves.with_menu(scenes, views, state)
    scenes = [
        scene if view.keeps_record else {**scene, "fields": [], "more": [], "saves": []}
        for scene, view in zip(scenes, views, strict=True)
    ]
    if any(view.keeps_record and view.terms(state.value).lock for view in views):
        return scenes
    return [{**scenes[0], "task": {"kind": "Waiting", "text": state.locked}}, *scenes[1:]]
