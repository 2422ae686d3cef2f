"""One mechanism for every frozen thing: its arguments, less those that a base already has.

The base is whatever the reader's own code will make again, so a teacher's function or table is
never written. What JSON lacks becomes an object with one telling key, such as {"float": "inf"}.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from fitwidgets import presets
from fitwidgets.comparison import Comparison
from fitwidgets.core.frozen import Value
from fitwidgets.funnel.groups import Funnel
from fitwidgets.metrics import Spectrum
from fitwidgets.regression.fit import Regression
from fitwidgets.regression.logistic import LogisticRegression
from fitwidgets.regression.multiple import MultipleRegression
from fitwidgets.regression.simulation import Simulation
from fitwidgets.storing import sequences

KINDS: dict[str, type] = {
    "Comparison": Comparison,
    "Funnel": Funnel,
    "LogisticRegression": LogisticRegression,
    "MultipleRegression": MultipleRegression,
    "Regression": Regression,
    "Simulation": Simulation,
    "Spectrum": Spectrum,
}


def arguments_of(thing: Any) -> dict[str, Any]:
    """What defines a value, or the stored options of a view."""
    if isinstance(thing, Value):
        return thing._arguments()
    if not dataclasses.is_dataclass(thing):
        raise ValueError(f"A {type(thing).__name__} cannot be stored.")
    kept = (f for f in dataclasses.fields(thing) if f.init and f.metadata.get("stored", True))
    return {field.name: getattr(thing, field.name) for field in kept}


def stored(thing: Any, base: Any = None, most_items: float = math.inf) -> dict[str, Any]:
    """JSON for `thing`, as its changes from `base`. At most `most_items` of any column may be new.

    >>> stored(Simulation(np.sqrt, sigma=2), base=Simulation())
    {'truth': {'function': '√x'}, 'sigma': 2.0}
    """
    if thing is base:
        return {}
    same_kind = type(thing) is type(base)
    if not same_kind and type(thing) not in KINDS.values():
        raise ValueError(f"A {type(thing).__name__} cannot be stored.")
    owner = sequences.Owner(thing, base, most_items)
    changes = {
        name: _encoded(argument, getattr(base, name, None), owner)
        for name, argument in arguments_of(thing).items()
        if not (same_kind and alike(argument, getattr(base, name)))
    }
    return changes if same_kind else {"is a": type(thing).__name__, **changes}


def restored(data: Any, base: Any = None) -> Any:
    """What `stored` was given. Anything else raises a ValueError that says what is wrong."""
    try:
        if not isinstance(data, dict):
            raise ValueError("It is damaged.")
        if not data and base is not None:
            return base
        kind = KINDS[data["is a"]] if "is a" in data else type(base)
        kept = arguments_of(base) if kind is type(base) else {}
        changes = {
            name: _decoded(each, getattr(base, name, None), base)
            for name, each in data.items()
            if name != "is a"
        }
        if kind is type(base) and (unknown := changes.keys() - kept):
            raise ValueError(f"There is no setting called {min(unknown)!r}.")
        if kind is type(base) and dataclasses.is_dataclass(base):
            return dataclasses.replace(base, **changes)  # type: ignore[type-var]
        return kind(**{**kept, **changes})
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError) as failure:
        raise ValueError("It is damaged.") from failure


def alike(one: Any, other: Any) -> bool:
    """Equality in which order counts, arrays are compared whole, and functions by identity."""
    if one is other or callable(one) or callable(other):
        return one is other
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one.dtype.kind == other.dtype.kind and np.array_equal(one, other)
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return list(one) == list(other) and all(map(alike, one.values(), other.values()))
    return type(one) is type(other) and bool(one == other)


def _encoded(part: Any, given: Any, owner: sequences.Owner) -> Any:
    part = part.item() if isinstance(part, np.generic) else part
    if part is None or isinstance(part, str | int):
        return part
    if isinstance(part, float):
        return part if math.isfinite(part) else {"float": str(part)}
    if isinstance(part, tuple | list):
        return [_encoded(each, None, owner) for each in part]
    if isinstance(part, frozenset):
        return {"set": _encoded(sorted(part), None, owner)}
    if isinstance(part, np.ndarray):
        return sequences.stored_array(part, given, owner)
    if isinstance(part, Mapping):
        return _encoded_mapping(part, given, owner)
    if not callable(part):
        return {"value": stored(part, None, owner.most_items)}
    name = next((name for name, truth in presets.TRUTHS.items() if truth is part), None)
    if name is None and part is not given:
        raise ValueError("A function of your own cannot be stored.")
    return {"function": name}


def _encoded_mapping(part: Any, given: Any, owner: sequences.Owner) -> dict[str, Any]:
    known = given if isinstance(given, Mapping) else {}
    places = {key: place for place, key in enumerate(known)}
    items = list(part.items())
    found = [places[key] if key in known and alike(v, known[key]) else -1 for key, v in items]

    def written(start: int, stop: int) -> list[Any]:
        return [
            [_encoded(key, None, owner), _encoded(v, known.get(key), owner)]
            for key, v in items[start:stop]
        ]

    sources = np.where(np.array(found) < 0, sequences.NEW, sequences.GIVEN)
    pieces = sequences.pieces(sources, np.array(found), written, owner.most_items)
    return {"map": pieces} | sequences.seal(pieces, known)


def _decoded(data: Any, given: Any, base: Any) -> Any:
    if isinstance(data, list):
        parts = tuple(_decoded(each, None, base) for each in data)
        return type(given)(*parts) if hasattr(given, "_fields") else parts
    if not isinstance(data, dict):
        return data
    if "float" in data:
        return float(data["float"])
    if "set" in data:
        return frozenset(_decoded(data["set"], None, base))
    if "array" in data:
        return sequences.restored_array(data, given, base)
    if "map" in data:
        known = given if isinstance(given, Mapping) else {}
        sequences.require_seal(data, data["map"], known)
        items, mapping = list(known.items()), dict[Any, Any]()
        for piece in data["map"]:
            mapping.update(items[slice(*piece["given"])] if "given" in piece else ())
            for written, each in piece.get("new", ()):
                key = _decoded(written, None, base)
                mapping[key] = _decoded(each, known.get(key), base)
        return mapping
    if "value" in data:
        return restored(data["value"])
    if data["function"] is None and not callable(given):
        raise ValueError("It needs a true function that this lab no longer has.")
    return given if data["function"] is None else presets.TRUTHS[data["function"]]
