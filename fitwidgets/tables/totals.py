"""Finds the rows that sum up others: totals, subtotals, means and the like.

The evidence is in the numbers. A label such as Total, or none at all, only saves a question.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.core.checks import Floats
from fitwidgets.tables.column import Column

SMALL_TABLE_ROWS = 2_000
"""A longer table is searched only if a row at one end stands out."""
_MOST_STATISTICS = 8
_SUMMARY_WORD = re.compile(
    r"\b(?:(?:sub)?tota+l[est]?|sum|summ[ae]|s[ou]ma|somme|(?:ins)?gesamt\w*|ergebnis|all|overall"
    r"|итого?|всего|razem|average|mean|avg|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio"
    r"|median|min(?:imum)?|max(?:imum)?|sd|std|stdev|deviation|variance|count|anzahl)\b"
    r"|[合总總小][计計]|합계|平均",
    re.IGNORECASE,
)
Mask = NDArray[np.bool_]


def find_totals(columns: Sequence[Column], *, counts: bool = False) -> tuple[list[int], bool]:
    """Their positions, and whether it is beyond doubt. With `counts`, no label is needed."""
    if len(columns[0]) < 3 or not may_hold_totals(columns):
        return [], True
    with np.errstate(all="ignore"):
        rows = _Rows(columns, counts)
        for search in (rows.sums, rows.statistics, rows.named_anyway) if rows.values.size else ():
            for chosen, sure in search():
                return np.flatnonzero(chosen).tolist(), sure
    return [], True


def may_hold_totals(columns: Sequence[Column]) -> bool:
    size = len(columns[0])
    if size <= SMALL_TABLE_ROWS:
        return True
    ends = [0, *range(size - _MOST_STATISTICS, size)]
    for column in columns:
        sample = column.take(np.array([*ends, *range(1, size - _MOST_STATISTICS, size // 300)]))
        sizes = np.abs(np.nan_to_num(sample.any_numbers()))
        if _named(sample.take(slice(len(ends)))).any() or sizes[: len(ends)].max() > max(
            sizes[len(ends) :].sum(), 1
        ):
            return True
    return False


def _named(column: Column) -> Mask:
    if not column.is_text:
        return np.zeros(len(column), bool)
    return column.by_row(np.array([bool(_SUMMARY_WORD.search(t or "")) for t in column.levels]))


class _Rows:
    """Each search yields the rows that it takes for summaries, and whether it is sure."""

    def __init__(self, columns: Sequence[Column], counts: bool) -> None:
        self.size, self.counts = len(columns[0]), counts
        numbers = [column.any_numbers() for column in columns[:40]]
        filled = [each for each in numbers if np.isfinite(each).any()]
        self.values = np.array(filled).T.reshape(self.size, -1)
        self.amounts = np.nan_to_num(self.values, posinf=0, neginf=0)
        self.labels = [c for c in columns[:8] if c.is_text and c.kind == "text"]
        self._named_in = [(column, _named(column)) for column in self.labels]
        self.named = np.any([self.only(), *(rows for _, rows in self._named_in)], axis=0)
        self.blanks = [blank for column in columns[:8] if (blank := column.blanks()).any()]
        self.blank = np.any([self.only(), *self.blanks], axis=0)

    def only(self, *positions: int) -> Mask:
        chosen = np.zeros(self.size, bool)
        chosen[list(positions)] = True
        return chosen

    def _named_apart(self, chosen: Mask) -> Mask:
        """Those that are named as summaries, by a label that is no category of the other rows."""
        named = self.only()
        for column, rows in self._named_in:
            if rows[chosen].any():
                codes = column.coded()[1]
                named |= rows & chosen & ~np.isin(codes, codes[rows & ~chosen])
        return named

    def sums(self) -> Iterator[tuple[Mask, bool]]:
        """Totals and subtotals, in any order, add up to a whole multiple of the other rows."""
        tried = [(chosen, self._agreeing(chosen)) for chosen in self._candidates()]
        for chosen, agree in sorted(tried, key=lambda each: (-each[1].sum(), -each[0].sum())):
            if not agree.any():
                return
            own, rest = self.amounts[chosen], self.amounts[~chosen]
            filled, large = (own != 0).any(axis=0).sum(), np.abs(own[:, agree]).max() >= 100
            named = self._named_apart(chosen)
            marked = (named | self.blank)[chosen].all()
            at_an_end = len(own) == 1 and (chosen[0] or chosen[-1])
            if marked and named.any():
                enough = agree.sum() >= min(2, filled) or (at_an_end and len(rest) > 3)
                yield chosen, enough and (large or at_an_end)
            elif (
                len(rest) == 2 and (rest[1] == 2 * rest[0])[agree].all() and not (marked and large)
            ):
                continue  # 1, 2, 3 beside 2, 4, 6
            elif agree.sum() > 1 and marked:
                yield chosen, large and len(own) == 1
            elif agree.sum() > 1 or (len(own) == 1 and len(rest) > 4 and (large or marked)):
                bare = not self.labels and agree.sum() > 1 and (self.counts or len(rest) > 3)
                if marked or bare or self._stand_out(chosen, agree.sum()):
                    yield chosen, False

    def _agreeing(self, chosen: Mask) -> Mask:
        """The columns in which these rows could be sums of the others."""
        own, rest = self.amounts[chosen], self.amounts[~chosen]
        if not len(own) or len(rest) < 2:
            return np.zeros(own.shape[1], bool)
        times = own.sum(axis=0) / rest.sum(axis=0)
        agree = np.abs(times - times.round()) <= np.where((rest % 1).any(axis=0), 1e-3, 1e-12)
        agree &= _are_telling(own).any(axis=0) & (times > 0.5) & (times < len(own) + 0.5)
        agree &= (own.max(axis=0) >= rest.max(axis=0)) | (rest < 0).any(axis=0)
        return np.asarray(agree & (own.max(axis=0) != rest.max(axis=0))[agree].any())

    def _candidates(self) -> Iterator[Mask]:
        for blank in (self.blank, *self.blanks, self.only()):
            yield self.named | blank
        halves = np.isclose(2 * self.amounts, self.amounts.sum(axis=0), 1e-3, 0) & (
            self.amounts != 0
        )
        # From the end, where a total usually is.
        yield self.only(self.size - 1 - int(halves.sum(axis=1)[::-1].argmax()))
        if self.size <= SMALL_TABLE_ROWS and self.labels:
            yield from self._subtotals()

    def _subtotals(self) -> Iterator[Mask]:
        """Unmarked ones, as in a compact pivot table: every row is in a run beside its sum."""
        wide = [each for each in self.amounts.T if each.min() >= 0 and each.max() > 9][:4]
        order = list(range(self.size))
        for pair in combinations(wide, 2):
            points = (pair[0] + 1j * pair[1]).tolist()
            for rows, fewest in product((order, order[::-1], order[-2::-1], order[1:]), (2, 1)):
                starts, total, details = {0j: 0}, 0j, list[int]()
                for row in rows:
                    start = starts.get(total - points[row], self.size)
                    if closed := len(details) - start >= fewest:
                        starts[total] = len(details)
                    else:
                        total += points[row]
                        details.append(row)
                if closed and len(starts) > 2:
                    yield ~self.only(*details)

    def _stand_out(self, chosen: Mask, evidence: int) -> bool:
        """Whether their labels are their own, and do not just continue A, B or Group 1, Group 2."""
        if not self.labels:
            return evidence > 2 and self.size > 3
        for column in self.labels:
            texts = column.by_row(column.levels)
            ends = [re.fullmatch(r"(.*?)(\d+|\b[A-Za-z])", text or "") for text in texts]
            stems = {end and end[1] for end in ends}
            letters = [ord(end[2]) for end in ends if end and end[2].isalpha()]
            in_series = len(stems) == 1 and all(ends) and (np.diff(letters) == 1).all()
            if not in_series and set(texts[chosen]).isdisjoint(texts[~chosen]):
                return True
        return False

    def statistics(self) -> Iterator[tuple[Mask, bool]]:
        """A block at either end with a sum or mean of the rest, and perhaps other statistics."""
        sizes = range(min(_MOST_STATISTICS, self.size - 2), 0, -1)
        blocks = [self.only(*r) for n in sizes for r in (range(self.size - n, self.size), range(n))]
        for block in sorted(blocks, key=lambda block: not self.named[block].all()):
            named = self._named_apart(block)[block]
            marked = named | self.blank[block]
            if not marked.any() and not 2 < self.size - block.sum() < SMALL_TABLE_ROWS:
                continue
            own, rest = self.values[block], self.values[~block]
            filled = np.isfinite(own).sum(axis=1)
            hits = _matches(own, _sum_and_mean(rest), named) & (rest != rest[0]).any(axis=0)
            anchors = hits.sum(axis=1) >= np.where(named, filled / 2, np.maximum(filled, 2))
            anchors &= (hits & _are_telling(own)).any(axis=1)
            if not (anchors.any() or named.all()):
                continue
            known = np.ma.masked_invalid(rest)
            others = [known.std(0, ddof=1), known.std(0), known.var(0, ddof=1), known.count(0)]
            others += [np.ma.median(known, 0), known.min(0), known.max(0)]
            hits |= _matches(own, np.ma.filled(np.ma.array(others), np.nan), named | named.any())
            explained = hits.sum(axis=1) == filled
            explained &= _are_telling(own).any()
            if (explained | anchors).all() and (
                marked.all() or self._stand_out(block, filled.min())
            ):
                alone = (named & anchors).any() and not self.named[~block].any()
                telling = len(rest) > 3 and ((own % 1 > 0) | (np.abs(own) > 15)).any()
                yield block, bool(alone and telling and explained.all())

    def named_anyway(self) -> Iterator[tuple[Mask, bool]]:
        """Rows called totals that do not all add up: some rows are hidden, or users overlap."""
        places = np.flatnonzero(self.named)
        if not 0 < len(places) <= min(SMALL_TABLE_ROWS, self.size - 2):
            return
        chosen, largest = self.only(), self.amounts[~self.named].max(axis=0)
        for above, row in zip([-1, *places], places, strict=False):
            own, run = self.values[[row]], self.values[above + 1 : row]
            needed = max(min(2, np.isfinite(own).sum()), 1)
            if not _are_telling(own).any():
                continue
            chosen[row] = (row in (0, self.size - 1) and (own > largest).sum() >= needed) or (
                len(run) > 1
                and _matches(own, _sum_and_mean(run), np.array([False])).sum() >= needed
            )
        if 2 * chosen.sum() >= len(places):
            yield self.named, False


def _are_telling(values: Floats) -> Mask:
    """Zeros and ones equal sums and means by chance all the time."""
    return np.asarray(np.isfinite(values) & (values != 0) & (values != 1))


def _sum_and_mean(values: Floats) -> Floats:
    sums = np.nansum(values, axis=0)
    return np.array([sums, sums / np.isfinite(values).sum(axis=0)])


def _matches(own: Floats, statistics: Floats, rounded: Mask) -> Any:
    """Which cells equal a statistic of their column to their digits; whole ones if `rounded`."""
    decimals = sum(np.round(own, digits) != own for digits in range(9))
    slack = np.where((decimals > 0) | rounded[:, None], 0.5001 * 10.0**-decimals, 1e-9)
    return (np.abs(own[:, None] - statistics) <= slack[:, None]).any(axis=1)
