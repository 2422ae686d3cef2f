"""Labels in a file that differ only in letter case: Mobile and MOBILE, but also AA and aa."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from string import capwords

import numpy as np

from fitwidgets.tables.column import Column

KEEP_APART = "'"
"""Saved before every spelling of a label, it says that their case matters."""


def clashes(labels: Iterable[str | None]) -> list[list[str]]:
    """The sets of these distinct labels that differ only in case."""
    present = [label for label in labels if label]
    folded = list(map(str.casefold, present))
    if len(set(folded)) == len(folded):
        return []
    counts, spellings = Counter(folded), defaultdict(list)
    for label, key in zip(present, folded, strict=True):
        if counts[key] > 1:
            spellings[key].append(label)
    return list(spellings.values())


def unify_case(column: Column, match_case: bool | None) -> Column:
    """Gives each word its commonest spelling. Short codes are left, and noted as in doubt."""
    found = clashes(column.levels)
    if not found:
        return column
    assert column.codes is not None
    uses = dict(zip(column.levels, np.bincount(column.codes).tolist(), strict=False))
    if match_case is None and any(sum(map(_is_irregular, each)) > 1 for each in found):
        match_case = True  # Nobody types aB3x and Ab3X by accident.
    renamed: dict[str, str] = {}
    doubt = None
    for spellings in found:
        if all(label.startswith(KEEP_APART) for label in spellings):
            renamed |= {label: label[1:] for label in spellings}
        elif match_case is None and _is_short_code(spellings[0]):
            doubt = (spellings[0], spellings[1])
        elif not match_case:
            renamed |= dict.fromkeys(spellings, max(spellings, key=uses.__getitem__))
    unified = Column.of_text(column.name, [renamed.get(k, k) for k in column.levels], column.codes)
    return replace(column, levels=unified.levels, codes=unified.codes, case_in_doubt=doubt)


def _is_irregular(label: str) -> bool:
    return label not in (label.lower(), label.upper(), capwords(label), label.capitalize())


def _is_short_code(label: str) -> bool:
    return sum(map(str.isalpha, label)) <= 2 and label.lower() not in ("y", "n", "no")
