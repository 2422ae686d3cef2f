"""Makes one label of spellings that differ by accident: `b` and `b `, Mobile and MOBILE."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from string import capwords
from typing import Any

import numpy as np

from fitwidgets.tables.column import Column

KEEP_APART = "'"
"""Saved before every spelling of a label, it says that their case matters."""
_GENOTYPE = re.compile(r"(?:([a-z])\W?\1\W?)+")
# Short labels, and letters run together with digits.
_CODE = re.compile(r"[\W\d]*(?:[a-z][\W\d]*){1,2}|[^\x00-\x7f]{1,2}|\w*\d\w*")


def tidied(cell: str) -> str:
    """Without the differences that nobody can see: padding, and how accents are stored."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).strip("\ufeff\u200b").replace("\u00a0", " ")
    return cell.strip("\0").strip()


def cleaned(column: Column, match_case: bool | None = None, rows: Any = None) -> Column:
    """A frame's column as a file's would be. `rows` says how many rows each of its rows is."""
    if not column.is_text:
        return column
    joined = "|".join(["", *filter(None, column.levels), ""])
    if not (joined.isascii() and joined.isprintable()) or " |" in joined or "| " in joined:
        column = column.relabelled([tidied(text or "") or None for text in column.levels])
    return unify_case(column, match_case, rows)


def clashes(labels: Iterable[str | None]) -> list[list[str]]:
    """The sets of these distinct labels that differ only in case."""
    present = list(filter(None, labels))
    if (joined := "".join(present)) in (joined.lower(), joined.upper()):
        return []
    folded = list(map(str.casefold, present))
    if len(set(folded)) == len(folded):
        return []
    counts, spellings = Counter(folded), defaultdict(list)
    for label, key in zip(present, folded, strict=True):
        if counts[key] > 1:
            spellings[key].append(label)
    return sorted(map(sorted, spellings.values()))


def unify_case(column: Column, match_case: bool | None, rows: Any = None) -> Column:
    """Gives each word its commonest spelling. Codes are left, and noted as in doubt."""
    if not column.is_text or not (found := clashes(column.levels)):
        return column
    assert column.codes is not None
    uses = dict(
        zip(column.levels, np.bincount(column.codes, rows, len(column.levels)), strict=True)
    )
    if match_case is None and any(sum(map(_is_irregular, each)) > 1 for each in found):
        match_case = True  # Nobody types aB3x and Ab3X by accident.
    renamed: dict[str, str] = {}
    doubts = []
    for spellings in found:
        word = spellings[0].casefold()
        if all(label.startswith(KEEP_APART) for label in spellings):
            renamed |= {label: label[1:] for label in spellings}
        elif match_case is None and _GENOTYPE.fullmatch(word):
            continue
        elif match_case is None and _CODE.fullmatch(word) and word not in ("y", "n", "no"):
            doubts.append(tuple(spellings))
        elif not match_case:
            usual = max(spellings, key=lambda label: (uses[label], label.istitle()))
            renamed |= dict.fromkeys(spellings, usual)
    unified = column.relabelled([renamed.get(text, text) for text in column.levels])
    return replace(unified, case_in_doubt=tuple(doubts))


def _is_irregular(label: str) -> bool:
    return label not in (label.lower(), label.upper(), capwords(label), label.capitalize())
