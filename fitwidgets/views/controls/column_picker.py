"""Lists that choose which columns of a table a live value shows, and a button to open a file."""

from __future__ import annotations

import base64
import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from fitwidgets import text
from fitwidgets.funnel.groups import Funnel
from fitwidgets.regression.fit import Regression
from fitwidgets.tables import AmbiguousError
from fitwidgets.views.controls.selection import OpenTable, Selection
from fitwidgets.views.host.widget import Host
from fitwidgets.views.kit import fields
from fitwidgets.views.scene import Field, Scene
from fitwidgets.views.view import Change, State, View, given, remembered

_NOTES_ON_SHOW = 2
_MOST_REASONS = 40


class Attempt(NamedTuple):
    """A choice that made no value. Its lists stay up, so that it can be put right."""

    wanted: PickerView
    obstacle: ValueError


@dataclass(frozen=True)
class PickerView(Selection, View):
    """`reading` has the answers to the reader's questions, and `filename` is of an opened file."""

    accepts = (Regression, Funnel)

    reading: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    filename: str = ""
    upload: bool = False
    source: Any = given()
    source_name: str = given("")
    made_for: Any = remembered()
    """The options that the fields below go with. Saved work brings back only the options."""
    opened: OpenTable | None = remembered()
    notes: Sequence[str] = remembered(())
    names: tuple[str, ...] = remembered(())
    """Those of the value that it made. A value with other names has come from elsewhere."""
    attempt: Attempt | None = remembered()

    def _with_table(self) -> Self:
        """Reads the source if that is still to do, and chooses whatever is not yet chosen."""
        if (
            self.opened
            and self.opened.source is self.source
            and self.opened.reading == self.reading
        ):
            return self
        opened = OpenTable.of(
            self.source, self.reading, x=self.x, y=self.y, outcome=self.outcome or None
        )
        first, by = opened.columns, tuple(map(opened.find, self.by))
        if self.outcome is None:
            return self.replace(opened=opened, x=first.x, y=first.y, by=by)
        view = self.replace(opened=opened, outcome=first.outcome or next(iter(first.columns)))
        offered = view._groupings()
        return view.replace(by=by or tuple([first.by] if first.by in offered else offered[:1]))

    def made(self, like: Any = None) -> Change:
        """The value for these options, with the degree of `like`."""
        view = self._with_table()
        assert view.opened
        kept = {name: getattr(like, name) for name in ("degree", "compare") if hasattr(like, name)}
        value, notes = view.make(view.opened, **kept)
        return Change(
            value,
            view.replace(made_for=view._options(), notes=notes, names=value.names, attempt=None),
        )

    def _options(self) -> tuple[Any, ...]:
        return self.x, self.y, self.outcome, self.by, self.counting, self.reading

    def follow(self, state: State, held: bool) -> Any:
        return self if self.made_for == self._options() else self.made().view

    def rebuilt(self, state: State) -> Any:
        if self.filename != self.source_name:
            raise ValueError(f"Open {self.filename} again.")
        return self.made().value

    def restarted(self, state: State) -> Change | None:
        """Reset takes back the edits, and keeps the student's own file open."""
        return self.made() if self.filename else None

    def _groupings(self) -> list[str]:
        assert self.opened
        counts = [name.casefold() for name in self._counted_by().values()]
        usable = self.opened.columns.usable_as("by")
        return [name for name in usable if name != self.outcome and name.casefold() not in counts]

    def _counted_by(self) -> dict[str, str]:
        named = {key: self.counting.get(key) for key in ("users", "count", "user")}
        return {key: name for key, name in named.items() if isinstance(name, str)}

    def draw(self, state: State) -> Scene:
        opening = fields.file("open", "Open a CSV or xlsx file")
        shown: list[Field] = [{**opening, "takes_files": True}] if self.upload else []
        if self.attempt:
            wanted, obstacle = self.attempt
            lists = wanted._lists(current=True) if wanted.opened else []
            return {"fields": [*shown, *_asking(obstacle), *(field for _, field in lists)]}
        assert self.opened
        lists, unlisted = self._lists(state.value.names == self.names), self._unlisted()
        names = ", ".join(list(unlisted)[:3]) + (", …" if len(unlisted) > 3 else "")
        told = [*self.notes, *([f"Not in the lists: {names}."] if unlisted else [])]
        rest = [*self.notes[_NOTES_ON_SHOW:], *list(unlisted.values())[:_MOST_REASONS]]
        return {
            "fields": [*shown, *(field for needed, field in lists if needed)],
            "more": [*(field for needed, field in lists if not needed), *map(fields.note, rest)],
            "caption": f"From {self.filename}:" if self.filename else "",
            "omitted": text.sentences(
                *told[:_NOTES_ON_SHOW], "More tells the rest." if rest else ""
            ),
        }

    def _lists(self, current: bool) -> list[tuple[bool, Field]]:
        """Each list, and whether it is always on show."""
        assert self.opened
        usable = self.opened.columns.usable_as

        def select(
            label: str, role: str, names: list[str], chosen: str | None, none: str = ""
        ) -> Field:
            options = ({"": none} if none else {}) | {name: name for name in names}
            listed = fields.select("choose", label, options, chosen if current else None, role=role)
            return {**listed, "remark": "(not from the table)"}

        by = [*self.by, ""]
        if self.outcome is None:
            few = [name for name in usable("outcome") if name not in (self.x, self.y)]
            return [
                (True, select("x", "x", usable("x"), self.x)),
                (True, select("y", "y", usable("y"), self.y)),
                (bool(self.by), select("Colour by", "by 0", [*few, *self.by], by[0], "nothing")),
            ]
        lists = [(True, select("Group by", "by 0", self._groupings(), by[0]))]
        lists += [
            (True, select("and by", f"by {place}", self._groupings(), by[place], "nothing else"))
            for place in range(1, max(2, len(self.by)))
        ]
        if self.filename:
            totals = self._counted_by().get("users", "")
            lists += [
                (True, select("Outcome", "outcome", usable("by"), self.outcome)),
                (True, select("Out of", "users", usable("y"), totals, "one a row")),
            ]
        return lists

    def _unlisted(self) -> dict[str, str]:
        """The reason for each column that is missing from a list."""
        assert self.opened
        uses = ("x", "y") if self.outcome is None else ("by",)
        reasons = {
            name: next((column.why_not[use] for use in uses if use in column.why_not), "")
            for name, column in self.opened.columns.columns.items()
        }
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def _wanted(self) -> PickerView:
        return self.attempt.wanted if self.attempt else self

    def _try(self, wanted: PickerView, like: Any = None) -> Change:
        try:
            wanted = wanted._with_table()
            return wanted.made(like)
        except ValueError as obstacle:
            return Change(
                view=self.replace(attempt=Attempt(wanted.replace(attempt=None), obstacle))
            )

    def on_choose(self, state: State, role: str, value: str) -> Change:
        wanted, (role, _, place) = self._wanted, role.partition(" ")
        if role == "by":
            by = list(wanted.by)
            by[int(place) : int(place) + 1] = [value] if value else []
            wanted = wanted.replace(by=tuple(dict.fromkeys(by)))
        elif role == "users":
            wanted = wanted.replace(counting={"users": value} if value else {})
        elif role == "outcome":
            wanted = wanted.replace(outcome=value, counting=wanted._counted_by())
        else:
            wanted = wanted.replace(**{role: value})
        return self._try(wanted, state.value)

    def on_answer(self, state: State, choice: int) -> Change:
        if not self.attempt or not isinstance(asked := self.attempt.obstacle, AmbiguousError):
            return Change()
        kind = "reading" if asked.for_reader else "counting"
        answers = {**getattr(self._wanted, kind), **asked.choices[choice].options}
        return self._try(self._wanted.replace(**{kind: answers}))

    def on_cancel(self, _state: State) -> Self:
        return self.replace(attempt=None)

    def on_open(self, _state: State, name: str, content: str) -> Change:
        outcome = None if self.outcome is None else ""
        source = base64.b64decode(content)
        return self._try(
            PickerView(outcome=outcome, filename=name, upload=True, source=source, source_name=name)
        )

    def digest(self, state: State) -> str:
        return ", ".join(self.by if self.outcome else map(str, (self.x, self.y)))


def _asking(obstacle: ValueError) -> list[Field]:
    asked = isinstance(obstacle, AmbiguousError)
    choices = enumerate(obstacle.choices) if isinstance(obstacle, AmbiguousError) else ()
    words = (
        getattr(obstacle, "question", "") if asked else f"The picture has not changed. {obstacle}"
    )
    return [
        fields.note(words, pressing=True),
        *(fields.button("answer", each.label, choice=index) for index, each in choices),
        fields.button("cancel", "Cancel"),
    ]


class ColumnPicker(Host):
    """Lists that choose x and y for a Regression or, given `outcome`, the grouping for a Funnel.

    Its `.live` holds the result. The table stays in Python; the browser gets only column names.

    Parameters
    ----------
    table : a table, a mapping of columns or a data frame.
    x, y : the columns to start with. By default, the first that suit.
    outcome : the column that says who converted.
    by : the columns to group by or, for a Regression, the one to colour by.
    users, success, count, user : as in `Funnel.from_table`. A Regression takes `count` too.
    upload : lets the student open a CSV or xlsx file of their own, by button or by dropping it.
    """

    picks_columns = True

    def __init__(
        self,
        table: Any,
        *,
        x: str | None = None,
        y: str | None = None,
        outcome: str | None = None,
        by: str | Sequence[str] | None = None,
        users: str | None = None,
        success: Any = None,
        count: str | bool | None = None,
        user: str | None = None,
        upload: bool = False,
    ) -> None:
        counting = {"users": users, "success": success, "count": count, "user": user}
        counting = {key: value for key, value in counting.items() if value is not None}
        if outcome is None and counting.keys() - {"count"}:
            raise TypeError(f"{max(counting)}= needs an outcome column too: add outcome=.")
        grouping = (by,) if isinstance(by, str) else tuple(by or ())
        made = PickerView(x, y, outcome, grouping, counting, upload=upload, source=table).made()
        assert made.view
        self._mount(made.value, made.view)
