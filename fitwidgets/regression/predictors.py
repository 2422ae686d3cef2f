"""Several named predictors on the same rows, and the columns of numbers they stand for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core import checks
from fitwidgets.core.checks import Floats
from fitwidgets.regression import columns, equation

INTERCEPT = "intercept"
MAX_LEVELS = 100
MAX_COEFFICIENTS = 300
MAX_CELLS = 50_000_000


class Term(NamedTuple):
    """One column of numbers: a predictor itself, or 1 where it has one level and else 0."""

    predictor: str
    level: str | None = None

    @property
    def key(self) -> str:
        return self.predictor if self.level is None else f"{self.predictor}[{self.level}]"


class Predictors(Mapping[str, NDArray[Any]]):
    """Read-only columns of numbers, dates or labels, with no gaps."""

    def __init__(self, complete: dict[str, NDArray[Any]]) -> None:
        self._columns = complete
        self.levels: dict[str, list[str]] = {}
        """Of each categorical predictor. The first is the one that the others are compared with."""
        self.codes: dict[str, NDArray[np.intp]] = {}
        for name, column in complete.items():
            column.setflags(write=False)
            if column.dtype.kind == "U":
                levels, self.codes[name] = np.unique(column, return_inverse=True)
                self.levels[name] = levels.tolist()
                if len(levels) > MAX_LEVELS:
                    raise ValueError(
                        f"{name} has {len(levels):,} different labels, and a predictor may have "
                        f"{MAX_LEVELS} at most. Leave it out, or merge its rare labels."
                    )

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Mapping)
            and list(self) == list(other)
            and all(np.array_equal(column, other[name]) for name, column in self.items())
        )

    def __repr__(self) -> str:
        return f"Predictors({', '.join(self)})"

    def chosen(self, use: Iterable[str] | str | None) -> tuple[str, ...]:
        """The names in `use` (by default all), in the columns' own order."""
        if use is None:
            return tuple(self._columns)
        listed = [use] if isinstance(use, str) else use
        names = {checks.one_of("predictor", name, self) for name in listed}
        return tuple(name for name in self if name in names)

    def terms(self, names: Iterable[str]) -> list[Term]:
        terms = []
        for name in names:
            # A lone level keeps its term, so that it is reported like any constant column.
            levels = self.levels.get(name)
            terms += [Term(name, each) for each in levels[1:] or levels] if levels else [Term(name)]
        return terms

    def numbers(self, terms: list[Term], new: Mapping[str, Any] | None = None) -> Floats:
        """A row for each term, at these points or at `new` ones. Dates count in days."""
        source = self._columns if new is None else new
        matrix = np.empty((len(terms), len(next(iter(source.values())))))
        for row, (name, level) in zip(matrix, terms, strict=True):
            if level is None:
                dated = self[name].dtype.kind == "M"
                row[:] = (
                    columns.days_since(self[name].min(), source[name]) if dated else source[name]
                )
            elif new is None:
                row[:] = self.codes[name] == self.levels[name].index(level)
            else:
                row[:] = new[name] == level
        return matrix

    def numbers_at(self, terms: list[Term], x: Any) -> tuple[Floats, bool]:
        """`numbers` for a user's new points, and whether they gave one point and not a list."""
        names = list(dict.fromkeys(term.predictor for term in terms))
        given = _by_name(x, list(self))
        if absent := [name for name in names if name not in given]:
            raise ValueError(f"The model also needs {listed(absent)}.")
        wanted = {name: given[name] for name in names or list(given)[:1]}
        single = all(np.ndim(values) == 0 for values in wanted.values())
        length = max(np.size(values) for values in wanted.values())
        new = {n: _column(n, v if np.ndim(v) else [v] * length) for n, v in wanted.items()}
        checks.require_aligned(**wanted)
        checks.require_same_length(**new)
        for name in names:
            if new[name].dtype.kind != self[name].dtype.kind:
                kind = {"U": "labels", "M": "dates", "f": "numbers"}[self[name].dtype.kind]
                raise TypeError(f"{name} must hold {kind}, as it did in the fit.")
            for label in np.unique(new[name]).tolist() if name in self.levels else ():
                checks.one_of(name, label, self.levels[name])
        return self.numbers(terms, new), single

    def equation(self, left: str, terms: list[Term], values: Floats, spread: float) -> str:
        """`values` holds the intercept, then each term's coefficient: NaN for one left out."""
        written = [equation.Term(float(values[0]), "", 1.0)]
        for (name, level), value in zip(terms, values[1:].tolist(), strict=True):
            if np.isnan(value):
                continue
            if level is not None:
                written.append(equation.Term(value, f"[{name} is {level}]", 1.0))
                continue
            reach = float(np.abs(self.numbers([Term(name)])).max())
            if self[name].dtype.kind == "M":
                name = f"({name} in {columns.days_since_name(self[name].min())})"
            written.append(equation.Term(value, name, reach))
        return equation.written(left, written, spread)


def complete_rows(x: Any, **others: Any) -> tuple[Predictors, list[Floats], int]:
    """The predictors and the `others` without the rows in which any has a gap, and their count."""
    known = isinstance(x, Predictors)
    given = {} if known else _by_name(x)
    if not isinstance(x, np.ndarray) or len(others) > 1:
        checks.require_aligned(**{f"predictor {k}": each for k, each in given.items()}, **others)
    checked = dict(x) if known else {name: _column(name, each) for name, each in given.items()}
    rest = [columns.measures(name, values)[0] for name, values in others.items()]
    every = [*checked.values(), *rest]
    if len(set(map(len, every))) > 1:
        sizes = ", ".join(
            f"{n} has {len(c):,}" for n, c in zip([*checked, *others], every, strict=True)
        )
        raise ValueError(f"Every column needs the same number of values, but {sizes}.")
    missing = np.zeros(len(rest[0]), bool)
    for column in rest if known else every:
        missing |= column == "" if column.dtype.kind == "U" else np.isnan(column)
    gaps = int(np.count_nonzero(missing))
    if gaps == len(missing):
        raise ValueError("No row is complete. Leave out the columns that are mostly empty.")
    if gaps:
        checked = {name: column[~missing] for name, column in checked.items()}
        rest = [column[~missing] for column in rest]
    return x if known and not gaps else Predictors(checked), rest, gaps


def require_room(terms: list[Term], rows: int) -> None:
    coefficients = len(terms) + 1
    if coefficients > MAX_COEFFICIENTS:
        raise ValueError(
            f"These predictors need {coefficients:,} coefficients; the limit is {MAX_COEFFICIENTS}."
        )
    if coefficients * rows > MAX_CELLS:
        raise ValueError(
            f"{rows:,} rows × {coefficients} coefficients is past the limit of {MAX_CELLS:,}. "
            "Fit a sample of the rows."
        )
    keys = [INTERCEPT, *(term.key for term in terms)]
    if len(set(keys)) < len(keys):
        twice = next(key for key in keys if keys.count(key) > 1)
        raise ValueError(f"Two coefficients would be called {twice!r}. Rename that predictor.")


def require_enough_rows(terms: list[Term], rows: int) -> None:
    if rows <= len(terms):
        raise ValueError(
            f"Too few rows: a model with {len(terms) + 1} coefficients needs at least "
            f"{len(terms) + 1} complete rows, and there {'is' if rows == 1 else 'are'} {rows}. "
            "Use fewer predictors."
        )


def redundancy(terms: list[Term], repeats: dict[int, Floats]) -> dict[str, str]:
    """A sentence on each term that adds nothing to the earlier ones, by its key."""
    sentences = {}
    for index, weights in repeats.items():
        sources = list(dict.fromkeys(terms[k].predictor for k in np.flatnonzero(weights)))
        cause = (
            f"can be worked out from {listed(sources)}" if sources else "is the same in every row"
        )
        sentences[terms[index].key] = f"{terms[index].key} {cause}, so it adds nothing."
    return sentences


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _by_name(x: Any, names: list[str] | None = None) -> dict[str, Any]:
    """A mapping or a data frame by its own names; an array by `names`, or as x or x1, x2, …"""
    if isinstance(x, Mapping) or hasattr(x, "columns"):
        keys = list(x if isinstance(x, Mapping) else x.columns)
        given = {str(key): x[key] for key in keys}
        if len(given) < len(keys):
            raise ValueError("Two predictors have the same name. Rename one of them.")
    elif np.ndim(x) == 2:
        array = x if isinstance(x, np.ndarray) else np.array(x, dtype=object)
        names = names or [f"x{k + 1}" for k in range(array.shape[1])]
        if len(names) != array.shape[1]:
            raise ValueError(f"x needs a column for each of {listed(names)}.")
        # One pass over the table, where a strided copy of each column would make many.
        plain = type(array) is np.ndarray
        given = dict(zip(names, np.ascontiguousarray(array.T) if plain else array.T, strict=True))
    elif names and len(names) > 1:
        raise TypeError(f"Give the predictors by name, such as {{{names[0]!r}: ...}}.")
    else:
        given = {names[0] if names else str(getattr(x, "name", None) or "x"): x}
    if not 1 <= len(given) < MAX_COEFFICIENTS:
        raise ValueError(f"Give 1 to {MAX_COEFFICIENTS - 1} predictors, not {len(given):,}.")
    return given


def _column(name: str, values: Any) -> NDArray[Any]:
    if not _holds_labels(name, values):
        return columns.measures(name, values, dates=True)[0]
    return columns.labels(name, values)


def _holds_labels(name: str, values: Any) -> bool:
    dtype = getattr(values, "dtype", None)
    if getattr(dtype, "kind", "O") not in "OUT":
        return False
    if getattr(dtype, "name", "") == "category" or getattr(dtype, "kind", "") == "U":
        return True
    if not hasattr(values, "__len__") or isinstance(values, range):
        return False
    textual = {isinstance(cell, str) for cell in values if not checks.is_missing(cell)}
    if len(textual) > 1:
        text = next(cell for cell in values if isinstance(cell, str))
        raise TypeError(
            f"{name} mixes numbers with text such as {text!r}. Make it one or the other."
        )
    return True in textual
