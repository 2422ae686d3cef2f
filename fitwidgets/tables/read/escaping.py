"""The apostrophe that keeps a label as text in a spreadsheet, and in `read_table`."""

from __future__ import annotations

import re

from fitwidgets.tables.cleaning import tidied
from fitwidgets.tables.dates import MONTH

# Saved files depend on these two patterns: a change would alter the labels that they read as.
TOTAL = re.compile(r"(?:grand )?totals?:?|sum(?:me)?:?|gesamt:?|all|overall", re.IGNORECASE)
_CHANGED_BY_A_SPREADSHEET = re.compile(
    rf"[-=+@#＝＋－＠].*|true|false|(?=.*\d)(?:[-+\d\s.,:/%()$€£¥]|{MONTH}|[ap]m?|[etz])++",
    re.IGNORECASE | re.DOTALL,
)


def escape(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet or a reader would change."""
    return "'" + text if _needs_guard(text) else text


def unescape(cell: str) -> str | None:
    """What a cell of a file says: without its guard or stray spaces, and None if it is empty."""
    if cell.startswith("'") and _needs_guard(cell):
        return cell[1:]
    return tidied(cell) or None


def _needs_guard(text: str) -> bool:
    # Looking past apostrophes makes escaping reversible, and leaves labels like '90s alone.
    text = text.lstrip("'")
    return bool(
        not text
        or text != tidied(text)
        or _CHANGED_BY_A_SPREADSHEET.fullmatch(text)
        or TOTAL.fullmatch(text)
    )
