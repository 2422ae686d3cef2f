"""A column as runs of what the reader already has, with only the new items written out.

A piece is {"new": [items]}, or {source: [start, stop]}. The source is "given" (the base's column),
the name of White's noise, or "noise" or "outcomes", which are drawn again from the piece's "seed".
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitwidgets import presets
from fitwidgets.regression import sampling
from fitwidgets.regression.logistic import LogisticRegression
from fitwidgets.regression.simulation import Simulation

MOST_POINTS = 1_000_000
"""A stored column may be no longer than this or the base's, so a small file stays quick to read."""

NEW, GIVEN = 0, 1
NOISES = {"white narrow": presets.WHITE_NARROW.noise, "white wide": presets.WHITE_WIDE.noise}
_DRAWN = ("noise", "outcomes")
_SOURCES = ("new", "given", *NOISES, *_DRAWN)
_TYPES = re.compile(r"float64|int64|str|datetime64\[\w{1,2}\]")
_MOST_SEARCHED = 10_000

Pieces = list[dict[str, Any]]


class Owner(NamedTuple):
    """The value that is being stored, its base, and how many items of a column may be new."""

    value: Any
    base: Any
    most_items: float


def pieces(
    sources: NDArray[Any], places: NDArray[Any], written: Callable[[int, int], Any], most: float
) -> Pieces:
    """Runs of items with one source and consecutive places in it."""
    jumps = (np.diff(sources) != 0) | ((np.diff(places) != 1) & (sources[1:] != NEW))
    if max(np.count_nonzero(sources == NEW), np.count_nonzero(jumps) / 2) > most:
        raise ValueError(f"Data that was loaded, or has over {most} new rows, is not stored.")
    ends = [0, *(np.flatnonzero(jumps) + 1).tolist(), len(sources)] if len(sources) else []
    return [
        {"new": written(start, stop)}
        if sources[start] == NEW
        else {_SOURCES[sources[start]]: [int(places[start]), int(places[stop - 1]) + 1]}
        for start, stop in pairwise(ends)
    ]


def seal(made: Pieces, given: Any) -> dict[str, str]:
    """A checksum of `given` if the pieces use it, since on other data they would be wrong."""
    if not any("given" in piece for piece in made):
        return {}
    if isinstance(given, Mapping):
        counts = [each if isinstance(each, tuple) else () for each in given.values()]
        content = ascii([list(given), counts]).encode()
    elif given.dtype.kind == "f":
        # The last bits of a computed column differ between a browser and a laptop.
        content = (given.view(np.int64) >> 32).astype("<i4").tobytes()
    else:
        content = ascii(given.astype(str).tolist()).encode()
    return {"of": f"{zlib.crc32(content):08x}"}


def require_seal(data: Mapping[str, Any], made: Pieces, given: Any) -> None:
    if seal(made, given).get("of") != data.get("of"):
        raise ValueError("It was made from other data than the lab has now.")


def _drawn(source: str, base: Any, seed: Any, length: int) -> NDArray[Any]:
    """The column that `new_sample` draws: noise, or outcomes for the base's people."""
    if source == "outcomes":
        outcomes: NDArray[Any] = base.replace(seed=(seed - 1) % 2**32).new_sample().outcome
        return outcomes
    return sampling.normal_draws(sampling.checked_seed(seed), length)


def stored_array(array: NDArray[Any], given: Any, owner: Owner) -> dict[str, Any]:
    value, base, most = owner
    comparable = isinstance(given, np.ndarray) and given.dtype.kind == array.dtype.kind
    known: dict[str, Any] = {"given": given} if comparable else {}
    if isinstance(value, Simulation):
        known |= {**NOISES, "noise": _drawn("noise", base, value.seed, len(array))}
    elif isinstance(base, LogisticRegression) and base.truth and given is base.outcome:
        redrawn = _drawn("outcomes", base, value.seed, 0)
        known = {"outcomes": redrawn} if np.array_equal(redrawn, array) else known
    sources, places = np.full(len(array), NEW), np.arange(len(array))
    for name, column in known.items():
        shared = min(len(array), len(column))
        matches = (sources[:shared] == NEW) & (array[:shared] == column[:shared])
        sources[:shared][matches] = _SOURCES.index(name)
    if "given" in known and len(given) <= _MOST_SEARCHED:
        # Removing a row moves all the later ones.
        first = {item: place for place, item in reversed(list(enumerate(given.tolist())))}
        for index in np.flatnonzero(sources[:_MOST_SEARCHED] == NEW).tolist():
            if (item := array[index].item()) in first:
                sources[index], places[index] = GIVEN, first[item]

    def written(start: int, stop: int) -> Any:
        run = array[start:stop]
        return (run.astype(str) if run.dtype.kind == "M" else run).tolist()

    made = pieces(sources, places, written, most)
    made = [{**each, "seed": value.seed} if each.keys() & _DRAWN else each for each in made]
    kind = "str" if array.dtype.kind == "U" else array.dtype.name
    return {"array": made, "type": kind} | seal(made, given)


def restored_array(data: Mapping[str, Any], given: Any, base: Any) -> NDArray[Any]:
    if not _TYPES.fullmatch(data["type"]):
        raise ValueError("It is damaged.")
    kind = np.dtype(data["type"])
    require_seal(data, data["array"], given if isinstance(given, np.ndarray) else {})
    room, runs = max(MOST_POINTS, np.size(given)), [np.empty(0, kind)]
    for piece in data["array"]:
        source = next(name for name in (*_SOURCES, "") if not name or name in piece)
        if source == "new":
            runs.append(np.array(piece["new"], kind))
            continue
        start, stop = piece[source]
        room -= stop if source in _DRAWN else stop - start
        if not 0 <= start <= stop or room < 0:
            raise ValueError(f"It has over {MOST_POINTS:,} points.")
        if source in _DRAWN:
            runs.append(_drawn(source, base, piece["seed"], stop)[start:stop])
        else:
            runs.append({"given": given, **NOISES}[source][start:stop])
    return np.concatenate(runs)
