"""Descriptions of native inputs, which kit/fields.js draws. Each names the action it sends."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

Field = dict[str, Any]


def button(action: str, label: str, *, enabled: bool = True, **arguments: Any) -> Field:
    return _field("button", action, label, arguments, enabled=enabled)


def check(action: str, label: str, value: bool, **arguments: Any) -> Field:
    return _field("check", action, label, arguments, value=value)


def select(
    action: str, label: str, options: Iterable[str], value: str | None, **arguments: Any
) -> Field:
    """A list to choose from. With `value` None, nothing in it is chosen."""
    return _field("select", action, label, arguments, options=list(options), value=value)


def number(action: str, label: str, value: float, **arguments: Any) -> Field:
    return _field("number", action, label, arguments, value=typeable(value))


def slider(
    action: str, label: str, value: float, stop: int, stops: int, scale: str = "", **arguments: Any
) -> Field:
    """A slider over numbered stops, and a box for any value. It sends `stop` or `value`."""
    return _field(
        "slider",
        action,
        label,
        arguments,
        value=typeable(value),
        stop=stop,
        stops=stops,
        scale=scale,
    )


def _field(kind: str, action: str, label: str, arguments: dict[str, Any], **rest: Any) -> Field:
    return {"kind": kind, "do": action, "with": arguments, "label": label, **rest}


def typeable(value: float) -> str:
    return f"{value + 0.0:.15g}"


def typed(label: str, value: Any) -> float:
    """The number in a box. A browser sends an empty string for anything that is not one."""
    try:
        parsed = float(value)
    except ValueError:
        parsed = math.nan
    if not math.isfinite(parsed):
        raise ValueError(f"{label} needs a number.")
    return int(parsed) if parsed.is_integer() and abs(parsed) < 2**53 else parsed


def typed_percent(label: str, value: Any) -> float:
    percent = typed(label, value)
    if not 0 <= percent <= 100:
        raise ValueError(f"{label} must be from 0% to 100%, not {percent:g}%.")
    return percent / 100


def readout(name: str, value: str, role: str = "") -> dict[str, str]:
    """A named number. `role` colours the name: constant, model, other, mine or true."""
    return {"name": name, "text": value, "role": role}
