"""Yes/no outcomes along one predictor, cut into ranges that each have a rate."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fitwidgets.core.checks import Floats
from fitwidgets.funnel.groups import Funnel


class Bins(NamedTuple):
    """Ranges of x with about as many people each."""

    low: Floats
    high: Floats
    centre: Floats
    """The mean x of each bin's people."""
    converted: Floats
    users: Floats

    @property
    def rates(self) -> Floats:
        return self.converted / self.users

    @classmethod
    def of(cls, x: Floats, yes: Floats, users: Floats, bins: int) -> Bins:
        """`x` is distinct and in order."""
        share = (np.cumsum(users) - users / 2) / users.sum()
        starts = np.unique(np.floor(share * bins), return_index=True)[1]
        if len(x) <= bins:
            starts = np.arange(len(x))
        total = np.add.reduceat(users, starts)
        centre = np.add.reduceat(users * x, starts) / total
        last = np.append(starts[1:], len(x)) - 1
        return cls(x[starts], x[last], centre, np.add.reduceat(yes, starts), total)

    def funnel(self) -> Funnel:
        for digits in (4, 8, 17):
            ends = [
                (_written(a, digits), _written(b, digits))
                for a, b in zip(self.low, self.high, strict=True)
            ]
            names = [" to ".join(dict.fromkeys(pair)) for pair in ends]
            if len(set(names)) == len(names):
                break
        counts = zip(self.converted.tolist(), self.users.tolist(), strict=True)
        return Funnel(dict(zip(names, counts, strict=True)))


def _written(x: float, digits: int) -> str:
    return f"{x:.{max(digits, len(f'{x:.0f}'))}g}"
