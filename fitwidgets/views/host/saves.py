"""The entries of the Save menu that every lab has."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import Any

from fitwidgets.core import page_storage
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.views.host.group import Mount, ViewGroup
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Scene
from fitwidgets.views.view import Download, State, View

COPY, OPEN = "copy as python", "open saved csv"


def with_menu(scenes: list[Scene], views: Sequence[View], state: State) -> list[Scene]:
    """`scenes`, with the entries after those of the last view that has a picture."""
    drawn = [n for n, scene in enumerate(scenes) if scene.keys() & {"pictures", "bar"}]
    drawn = [n for n in drawn if not views[n].keeps_record]
    if not drawn:
        return scenes
    entries = [fields.button(COPY, "Copy as Python")]
    saves_csv = any("saves" in scene for scene in scenes)
    # A challenge is about the teacher's data.
    if saves_csv and state.free is None:
        entries.append(fields.file(OPEN, "Open a saved CSV"))
    last = drawn[-1]
    amended: Scene = {**scenes[last], "saves": [*scenes[last].get("saves", ()), *entries]}
    return [*scenes[:last], amended, *scenes[last + 1 :]]


def as_python(mounts: Sequence[Mount], state: State) -> Download:
    from fitwidgets.views.host.python_source import program

    return Download("", program(mounts, state))


def open_csv(group: ViewGroup, state: State, name: str, content: str) -> None:
    from fitwidgets import tables

    if state.locked:
        raise ValueError(state.locked)
    data, old = base64.b64decode(content), state.value
    # A page carries no detector of encodings, and a saved file is UTF-8.
    options: dict[str, Any] = {"encoding": "utf-8"} if page_storage.current else {}
    value: Any
    if isinstance(old, Funnel):
        value = Funnel(tables.read_saved_groups(data, **options), my_rate=old.my_rate)
    elif isinstance(old, Regression | Simulation):
        table = tables.read_table(data, **options)
        columns = list(table)
        if columns[2:] in (["group"], ["group (label)"]):
            value = Regression.from_table(table, columns[0], columns[1], old.degree, by=columns[2])
        else:
            x, y, names = tables.read_saved_points(data, **options)
            value = Regression(x, y, old.degree, names=names)
    else:
        from fitwidgets.regression import tabular

        value = tabular.reopened(old, tables.read_table(data, **options))
    # Undo may go back to an earlier file of this name, whose rows must not be stored either.
    if name in group.opened:
        group.opened[f"version {len(group.opened)} of {name}"] = group.opened[name]
    group.opened[str(name)] = value
    group.commit(value, notice=f"Opened {name}.")
