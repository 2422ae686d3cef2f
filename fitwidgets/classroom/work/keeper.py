"""One worksheet's work: follows its entries, and keeps the store in step with them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from weakref import WeakSet

from fitwidgets.classroom.work import document
from fitwidgets.classroom.work.document import Document, Record
from fitwidgets.classroom.work.entry import Entry
from fitwidgets.classroom.work.stores import Store
from fitwidgets.classroom.work.tasks import is_answered
from fitwidgets.core.live import CHANGING, Live
from fitwidgets.views.host.group import ViewGroup


@dataclass(frozen=True)
class Standing:
    """What the worksheet shows. `tasks` holds each one's key, and whether it is done."""

    student: str = ""
    tasks: tuple[tuple[str, bool], ...] = ()
    notes: tuple[str, ...] = ()
    unkept: str = ""
    """Why nothing is being saved, if it is not."""


class Keeper:
    """A record is replaced only when its own views change, so cells not yet run lose nothing."""

    def __init__(self, name: str, store: Store) -> None:
        self.name, self.store, self.student = name, store, ""
        self.entries: dict[str, Entry] = {}
        self.records: dict[str, Record] = {}
        self.standing = Live(Standing())
        self.name_was_read = self.built_from_name = False
        """The notebook's own code has read the name, and has added a key since."""
        self._on_screen: dict[str, Record] = {}
        self._problems: dict[str, list[str]] = {}
        self._unrestored: set[str] = set()
        self._notes: dict[str, str] = {}
        self._stored_bytes: bytes | None = None
        self._stored = Document(name, "", {})
        self._must_set_aside = self._applying = False
        self._failure = ""
        self._watched: WeakSet[ViewGroup] = WeakSet()
        self.sync()

    @property
    def document(self) -> Document:
        return Document(self.name, self.student, dict(self.records))

    def was_deleted(self) -> bool:
        try:
            return self._stored_bytes is not None and self.store.read() is None
        except OSError:
            return False

    def initial(self, live: Live[Any], student: str) -> Any:
        """A Live's first value for a student."""
        owners = (e for e in self.entries.values() if e.sample and e.parts[0].live is live)
        owner = next(owners, None)
        return owner.initial(live, student) if owner else live.initial

    def add(self, key: str, entry: Entry) -> None:
        with CHANGING:
            self.sync()
            self.built_from_name |= self.name_was_read
            earlier = self.entries.get(key)
            followed = [part.live for each in self.entries.values() for part in each.labs]
            self.entries[key] = entry
            with self._own_changes():
                if earlier:
                    _retire(earlier, entry)
                self._problems.pop(key, None)
                if self._resample(entry):
                    self._restore_each(self._keys_on([entry.parts[0].live]))
                elif key in self.records:
                    self._restore(key, followed)
                if earlier and entry.awaits_file:
                    entry.take_files_from(earlier)
                    self._restore(key, followed)
            for part in entry.parts:
                if part.group not in self._watched:
                    self._watched.add(part.group)
                    part.group.watch(self._follow)
            # A guess or a solution from before the view was added is work too.
            if _answered(self._on_screen[key]) > _answered(self.records.get(key, {})):
                self._replace(key, self._on_screen[key])
            self.sync()

    def rename(self, student: str) -> None:
        with CHANGING:
            self.sync()
            if student != self.student:
                self._apply(student, self.records)
                self.sync()

    def replace_all(self, new: Document) -> str:
        """Open, or Start again. Returns where the work that it replaces is kept, if any is."""
        with CHANGING:
            self.sync()
            self._notes.clear()
            lost = any(new.work.get(key) != record for key, record in self.records.items())
            self._must_set_aside |= lost
            self._apply(new.student, new.work, everything=True)
            self.sync()
            return self._notes.get("aside", "")

    def tell(self, topic: str, note: str) -> None:
        self._notes[topic] = note
        self._publish()

    def sync(self) -> None:
        """Takes in what another tab has stored, then stores what has changed here."""
        with CHANGING:
            try:
                self._take_in(self.store.read())
                if self.document != self._stored:
                    self._write()
                self._failure = ""
            except OSError as failure:
                self._failure = (failure.strerror or str(failure)).lower()
            self._publish()

    def _write(self) -> None:
        if self._must_set_aside and self.store.read() is not None:
            self._notes["aside"] = f"The earlier work is kept {self.store.set_aside()}."
        self._must_set_aside = False
        text, tasks = self.document.as_text(), self._tasks()
        self.store.write(text, (sum(done for _, done in tasks), len(tasks)))
        self._stored_bytes, self._stored = text.encode(), self.document

    def _take_in(self, data: bytes | None) -> None:
        if data is None or data == self._stored_bytes:
            return
        self._stored_bytes, before = data, self._stored
        try:
            theirs = document.read(data)
            if theirs.sheet != self.name:
                raise ValueError(f"belongs to the worksheet {theirs.sheet!r}")
        except ValueError as failure:
            self._notes["read"] = f"The saved work {failure}, so it was not restored."
            self._must_set_aside, self._stored = True, Document(self.name, "", {})
            return
        work = dict(theirs.work)
        if theirs.damaged:
            self._notes["read"] = f"The saved work is damaged. {salvage_report(theirs)}"
            self._must_set_aside, work = True, {**before.work, **work}
        for key, ours in self.records.items():
            if ours == before.work.get(key):
                continue
            other = work.get(key)
            changed_there = other is not None and other not in (ours, before.work.get(key))
            if other and changed_there and other.get("labs", []) != ours["labs"]:
                self._notes["tabs"] = f"Another tab also changed “{key}”. This one’s lab is kept."
                self._must_set_aside = True
            work[key] = _merged(ours, other) if other and changed_there else ours
        self._stored = theirs._replace(damaged=False)
        self._apply(theirs.student if self.student == before.student else self.student, work)

    def _apply(self, student: str, work: Mapping[str, Record], everything: bool = False) -> None:
        renamed = document.seed_of(student) != document.seed_of(self.student)
        if renamed and self.built_from_name:
            self._notes["name"] = "The lesson depends on your name. Run its cells again."
        before, self.records, self.student = self.records, dict(work), student
        with self._own_changes():
            moved = [
                e.parts[0].live for e in self.entries.values() if renamed and self._resample(e)
            ]
            changed = {k for k in self.entries if everything or before.get(k) != work.get(k)}
            self._restore_each(changed | self._keys_on(moved))

    def _keys_on(self, lives: list[Live[Any]]) -> set[str]:
        return {k for k, e in self.entries.items() if any(part.live in lives for part in e.parts)}

    def _restore_each(self, keys: set[str]) -> None:
        """Of the keys that share a Live, the first with a record gives its value."""
        followed: list[Live[Any]] = []
        for key in sorted(
            filter(keys.__contains__, self.entries), key=lambda k: k not in self.records
        ):
            self._restore(key, followed)
            followed += [part.live for part in self.entries[key].labs]

    def _resample(self, entry: Entry) -> bool:
        if entry.sample:
            live = entry.parts[0].live
            live.initial = entry.initial(live, self.student)
        return bool(entry.sample)

    def _restore(self, key: str, leave: Iterable[Live[Any]] = ()) -> None:
        entry = self.entries[key]
        self._problems[key] = entry.restore(self.records.get(key), list(leave))
        (self._unrestored.add if self._problems[key] else self._unrestored.discard)(key)
        if entry.sample and not self.student:
            entry.parts[0].group.commit(
                notice="Type your name in the worksheet first. It picks your sample."
            )

    @contextmanager
    def _own_changes(self) -> Iterator[None]:
        """What the keeper itself does to the views is not the student's work."""
        self._applying = True
        try:
            yield
        finally:
            self._applying = False
            for key, entry in self.entries.items():
                if entry.has_moved() or key not in self._on_screen:
                    self._on_screen[key] = entry.record(self.records.get(key))[0]

    def _follow(self) -> None:
        moved = [] if self._applying else [k for k, e in self.entries.items() if e.has_moved()]
        for key in moved:
            entry = self.entries[key]
            if entry.awaits_file and entry.can_read(self.records[key]):
                with self._own_changes():
                    self._restore(key)
                continue
            record, problems = entry.record(self.records.get(key))
            if record != self._on_screen[key]:
                self._replace(key, record)
            if key not in self._unrestored:
                self._problems[key] = problems
            if problems:
                entry.parts[0].group.notice = " ".join(problems)
        if moved:
            self.sync()

    def _replace(self, key: str, record: Record) -> None:
        self._must_set_aside |= key in self._unrestored
        self._unrestored.discard(key)
        self.records[key] = self._on_screen[key] = record
        self.entries[key].awaits_file = False

    def _tasks(self) -> tuple[tuple[str, bool], ...]:
        tasks = [(key, task.done) for key, entry in self.entries.items() for task in entry.tasks]
        return tuple(tasks or [(key, key in self.records) for key in self.entries])

    def _publish(self) -> None:
        notes = [*self._notes.values()]
        notes += [f"“{key}”: {' '.join(found)}" for key, found in self._problems.items() if found]
        unkept = self._failure or self.store.problem()
        # Published even if it is the same, since gates look at the entries themselves.
        self.standing.value = Standing(self.student, self._tasks(), tuple(notes), unkept)


def salvage_report(damaged: Document) -> str:
    keys = ", ".join(f"“{document.tidy(key)}”" for key in list(damaged.work)[:30])
    return f"Only {keys} could be read." if keys else "None of it could be read."


def _answered(record: Record) -> int:
    """How many tasks the student has answered. A lab may start out solved."""
    tasks = record.get("tasks", [])
    return sum(is_answered(task) and task.get("solution") != {"changes": {}} for task in tasks)


def _retire(earlier: Entry, entry: Entry) -> None:
    """A prediction from an earlier run of the cell is off the screen, and must not lock its lab."""
    kept = {task.mount for task in entry.tasks}
    for task in earlier.tasks:
        if task.mount not in kept:
            task.mount.group.remove(task.mount)
            task.mount.group.commit()


def _merged(ours: Record, theirs: Record) -> Record:
    """Our labs, with every task that either tab has answered. Theirs was stored first."""
    answered = {
        (t.get("kind"), str(t.get("text"))): t
        for t in theirs.get("tasks", [])
        if is_answered(t) and isinstance(t.get("kind"), str)
    }
    return {**ours, "tasks": [answered.get((t["kind"], t["text"]), t) for t in ours["tasks"]]}
