"""A lab as it is now, written as a program that makes it again."""

from __future__ import annotations

import dataclasses
import inspect
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import fitwidgets as fw
from fitwidgets import presets
from fitwidgets.core.live import PARTS
from fitwidgets.storing.things import alike, arguments_of
from fitwidgets.views.host.group import Mount
from fitwidgets.views.view import State, View

MOST_ROWS = 5_000


class _Writer:
    """Writes expressions, and collects the lines that must come before them."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.remarks: list[str] = []

    def named(self, thing: Any) -> str:
        """A class or function, by the most public name that it has."""
        name, module = thing.__name__, getattr(thing, "__module__", "numpy")
        for prefix, home in (("np", np), ("fw.presets", presets)):
            if getattr(home, name, None) is thing and not isinstance(thing, type):
                return f"{prefix}.{name}"
        if name in fw.__all__ and getattr(fw, name) is thing:
            return f"fw.{name}"
        if str(module).startswith("fitwidgets."):
            self.imports.add(f"from {module} import {name}")
        else:
            name = name if name.isidentifier() else "truth"
            self.remarks.append(f"# Run your own definition of {name} first.")
        return str(name)

    def call(self, function: Any, arguments: Mapping[str, Any], *first: str) -> str:
        """Arguments that are as by default are left out."""
        usual = inspect.signature(function).parameters
        written = [
            f"{name}={self.expression(each)}"
            for name, each in arguments.items()
            if not (name in usual and name != "truth" and alike(each, usual[name].default))
            and not (name == "truth" and each is None)
        ]
        return f"{self.named(function)}({', '.join([*first, *written])})"

    def expression(self, part: Any) -> str:
        part = part.item() if isinstance(part, np.generic) else part
        if isinstance(part, np.ndarray | Mapping) and len(part) > MOST_ROWS:
            raise ValueError(f"Up to {MOST_ROWS:,} rows can be copied as Python. Save a CSV.")
        if isinstance(part, np.ndarray):
            return self._array(part)
        if isinstance(part, Mapping):
            items = (f"{key!r}: {self.expression(each)}" for key, each in part.items())
            return f"{{{', '.join(items)}}}"
        if isinstance(part, tuple | list):
            return f"({', '.join(map(self.expression, part))}{',' if len(part) == 1 else ''})"
        if isinstance(part, float) and not math.isfinite(part):
            return f"float('{part}')"
        if part is None or isinstance(part, str | int | float | frozenset):
            return repr(part)
        if callable(part):
            return self.named(part if hasattr(part, "__name__") else lambda: None)
        return self.call(type(part), arguments_of(part))

    def _array(self, array: Any) -> str:
        for name in ("WHITE_NARROW", "WHITE_WIDE"):
            if alike(array, getattr(presets, name).noise[: len(array)]):
                whole = f"fw.presets.{name}.noise"
                return (
                    whole if len(array) == len(presets.WHITE_WIDE.y) else f"{whole}[:{len(array)}]"
                )
        if array.dtype.kind == "M":
            return f"np.array({array.astype(str).tolist()!r}, {array.dtype.name!r})"
        return repr(array.tolist())

    def view(self, mount: Mount) -> str:
        """By its widget's name if that shows this view alone, and else by the view's own class."""
        view = mount.view
        options = {f.name: getattr(view, f.name) for f in dataclasses.fields(view)}
        # What is hidden now goes on the Live, whatever was hidden at first.
        options = {name: each for name, each in options.items() if not name.startswith("hide")}
        widget = getattr(fw, mount.title) if mount.title in fw.__all__ else None
        if not mount.guest and getattr(widget, "__module__", None) != type(view).__module__:
            kept = {name: each for name, each in arguments_of(view).items() if name in options}
            return f"{self.call(type(view), kept)}.show(live)"
        taken = inspect.signature(widget).parameters  # type: ignore[arg-type]
        listed = [name for name, each in taken.items() if each.kind is each.VAR_POSITIONAL]
        spread = [repr(each) for name in listed for each in options.pop(name, None) or ()]
        return self.call(widget, {k: v for k, v in options.items() if k in taken}, "live", *spread)


def _stands_alone(view: View) -> bool:
    """Tasks are the teacher's, a list of columns needs its table, and no control is no view."""
    chooses = type(view).rebuilt is not View.rebuilt
    return not (view.keeps_record or chooses or getattr(view, "names", None) == ())


def program(mounts: Sequence[Mount], state: State) -> str:
    writer = _Writer()
    made = writer.expression(state.value)
    hidden = [part for part in PARTS if part in state.hidden]
    views = [writer.view(mount) for mount in mounts if _stands_alone(mount.view)]
    body = [
        f"value = {made}",
        f"live = fw.Live(value{f', hidden={hidden!r}' if hidden else ''})",
        f"lab = fw.Lab({', '.join(views or ['fw.SpectrumBar(live)'])})",
        "lab",
    ]
    numpy = ["import numpy as np"] if "np." in made else []
    head = [*numpy, "import fitwidgets as fw", *sorted(writer.imports)]
    return "\n".join([*head, "", *dict.fromkeys(writer.remarks), *body, ""])
