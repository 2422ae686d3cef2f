"""The points of a regression: where each is drawn, and which of them the fit may use."""

from __future__ import annotations

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.core.frozen import Value
from fitwidgets.regression import columns, sampling, transforms
from fitwidgets.regression.columns import Labels, Mask
from fitwidgets.regression.transforms import Transforms

MAX_LINES = 20
Window = tuple[float, float] | tuple[str, str]


class Points(Value):
    """The half of `Regression` that needs no fit. Its arguments are described there."""

    _ARGUMENTS: ClassVar[tuple[str, ...]] = (
        "transform",
        "holdout",
        "seed",
        "window",
        "names",
        "dropped",
        "groups",
        "x",
        "y",
    )

    x: NDArray[Any]
    y: Floats
    positions: Floats
    """x as fitted: transformed, or for dates the days since the first."""
    heights: Floats
    """y as fitted."""
    transform: Transforms
    holdout: float
    seed: int
    window: Window | None
    groups: Labels | None
    group_names: tuple[str, ...]
    group_codes: NDArray[np.intp] | None
    """Each point's place in `group_names`."""
    names: tuple[str, str]
    dropped: int

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        transform: Transforms | None,
        holdout: float,
        seed: int,
        window: Any,
        groups: Any,
        names: tuple[str, str],
        dropped: int,
    ) -> None:
        checks.require_aligned(x=x, y=y, groups=groups)
        xs, x_is_duration = columns.measures("x", x, dates=True)
        ys, y_is_duration = columns.measures("y", y)
        checks.require_same_length(x=xs, y=ys)
        labels = None if groups is None else columns.labels("groups", groups)
        if labels is not None:
            checks.require_same_length(x=xs, groups=labels)
        missing = np.isnan(xs) | np.isnan(ys)
        gaps = int(np.count_nonzero(missing))
        if gaps:
            xs, ys, labels = (
                xs[~missing],
                ys[~missing],
                labels if labels is None else labels[~missing],
            )
        if not len(ys):
            raise ValueError("x and y have no complete row. Give at least one point.")
        x_name, y_name = map(str, checks.pair("names", names, "(x name, y name)"))
        self._store(
            x=xs,
            y=ys,
            transform=transforms.checked(transform),
            holdout=sampling.checked_holdout(holdout),
            seed=sampling.checked_seed(seed),
            window=None if window is None else _checked_window(window, xs.dtype.kind == "M"),
            names=(
                f"{x_name} (days)" if x_is_duration else x_name,
                f"{y_name} (days)" if y_is_duration else y_name,
            ),
            dropped=checks.whole_number("dropped", dropped, 0, 2**53) + gaps,
            **_grouped(labels),
        )
        self._store(
            positions=self._positions(xs),
            heights=transforms.apply(self.transform[1], ys, y_name),
        )

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The smallest and the largest of `positions`."""
        return float(self.positions.min()), float(self.positions.max())

    @property
    def axis_names(self) -> tuple[str, str]:
        """What `positions` and `heights` are called."""
        of_x, of_y = map(transforms.named, self.transform, self.names)
        return of_x, of_y

    @property
    def equation_names(self) -> tuple[str, str]:
        """`axis_names`, saying what dates are counted from."""
        if self._has_dates:
            return f"({columns.days_since_name(self.x.min())})", self.axis_names[1]
        return self.axis_names

    @cached_property
    def held_back(self) -> Mask:
        """The points that `holdout` keeps for testing."""
        return _frozen(sampling.held_back(self.seed, len(self.y), self.holdout))

    @cached_property
    def in_window(self) -> Mask:
        if self.window is None:
            return _frozen(np.ones(len(self.y), bool))
        low, high = self._window_ends()
        x = self.positions if self._has_dates else self.x
        return _frozen((x >= low) & (x <= high))

    @cached_property
    def used(self) -> Mask:
        """The points that are fitted and scored: in the window, and not held back."""
        return _frozen(self.in_window & ~self.held_back)

    @property
    def window_extent(self) -> tuple[float, float]:
        """`window` as positions, cut to `extent`."""
        if self.window is None:
            return self.extent
        ends = self._window_ends()
        if not self._has_dates:
            ends = transforms.unchecked(self.transform[0], ends.clip(self.x.min(), self.x.max()))
        low, high = ends.clip(*self.extent).tolist()
        return low, high

    def positions_of(self, x: ArrayLike) -> Floats:
        """Any x, in the data's own units, as positions."""
        new, _ = columns.measures("x", x, dates=True)
        if (new.dtype.kind == "M") != self._has_dates:
            kind = "dates" if self._has_dates else "numbers"
            raise TypeError(f"x must hold {kind}, like the x of the fit.")
        return self._positions(new)

    def x_at(self, positions: Floats) -> NDArray[Any]:
        """`positions` as x values again."""
        if self._has_dates:
            return columns.moments_after(self.x.min(), positions)
        return transforms.invert(self.transform[0], positions)

    def y_at(self, heights: Floats) -> Floats:
        """`heights` as y values again."""
        return transforms.invert(self.transform[1], heights)

    def to_csv(self) -> str:
        """The points as CSV text that `read_table` and `from_table` read back."""
        from fitwidgets.tables import write_csv

        x_name, y_name = self.names
        table: dict[str, Any] = {x_name: self.x}
        table[f"{y_name} (y)" if y_name in table else y_name] = self.y
        if self.groups is not None:
            table["group (label)" if "group" in table else "group"] = self.groups.tolist()
        return write_csv(table)

    @property
    def _has_dates(self) -> bool:
        return bool(self.x.dtype.kind == "M")

    def _positions(self, x: NDArray[Any]) -> Floats:
        if not self._has_dates:
            return transforms.apply(self.transform[0], x, self.names[0])
        if self.transform[0]:
            raise ValueError(f"The {self.transform[0]} transform cannot be used on dates.")
        return columns.days_since(self.x.min(), x)

    def _window_ends(self) -> Floats:
        if self._has_dates:
            return columns.days_since(self.x.min(), np.array(self.window, "datetime64[us]"))
        return np.array(self.window, np.float64)


def _frozen(mask: Mask) -> Mask:
    mask.setflags(write=False)
    return mask


def _checked_window(window: Any, dates: bool) -> Window:
    ends = checks.pair("window", window, "(smallest x, largest x)")
    if not dates:
        low, high = sorted(checks.number("window", end) for end in ends)
        return low, high
    try:
        if any(isinstance(end, int | float | np.number) for end in ends):
            raise ValueError
        moments = np.sort(np.array([checks.in_utc(end) for end in ends], "datetime64[us]"))
    except (TypeError, ValueError):
        raise ValueError(f"x holds dates, so window must be two dates, not {window!r}.") from None
    first, last = np.datetime_as_string(moments, unit="auto").tolist()
    return first, last


def _grouped(labels: Labels | None) -> dict[str, Any]:
    if labels is None:
        return {"groups": None, "group_names": (), "group_codes": None}
    found, codes = np.unique(labels, return_inverse=True)
    if len(found) > MAX_LINES:
        raise ValueError(
            f"There are {len(found):,} groups, and at most {MAX_LINES} can each have a line. "
            "Group by something with fewer values."
        )
    names = tuple(label or columns.BLANK for label in found.tolist())
    return {"groups": labels, "group_names": names, "group_codes": codes}
