"""Finds, after a trial run, the variables whose values a reader's gestures can change."""

import dataclasses
import re
from collections.abc import Mapping
from datetime import date
from numbers import Number
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

from fitwidgets.core.frozen import Value


def changeable_names(namespace: Mapping[str, Any], code: str) -> list[str]:
    """In doubt a name counts as changeable: a needless label is better than a stale number."""
    names = {name for name, value in namespace.items() if not name.startswith("__")}
    found = {name for name in names if not _is_fixed(namespace[name])}
    for listed in re.findall(r"\bglobal ([\w, ]+)", code):
        found.update(re.findall(r"\w+", listed))
    # A callback can change a list or an array in place.
    changed = (
        r"\b(\w+)(?:\.(?:append|add|extend|update|pop|clear|insert)\b|\[[^\]]*\] *[-+*/]?=(?!=))"
    )
    found |= {name for name in re.findall(changed, code) if name in names}
    functions = {
        name: _names_in(value.__code__)
        for name, value in namespace.items()
        if isinstance(value, FunctionType) and value.__globals__ is namespace
    }
    while users := {name for name, used in functions.items() if used & found} - found:
        found |= users
    return sorted(found)


def _names_in(code: CodeType) -> set[str]:
    inner = [_names_in(part) for part in code.co_consts if isinstance(part, CodeType)]
    return set(code.co_names).union(*inner)


def _is_fixed(value: object, depth: int = 3) -> bool:
    if isinstance(value, list | tuple | set | frozenset | dict):
        items = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_fixed(item, depth - 1) for item in items)
    kind = type(value)
    if dataclasses.is_dataclass(kind):
        return bool(
            vars(kind).get("__dataclass_params__") and vars(kind)["__dataclass_params__"].frozen
        )
    plain = (Number, str, bytes, range, date, PurePath, type, ModuleType, FunctionType, Value)
    is_data = kind.__module__.startswith(("numpy", "fitwidgets.tables", "fitwidgets.funnel"))
    return value is None or isinstance(value, plain) or is_data
