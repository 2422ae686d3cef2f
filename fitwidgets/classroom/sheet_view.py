"""The worksheet on screen: progress, the name, Hand in, Open and Start again."""

from __future__ import annotations

import base64
import re
from dataclasses import dataclass
from typing import Any, Self

from fitwidgets.classroom.work import document, stores
from fitwidgets.classroom.work.document import Document
from fitwidgets.classroom.work.keeper import Keeper, salvage_report
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Field, Scene
from fitwidgets.views.view import Change, Download, State, View, given


def open_hand_in(keeper: Keeper, name: str, data: bytes) -> str:
    try:
        opened = document.read(data)
    except ValueError as failure:
        raise ValueError(f"{name} {failure}.") from None
    if opened.sheet != keeper.name:
        raise ValueError(f"{name} is work on {opened.sheet!r}, and this is {keeper.name!r}.")
    if opened.damaged and not opened.work:
        raise ValueError(f"{name} is damaged. {salvage_report(opened)}")
    work = {**keeper.records, **opened.work} if opened.damaged else opened.work
    keeper.replace_all(opened._replace(work=work))
    if opened.damaged:
        keeper.tell("read", f"{name} is damaged. {salvage_report(opened)}")
    return f"Opened {name}."


@dataclass(frozen=True)
class SheetView(View):
    """Its actions reach the keeper directly. With no handle, none is ever called ahead."""

    keeps_record = True

    confirming: bool = False
    keeper: Keeper = given()

    def draw(self, state: State) -> Scene:
        standing, store = state.value, self.keeper.store
        done = [finished for _, finished in standing.tasks]
        left = ", ".join(dict.fromkeys(key for key, finished in standing.tasks if not finished))
        where = store.where
        if standing.unkept:
            where = "Press Hand in for a copy before you leave, and Open to carry on from it."
        scene: Scene = {
            "task": {
                "kind": "Worksheet",
                "text": self.keeper.name,
                "status": f"{''.join('●' if each else '○' for each in done)} {self.digest(state)}."
                if done
                else "",
                "progress": f"To do: {left}." if left else "",
                "done": bool(done) and all(done),
                "fields": [fields.note(where), *self._inputs(standing.student)],
                "explanation": "\n".join(standing.notes),
            }
        }
        if standing.unkept:
            scene["problem"] = f"Your work is not being saved: {standing.unkept}."
        if isinstance(store, stores.BrowserStore) and store.kept_aside():
            scene["saves"] = [fields.button("take_earlier", "The earlier work")]
        return scene

    def _inputs(self, student: str) -> list[Field]:
        if self.confirming:
            return [
                fields.button("confirm", "Keep my work", asking=False),
                fields.button("start_again", "Clear every answer"),
            ]
        return [
            fields.box("name", "Your name or ID", student),
            fields.button("hand_in", "Hand in"),
            fields.file("open", "Open"),
            fields.button("confirm", "Start again", asking=True),
        ]

    def on_name(self, _state: State, value: str) -> Change:
        self.keeper.rename(document.tidy(value))
        return Change()

    def on_hand_in(self, _state: State) -> Change:
        keeper = self.keeper
        if not keeper.student:
            raise ValueError(
                "Type your name or ID first, so that your teacher knows whose work it is."
            )
        keeper.sync()
        student = re.sub(r"\W+", "-", keeper.student).strip("-")[:40]
        name = f"{keeper.name}-{student}.json"
        notice = f"Your browser is downloading {name}. Give that file to your teacher."
        return Change(download=Download(name, keeper.document.as_text()), notice=notice)

    def on_open(self, _state: State, name: str, content: str) -> Change:
        return Change(notice=open_hand_in(self.keeper, name, base64.b64decode(content)))

    def on_confirm(self, _state: State, asking: bool) -> Self:
        return self.replace(confirming=asking)

    def on_start_again(self, _state: State) -> Self:
        self.keeper.replace_all(Document(self.keeper.name, self.keeper.student, {}))
        return self.replace(confirming=False)

    def on_take_earlier(self, _state: State) -> Change:
        store: Any = self.keeper.store
        return Change(download=Download(f"{self.keeper.name}.old.json", store.kept_aside()))

    def digest(self, state: State) -> str:
        tasks = state.value.tasks
        return f"{sum(done for _, done in tasks)} of {len(tasks)} done"
