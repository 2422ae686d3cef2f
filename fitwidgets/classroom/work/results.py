"""One student's work as a row of grades."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from fitwidgets.classroom.work.document import Document, tidy
from fitwidgets.classroom.work.entry import Checked, Entry
from fitwidgets.classroom.work.keeper import Keeper

RESERVED = ("student", "file", "notes")
_LONGEST_PROBLEM = 200


class Results(NamedTuple):
    columns: dict[str, Any]
    notes: list[str]
    checked: dict[str, Checked]


def results(keeper: Keeper, handed_in: Document) -> Results:
    """Checks `handed_in` against the keeper's entries, whose own state plays no part."""
    found = Results({}, [], {})
    for key, entry in keeper.entries.items():
        checked = found.checked[key] = entry.check(
            handed_in.work.get(key), lambda live: keeper.initial(live, handed_in.student)
        )
        found.columns.update(_columns(key, entry, checked))
        found.notes.extend(f"{key}: {tidy(each, _LONGEST_PROBLEM)}" for each in checked.problems)
    if unknown := [tidy(key) for key in handed_in.work if key not in keeper.entries]:
        found.notes.append(f"Not in this lesson: {', '.join(unknown[:10])}.")
    return found


def _columns(key: str, entry: Entry, checked: Checked) -> dict[str, Any]:
    if not entry.tasks:
        return {key: _score(checked.value)}
    pairs = list(zip(entry.tasks, checked.tasks, strict=True))
    cells = [int(each.done) if task.kind == "challenge" else each.result for task, each in pairs]
    solved = [int(each.done) for task, each in pairs if task.kind == "challenge"]
    each_task = {f"{key}.{n}": cell for n, cell in enumerate(cells, 1)} if cells[1:] else {}
    return {key: min(solved) if solved else cells[0], **each_task}


def _score(value: Any) -> float | None:
    """Of the student's own model, or else of the main one."""
    spectrum = getattr(value, "my_spectrum", None) or getattr(value, "spectrum", value)
    score = getattr(spectrum, "r2", math.nan)
    return round(score, 6) if math.isfinite(score) else None
