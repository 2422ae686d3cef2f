"""Builds a chart from numbers in the data's own units."""

from __future__ import annotations

import base64
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fitwidgets.views.kit.axes import Axis, LogAxis
from fitwidgets.views.kit.thinning import thin
from fitwidgets.views.scene import Action, Handle, Label, Picture, Role, Scale

_GAP = -32768


def packed(across: Any, up: Any) -> str:
    """Positions as pairs of 16-bit ten-thousandths, in base 64. A NaN lifts the pen."""
    pairs = np.empty((len(across), 2))
    pairs[:, 0], pairs[:, 1] = across, up
    pairs = np.rint(pairs.clip(-3, 3) * 1e4)
    pairs[np.isnan(pairs)] = _GAP
    return base64.b64encode(pairs.astype("<i2").tobytes()).decode()


def _inside(position: float) -> float:
    return 0.0 if math.isnan(position) else round(min(max(float(position), 0.0), 1.0), 4)


class Chart:
    """Collects marks, in the order they are painted. Put `.picture` in a scene's `pictures`.

    Parameters
    ----------
    across, up : the two axes.
    x, y : each axis's title, or its title and ticks.
    """

    def __init__(
        self, across: Axis | LogAxis, up: Axis | LogAxis, x: str | Scale = "", y: str | Scale = ""
    ) -> None:
        self.across, self.up = across, up
        self.picture: Picture = {
            "kind": "chart",
            "x": across.scale(x, 7) if isinstance(x, str) else x,
            "y": up.scale(y, 6) if isinstance(y, str) else y,
            "shapes": [],
            "pins": [],
            "labels": [],
            "ends": [],
            "feet": [],
            "handles": [],
        }

    def _positions(self, x: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        return self.across.position(np.asarray(x, float)), self.up.position(np.asarray(y, float))

    def shape(self, style: Any, x: ArrayLike, y: ArrayLike, role: Role = "", **look: Any) -> None:
        """Any `Shape`. "sticks", "squares" and "hatch" take their points two by two."""
        shape: Any = {"style": style, "points": packed(*self._positions(x, y)), "role": role}
        self.picture["shapes"].append(shape | look)

    def dots(self, x: ArrayLike, y: ArrayLike, role: Role = "data", **look: Any) -> Any:
        """Points, thinned if there are thousands. Returns the indices of those drawn."""
        across, up = self._positions(x, y)
        drawn, n = thin(across, up), len(across)
        shape: Any = {
            "style": "dots",
            "points": packed(across[drawn], up[drawn]),
            "role": role,
            "size": 12 if n <= 60 else 7 if n <= 300 else 5,
        }
        self.picture["shapes"].append(shape | look)
        return drawn

    def curve(
        self, x: ArrayLike, y: ArrayLike, role: Role = "model", name: str = "", **look: Any
    ) -> None:
        """A line through the points, with its name beside its right-hand end."""
        self.shape(look.pop("style", "stroke"), x, y, role, **look)
        if name:
            end = self._label(name, np.asarray(x)[-1], np.asarray(y)[-1], role)
            self.picture["ends"].append({**end, "variant": look.get("variant", 0)})

    def box(
        self, left: float, bottom: float, right: float, top: float, role: Role = "model"
    ) -> None:
        self.shape("tint", [left, left, right, right], [bottom, top, top, bottom], role)

    def pin(self, x: float, y: float, role: Role = "model", **look: Any) -> None:
        """The role's own marker. It is left out if it is off the chart."""
        across, up = map(float, self._positions(x, y))
        if -1e-6 <= across <= 1 + 1e-6 and -1e-6 <= up <= 1 + 1e-6:
            pin: Any = {"x": _inside(across), "y": _inside(up), "role": role}
            self.picture["pins"].append(pin | look)

    def label(self, words: str, x: float, y: float, role: Role = "") -> None:
        """Words just above a place."""
        self.picture["labels"].append(self._label(words, x, y, role))

    def _label(self, words: str, x: float, y: float, role: Role) -> Label:
        across, up = self._positions(x, y)
        return {"text": words, "x": _inside(across), "y": _inside(up), "role": role}

    def handle(
        self,
        action: Action,
        label: str,
        x: float,
        y: float,
        moves: Literal["x", "y", "xy"],
        text: str = "",
        **look: Any,
    ) -> None:
        """Something to drag. `text` is its value in words, and `look` any other part of `Handle`.

        Along one axis it sends a `stop` from 0 to 100, for `Axis.at_stop`, and is drawn ahead.
        Along both it sends positions `x` and `y`, for `Axis.value`.
        """
        across, up = map(_inside, self._positions(x, y))
        more: Any = look
        handle: Handle = {
            "action": action,
            "label": label,
            "text": text or f"{y if moves == 'y' else x:.4g}",
            "x": across,
            "y": up,
            "moves": moves,
            "role": "mine",
        }
        handle |= more
        if moves != "xy":
            steps, (first, last) = (
                handle.setdefault("steps", 100),
                handle.setdefault("span", (0, 1)),
            )
            along = ((up if moves == "y" else across) - first) / (last - first)
            handle["stop"] = min(max(round(along * steps), 0), steps)
        self.picture["handles"].append(handle)
