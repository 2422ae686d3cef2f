"""The views under one key of a worksheet, and their record."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from fitwidgets.classroom.prediction import NoLab, PredictionView
from fitwidgets.classroom.work.document import Record, seed_of
from fitwidgets.classroom.work.tasks import TASKS, Outcome, Task, is_answered, matched
from fitwidgets.classroom.work.values import NeedsFileError, Values, implies_value
from fitwidgets.core.live import PARTS, Live
from fitwidgets.storing import restored, stored
from fitwidgets.views.host.group import Mount, ViewGroup
from fitwidgets.views.host.moment import Moment, explain
from fitwidgets.views.view import View


class Checked(NamedTuple):
    """What one student's record is worth against the teacher's own views."""

    tasks: list[Outcome]
    value: Any
    """The first lab's value as the student left it, or None."""
    problems: list[str]


def _draws(view: View, value: Any) -> bool:
    """Views do not check their options, so a damaged one shows only when it is drawn."""
    moment = Moment(value, value, {}, (view,))
    try:
        moment.followed(view, held=False).draw(moment.state())
    except Exception:
        return False
    return True


class Part:
    """One Live of an entry, with the entry's views of it."""

    def __init__(self, live: Live[Any], mounts: Sequence[Mount]) -> None:
        self.live, self.group, self.values = live, ViewGroup.of(live), Values(live)
        self.mounts = [mount for mount in mounts if mount.live is live]
        self.is_lab = not isinstance(live.value, NoLab) and not (
            self.mounts and all(isinstance(mount.view, PredictionView) for mount in self.mounts)
        )
        self.named: dict[str, Mount] = {}
        for mount in self.mounts:
            if not mount.view.keeps_record:
                earlier = sum(each.title == mount.title for each in self.named.values())
                self.named[f"{mount.title} {earlier + 1}" if earlier else mount.title] = mount

    def record(self) -> Record:
        options = {name: stored(mount.view, mount.first) for name, mount in self.named.items()}
        shown = {} if self.live.shown == self.live.initially_shown else dict(self.live.shown)
        return {
            "value": self.values.record(self.live.value),
            "shown": shown,
            "views": {name: changes for name, changes in options.items() if changes},
        }

    def read(self, record: Record) -> tuple[Any, dict[str, bool], dict[Mount, View], list[str]]:
        """The value, the parts shown, each view's options, and what could not be read."""
        live, problems = self.live, []
        value = self.values.read(record.get("value"), live.initial, at_hand=True)
        ticked = {part: bool(on) for part, on in record.get("shown", {}).items() if part in PARTS}
        shown, options = {**live.initially_shown, **ticked}, record.get("views", {})
        views = {mount: mount.first for mount in self.named.values()}
        if "view" in record["value"]:
            # The list that chose the value may be under another key, or under none.
            source = next(m for m in self.values.sources if m.title == record["value"]["view"])
            views[source] = restored(record["value"]["options"], source.first)
        for name in filter(options.__contains__, self.named):
            mount, view = self.named[name], None
            with suppress(ValueError):
                view = restored(options[name], mount.first)
            if view and (implies_value(view) or _draws(view, value) or _draws(view, live.initial)):
                views[mount] = view
            else:
                problems.append(f"The settings of its {mount.title} could not be restored.")
        if "simulation" in record["value"]:
            # Views remember the simulation that they lead back to.
            simulation = self.values.base(record["value"], live.initial, at_hand=True)
            earlier = Moment(simulation, live.initial, shown, ())
            views = {mount: earlier.followed(view, held=False) for mount, view in views.items()}
        for mount in filter(views.__contains__, self.values.sources):
            views[mount] = self.values.with_table(mount, views[mount])
        return value, shown, views, problems


class Entry:
    """`sample` makes the first Live's starting value from a student's seed."""

    def __init__(
        self,
        lives: Sequence[Live[Any]],
        mounts: Sequence[Mount],
        sample: Callable[[int], Any] | None,
    ) -> None:
        self.parts = [Part(live, mounts) for live in dict.fromkeys(lives)]
        self.parts[0].is_lab |= sample is not None
        self.labs = [part for part in self.parts if part.is_lab]
        self.tasks: list[Task] = [
            TASKS[type(mount.view)](mount, part.values)
            for part in self.parts
            for mount in part.mounts
            if type(mount.view) in TASKS
        ]
        self.sample = sample
        self.awaits_file = False
        self._seen: list[Any] = []

    def has_moved(self) -> bool:
        """Whether anything has been replaced since this was last asked, with no handle held."""
        if any(part.group.held for part in self.parts):
            return False
        now = [each for part in self.parts for each in (part.live.value, part.live.shown)]
        now += [mount.view for part in self.parts for mount in part.mounts]
        seen, self._seen = self._seen, now
        return list(map(id, seen)) != list(map(id, now))

    def record(self, earlier: Record | None) -> tuple[Record, list[str]]:
        """What to store, and what could not be. In its place, `earlier` is kept."""
        labs, problems = [], []
        for index, part in enumerate(self.labs):
            try:
                labs.append(part.record())
            except ValueError as failure:
                kept = (earlier or {}).get("labs", [])[index : index + 1]
                labs += kept or [{"value": {"changes": {}}}]
                problems.append(f"The last change is not saved. {failure}")
        tasks = [task.record() for task in self.tasks]
        problems += [problem for _, problem in tasks if problem]
        return {"labs": labs, "tasks": [record for record, _ in tasks]}, problems

    def restore(self, record: Record | None, leave: Sequence[Live[Any]] = ()) -> list[str]:
        """Puts the views as recorded, or as they started. Returns what could not be restored.

        The values of the Lives in `leave` stay as they are.
        """
        labs, tasks = (record or {}).get("labs", []), (record or {}).get("tasks", [])
        found, left = matched(self.tasks, tasks)
        problems, self.awaits_file = [], False
        if any(map(is_answered, left)) or len(labs) > len(self.labs):
            problems.append("Part of it is no longer in the lesson.")
        for part in self.parts:
            live, stored_lab = part.live, dict(zip(self.labs, labs, strict=False)).get(part)
            value, shown = live.initial, dict(live.initially_shown)
            views = {mount: mount.first for mount in part.named.values()}
            try:
                if stored_lab:
                    value, shown, views, unread = part.read(stored_lab)
                    problems += unread
            except NeedsFileError as failure:
                self.awaits_file = True
                problems.append(f"Your own files are never saved with your work. {failure}")
            except Exception as failure:
                problems.append(f"The lab could not be restored. {explain(failure)}")
            if live in leave or not part.is_lab:
                value, shown = live.value, dict(live.shown)
                views = {m: view for m, view in views.items() if not implies_value(view)}
            for task, task_record in zip(self.tasks, found, strict=True):
                if task.mount.live is live:
                    views[task.mount], problem = task.restored(task_record, live.initial)
                    problems += filter(None, [problem])
            part.group.commit(value, shown, views, notice=" ".join(problems))
        return problems

    def can_read(self, record: Record) -> bool:
        try:
            for part, lab in zip(self.labs, record.get("labs", []), strict=False):
                part.read(lab)
        except Exception:
            return False
        return True

    def take_files_from(self, earlier: Entry) -> None:
        """Running a cell again must not lose the files that the student opened in its lab."""
        for part, old in zip(self.labs, earlier.labs, strict=False):
            part.group.opened.update(old.group.opened)
            for mount, before in zip(part.values.sources, old.values.sources, strict=False):
                if type(before.view) is type(mount.view):
                    mount.view = before.view

    def initial(self, live: Live[Any], student: str) -> Any:
        if self.sample and live is self.parts[0].live:
            return self.sample(seed_of(student))
        return live.initial

    def check(self, record: Record | None, initials: Callable[[Live[Any]], Any]) -> Checked:
        """Changes nothing, and believes only what it can work out again."""
        labs, tasks = (record or {}).get("labs", []), (record or {}).get("tasks", [])
        now = {part.live: lab.get("value") for part, lab in zip(self.labs, labs, strict=False)}
        outcomes = [
            task.check(found, initials(task.mount.live), now.get(task.mount.live))
            for task, found in zip(self.tasks, matched(self.tasks, tasks)[0], strict=True)
        ]
        problems, value = [outcome.problem for outcome in outcomes if outcome.problem], None
        if labs and self.labs:
            lab = self.labs[0]
            try:
                value = lab.values.read(now[lab.live], initials(lab.live))
            except NeedsFileError:
                problems += [] if self.tasks else ["It shows a table of the student’s own."]
            except Exception as failure:
                problems.append(f"The lab could not be read. {explain(failure)}")
        return Checked(outcomes, value, problems)
