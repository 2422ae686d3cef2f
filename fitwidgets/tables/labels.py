"""Writes values as text, the same way whichever engine they came from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks

BLANK = "(blank)"
JOINER = " / "
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+|,(?!\d{3}\b)\d+)?(?:e[-+]\d+)?(?= to |$)", re.ASCII)


def label(value: Any) -> str | None:
    """One value as text, or None if it is missing. 1.0 is "1", since gaps turn ints to floats."""
    if isinstance(value, str):
        return str(value) or None
    if isinstance(value, float | np.floating | Decimal):
        return _number(float(value) if isinstance(value, Decimal) and value % 1 else value)
    if checks.is_missing(value):
        return None
    if isinstance(value, date | np.datetime64):
        return labels(np.array([checks.in_utc(value)], dtype="datetime64[us]"))[0]
    return str(value)


def labels(values: NDArray[Any]) -> list[str | None]:
    """`label` for a whole array. An array of objects holds labels already."""
    if values.dtype.kind == "O":
        return list(values)
    if values.dtype.kind == "M":
        texts = np.datetime_as_string(values, unit="auto").tolist()
        return [None if text == "NaT" else text.replace("T", " ") for text in texts]
    if values.dtype.kind in "iub":
        return list(map(str, values.tolist()))
    # Python's floats are quicker, but would give a float32 digits that it never had.
    return list(map(_number, values.tolist() if values.itemsize == 8 else values))


def _number(value: Any) -> str | None:
    return str(value).removesuffix(".0") if value == value else None


def name_blank(texts: list[str | None]) -> list[str]:
    """Gives the missing label a name that no other label has."""
    blank = BLANK
    while blank in texts:
        blank = f"({blank})"
    return [blank if text is None else text for text in texts]


def join(parts: Iterable[str]) -> str:
    """One name for a combination of labels. Quotes keep different combinations apart."""
    return JOINER.join(
        repr(part) if " / " in f" {part} " or part.startswith(("'", '"')) else part
        for part in parts
    )


def ranks(texts: list[str | None]) -> checks.Ints:
    """Each label's place in order: numbers by size, then text by alphabet, then the blank."""

    def key(text: str | None) -> tuple[int, Any, str]:
        if text is None:
            return 2, 0, ""
        number = _PLAIN_NUMBER.match(text)
        return (
            (0, float(number[0].replace(",", ".")), text) if number else (1, text.casefold(), text)
        )

    keys = list(map(key, texts))
    places = np.empty(len(keys), np.int64)
    places[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
    return places


def left_out(number: int, where: str, what: str = "row") -> str:
    return f"Left out {number:,} {what}{'s' * (number != 1)} with no value in {where}."
