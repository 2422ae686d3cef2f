"""Writes columns as CSV that reads back to the same values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from fitwidgets.core import checks
from fitwidgets.tables.cleaning import KEEP_APART, clashes
from fitwidgets.tables.labels import label, labels
from fitwidgets.tables.read.escaping import escape

_ROWS_AT_ONCE = 65_536
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')


def write_csv(columns: Mapping[str, Any]) -> str:
    r"""CSV text, to be saved as UTF-8 with its line ends unchanged.

    Text that a spreadsheet would run or convert gets a leading apostrophe, which `read_table`
    removes. Text beyond ASCII adds the byte-order mark that Excel needs to show it.

    >>> write_csv({"group": ["=1+1", "NA"], "users": [3, 4]})
    "group,users\n'=1+1,3\nNA,4\n"
    """
    checks.require_same_length(**{str(name): values for name, values in columns.items()})
    arrays = [_with_case_kept(values) for values in columns.values()]
    pieces = [",".join(_text(str(name)) for name in columns)]
    for start in range(0, max(map(len, arrays), default=0), _ROWS_AT_ONCE):
        cells = [_cells(values[start : start + _ROWS_AT_ONCE]) for values in arrays]
        pieces.append("\n".join(map(",".join, zip(*cells, strict=True))))
    text = "\n".join([*pieces, ""])
    return text if text.isascii() else "\ufeff" + text


def _with_case_kept(values: Any) -> Any:
    if isinstance(values, np.ndarray) and values.dtype.kind not in "OU":
        return values
    alike = set(chain(*clashes({value for value in values if isinstance(value, str)})))
    return [KEEP_APART + v if isinstance(v, str) and v in alike else v for v in values]


def _cells(values: Any) -> list[str]:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biufM":
        exact = values.astype(np.float64) if values.dtype.kind == "f" else values
        return [text or "" for text in labels(exact)]
    guarded = cache(_text)
    return [guarded(v) if isinstance(v, str) else _quote(label(v) or "") for v in values]


def _text(text: str) -> str:
    return _quote(escape(text))


def _quote(cell: str) -> str:
    # The csv module would leave semicolons bare, and Excel splits at them in much of Europe.
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
