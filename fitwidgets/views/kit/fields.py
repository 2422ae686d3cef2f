"""Inputs. Each names the action that it sends; keyword arguments go along to that action."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from fitwidgets.views.scene import Action, Field


def action(do: str, /, **arguments: Any) -> Action:
    return {"do": do, "arguments": arguments}


def button(do: str, label: str, /, **arguments: Any) -> Field:
    return {"kind": "button", "label": label, "action": action(do, **arguments)}


def check(do: str, label: str, ticked: bool, /, **arguments: Any) -> Field:
    """A tick box. It sends `value`."""
    return {"kind": "check", "label": label, "action": action(do, **arguments), "value": ticked}


def select(
    do: str, label: str, options: Iterable[str], chosen: str | None, /, **arguments: Any
) -> Field:
    """A list of ids, or a mapping of ids to their names. It sends an id as `value`."""
    named = options if isinstance(options, Mapping) else {each: each for each in options}
    return {
        "kind": "select",
        "label": label,
        "action": action(do, **arguments),
        "options": list(named.items()),
        "value": chosen,
    }


def box(do: str, label: str, content: float | str, /, **arguments: Any) -> Field:
    """A box for a number or for words. It sends its text as `value`: see `typed`."""
    return {
        "kind": "box",
        "label": label,
        "action": action(do, **arguments),
        "value": content if isinstance(content, str) else typeable(content),
        "words": isinstance(content, str),
    }


def slider(do: str, label: str, number: float, stop: int, steps: int, /, **arguments: Any) -> Field:
    """A slider that sends a `stop` from 0 to `steps`, with a box that sends its text as `value`."""
    return {**box(do, label, number, **arguments), "kind": "slider", "stop": stop, "steps": steps}


def area(do: str, label: str, press: str, /, **arguments: Any) -> Field:
    """Several lines of text, sent as `value` by a button that reads `press`."""
    return {"kind": "area", "label": label, "action": action(do, **arguments), "remark": press}


def file(do: str, label: str, /, **arguments: Any) -> Field:
    """Takes a chosen or dropped file. It sends `name`, and `content` in base 64."""
    return {"kind": "file", "label": label, "action": action(do, **arguments)}


def note(words: str, *, pressing: bool = False) -> Field:
    """Words among the fields. A `pressing` note stands out, and is read out at once."""
    return {"kind": "note", "label": words, "pressing": pressing}


def grid(label: str, headings: list[str], rows: list[list[Field]]) -> Field:
    """A table of fields. Given an "action", it sends cells pasted into it as `value` and `row`."""
    return {"kind": "grid", "label": label, "headings": headings, "rows": rows}


def typeable(number: float) -> str:
    return f"{number + 0.0:.15g}"


def typed(label: str, value: str, *, count: bool = False) -> float:
    """The number in a box, with a point or a comma as its decimal mark."""
    from fitwidgets import tables

    written = str(value).strip().removesuffix("%" if label.endswith("%") else "")
    try:
        number = float((tables.parse_count if count else tables.parse_number)(written))
    except tables.AmbiguousError as asked:
        raise ValueError(f"{asked.question} Type it with a point, or with no mark.") from None
    except ValueError:
        raise ValueError(f"{label} needs a {'whole ' if count else ''}number.") from None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def typed_percent(label: str, value: str) -> float:
    percent = typed(label, str(value).strip().removesuffix("%"))
    if not 0 <= percent <= 100:
        raise ValueError(f"{label} must be from 0% to 100%, not {percent:g}%.")
    return percent / 100
