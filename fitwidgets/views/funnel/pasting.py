"""Shows how pasted cells were read, and lets the student change that."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from fitwidgets.funnel import draft
from fitwidgets.funnel.groups import Funnel
from fitwidgets.views.funnel.wording import FunnelView
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Field

if TYPE_CHECKING:
    from fitwidgets.tables import Paste

_FIRST_ROWS = 12
_MOST_ROWS = 40
_MOST_LETTERS = 18


class Reading(NamedTuple):
    """`answers` are the keywords of `read_paste` that the student has settled."""

    text: str
    answers: Mapping[str, Any]
    paste: Paste

    @classmethod
    def of(cls, text: str, **answers: Any) -> Reading:
        from fitwidgets.tables import read_paste

        return cls(text, answers, read_paste(text, **answers))

    @property
    def is_settled(self) -> bool:
        return not (self.paste.unsure or self.paste.problem)

    def answered(self, choice: int) -> Reading:
        assert self.paste.question
        return self.of(self.text, **{**self.answers, **self.paste.question.choices[choice].options})

    def with_role(self, column: int, role: str) -> Reading:
        """A count's role is taken from whichever column had it, which gets this one's in return."""
        roles = list(self.paste.roles)
        if role in roles and role not in ("name", "ignored"):
            roles[roles.index(role)] = roles[column]
        roles[column] = role
        return self.of(self.text, **{**self.answers, "roles": roles})

    def with_row(self, number: int, used: bool) -> Reading:
        rows = {**self.answers.get("rows", {}), number: used}
        return self.of(self.text, **{**self.answers, "rows": rows})


def reading_fields(reading: Reading, view: FunnelView) -> list[Field]:
    paste = reading.paste
    if paste.question:
        answers = enumerate(paste.question.choices)
        opening = [
            fields.note(paste.question.question, pressing=True),
            *(fields.button("answer", each.label, choice=index) for index, each in answers),
        ]
    else:
        opening = [fields.note(paste.problem or "Your paste was read like this.", pressing=True)]
    names = {
        "name": "name",
        "converted": view.event,
        "users": f"all {view.unit}",
        "not converted": f"not {view.event}",
        "ignored": "ignored",
    }
    roles = [
        fields.select("role", f"Column {column + 1} holds", names, role, column=column)
        for column, role in enumerate(paste.roles)
    ]
    shown = [row for at, row in enumerate(paste.rows) if at < _FIRST_ROWS or row.reason]
    rows = [
        [
            fields.check("use_row", f"Use row {row.number}", row.used, number=row.number),
            fields.note(row.reason),
            *(fields.note(_short(cell)) for cell in row.cells),
        ]
        for row in shown[:_MOST_ROWS]
    ]
    unlisted = len(paste.rows) - len(rows)
    return [
        *opening,
        fields.grid(
            "How the paste was read", [], [[fields.note("Use"), fields.note(""), *roles], *rows]
        ),
        *([fields.note(f"And {unlisted:,} more rows.")] if unlisted else []),
        fields.button("close_reading", "Done" if reading.is_settled else "Cancel"),
    ]


def _short(cell: str) -> str:
    return cell if len(cell) <= _MOST_LETTERS else cell[: _MOST_LETTERS - 1] + "…"


def into_rows(funnel: Funnel, text: str, rows: list[int], column: int) -> Funnel | None:
    """The funnel with a few cells put into `rows`, from the first; None if they are a table."""
    from fitwidgets.tables import parse_row

    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > len(rows):
        return None
    try:
        pasted = [cells for cells in map(parse_row, lines) if cells]
    except ValueError:
        return None
    if len(pasted) < len(lines) or (len(lines) > 1 and any(cells.name for cells in pasted)):
        return None
    for index, (name, counts) in zip(rows, pasted, strict=False):
        if name:
            funnel = draft.renamed(funnel, funnel.names[index], name)
        row = list(funnel.groups[funnel.names[index]])
        first = 1 if len(counts) == 1 and column == 2 else 0
        row[first : first + len(counts)] = counts
        funnel = funnel.replace(groups={**funnel.groups, funnel.names[index]: tuple(row)})
    return funnel
