"""Each score as a formula with its numbers in, and as one part of the bar over another."""

from __future__ import annotations

import math
from typing import NamedTuple

from fitwidgets import text
from fitwidgets.views.kit.roles import Model
from fitwidgets.views.scene import Piece

NAMES = {"r2": "R²", "e2": "revised E²", "e2_ratio": "first E²"}


class Formula(NamedTuple):
    name: str
    result: str
    pieces: list[Piece]
    part: tuple[float, float]
    whole: tuple[float, float]


def formula(which: str, model: Model) -> Formula:
    """`which` is one of `NAMES`. Losses get enough digits to check the sum by hand."""
    spectrum = model.spectrum
    true = spectrum.true or 0.0
    digits = text.digits_to_separate(
        *filter(math.isfinite, (spectrum.constant, spectrum.model, true))
    )
    terms = {
        "m": (model.name, spectrum.model, model.role),
        "c": ("constant", spectrum.constant, "constant"),
        "t": ("true", true, "true"),
    }
    r2, ceiling = spectrum.r2, spectrum.r2_true
    layout, part, whole = {
        "r2": ("1 − |m| / |c", (0.0, r2), (0.0, 1.0)),
        "e2": ("(|m| − |t|) / (|c| − |t|)", (r2, ceiling), (0.0, ceiling)),
        "e2_ratio": ("|m| / |t| − 1", (r2, ceiling), (ceiling, 1.0)),
    }[which]
    name = spectrum.score_name if which == "r2" else NAMES[which]
    result = text.share(spectrum) if which == "r2" else text.score(getattr(spectrum, which))
    pieces: list[Piece] = [{"text": name, "style": "strong"}]
    for numbers in (False, True):
        pieces.append({"text": " = "})
        for key in filter(None, layout.split("|")):
            if key not in terms:
                pieces.append({"text": key})
                continue
            words, loss, role = terms[key]
            if numbers:
                words = text.number(loss, digits)
            elif which == "r2":
                words = "constant’s loss" if key == "c" else "model’s loss"
            pieces.append({"text": words, "role": role})
    pieces.append({"text": f" = {result}", "style": "strong"})
    return Formula(name, result, pieces, part, whole)
