"""Ranks a table's columns by how much of a yes/no outcome they explain beyond luck."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, overload

from fitwidgets import text
from fitwidgets.core import checks
from fitwidgets.core.frozen import Frozen
from fitwidgets.funnel import doubts
from fitwidgets.funnel.candidates import best_candidate
from fitwidgets.funnel.grouping import CANNOT_TELL, Finding, Grouping, bins_of
from fitwidgets.funnel.groups import Funnel
from fitwidgets.tables import AmbiguousError, labels
from fitwidgets.tables.count.counting import find_grouping, open_counter
from fitwidgets.tables.count.outcomes import Outcome
from fitwidgets.tables.count.tally import Profile, Tally
from fitwidgets.tables.frames.sources import InMemory, open_source
from fitwidgets.tables.frames.uses import ROW_NUMBER_NAME

if TYPE_CHECKING:
    from fitwidgets.tables.count.engine import EngineCounter
    from fitwidgets.tables.count.memory import MemoryCounter

    Counter = MemoryCounter | EngineCounter

__all__ = ["Grouping", "Ranking", "funnel_by", "rank_groupings"]

FALSE_ALARMS = 0.02
"""The share of pure-noise tables that get a suggestion: the promise is 5%, kept with room."""
QUIET_SECONDS = 1.0
_MOST_ROWS_SEARCHED_FOR_PEOPLE = 200_000
"""In a longer table, a ranking of some columns does not look for people in the others."""

Progress = bool | Callable[[int, int], object]


class Ranking(Frozen, Sequence[Grouping]):
    """Groupings by falling score, except that those which may come from the outcome are last.

    Index it by place or by column name. `dropped` counts rows left out for a missing outcome.
    `notes` are sentences on what was left out, and on people who seem to have several rows.
    """

    outcome: str
    dropped: int
    notes: tuple[str, ...]
    _groupings: tuple[Grouping, ...]

    def __init__(
        self, groupings: Iterable[Grouping], outcome: str, dropped: int, notes: Iterable[str] = ()
    ) -> None:
        def place(each: Grouping) -> tuple[bool, float]:
            return each.status == "suspect" or (each.status == "id" and each.score > 0), -each.score

        ordered = tuple(sorted(groupings, key=place))
        self._store(_groupings=ordered, outcome=outcome, dropped=dropped, notes=tuple(notes))

    @property
    def summary(self) -> str:
        """The best suggestion, or that there is none, and any column set aside as a likely leak."""
        best = [each for each in self if each.suggested or math.isnan(each.score)][:1]
        suspects = [each for each in self if each.leak in ("restates", "afterwards")]
        if not best + suspects:
            return f"No grouping explains {self.outcome} clearly better than luck."
        first, *others = best + suspects
        if not others:
            return first.sentence
        names = ", ".join(each.name for each in others[:5]) + ", …" * (len(others) > 5)
        if first.leak:
            return f"{first.sentence} The same doubt holds for {names}."
        return f"{first.sentence} Set aside: {names}. {CANNOT_TELL}."

    @overload
    def __getitem__(self, which: int | str) -> Grouping: ...
    @overload
    def __getitem__(self, which: slice) -> Sequence[Grouping]: ...
    def __getitem__(self, which: int | str | slice) -> Grouping | Sequence[Grouping]:
        if isinstance(which, str):
            by_name = {grouping.name: grouping for grouping in self._groupings}
            return by_name[checks.one_of("grouping", which, by_name)]
        return self._groupings[which]

    def __len__(self) -> int:
        return len(self._groupings)

    def __repr__(self) -> str:
        shown = self[:12]
        width = max(len("grouping"), *(len(each.name) for each in shown))
        lines = [self.summary, f"{'grouping':{width}}   score      raw   chance"]
        for each in shown:
            scores = " ".join(f"{x:z8.2%}" for x in (each.score, each.raw, each.chance))
            remarks = "; ".join(filter(None, ["suggested" * each.suggested, each.note]))
            lines.append(f"{each.name:{width}}{scores}  {remarks}".rstrip())
        if len(self) > len(shown):
            lines.append(f"and {len(self) - len(shown):,} more")
        return "\n".join([*lines, *self.notes])


def rank_groupings(
    table: Any,
    outcome: str,
    *,
    columns: Sequence[str | Sequence[str]] | None = None,
    users: str | None = None,
    success: Any = None,
    count: str | Literal[False] | None = None,
    user: str | None = None,
    progress: Progress = True,
) -> Ranking:
    """Scores each column of a table or data frame as a grouping, best first.

    `columns` limits the search; a tuple among them groups by several columns at once. `users`,
    `success`, `count` and `user` are as for `Funnel.from_table`. A ranking that takes over a second
    shows a progress bar, unless `progress` is False or a function to call with (done, in all).

    >>> counts = {"device": ["Desktop", "Mobile"], "bought": [150, 50], "users": [500, 500]}
    >>> rank_groupings(counts, "bought", users="users").summary
    'device explains 6.4% of bought beyond luck: the rate is 30.0% for Desktop against 10.0% for Mobile.'
    """  # noqa: E501
    source = open_source(table)
    spec = Outcome(outcome, users, success, count, user).found_in(source)
    others = [name for name in source.names if name not in spec.columns]
    wanted = others if columns is None else [columns] if isinstance(columns, str) else columns
    plan = list(dict.fromkeys(tuple(find_grouping(source, by)) for by in wanted))
    if not plan:
        raise ValueError(f"There is no column to group by besides the outcome {spec.name!r}.")
    started, level = time.monotonic(), FALSE_ALARMS / len(plan)
    counter = open_counter(source, spec, [name for by in plan for name in by])
    findings, people = [], {}
    for by in _with_progress(plan, progress, started):
        finding, profile = _examine(counter, spec, by, level)
        findings.append(finding)
        if profile and len(by) == 1:
            people[finding.name] = profile
    small = isinstance(source, InMemory) and counter.users <= _MOST_ROWS_SEARCHED_FOR_PEOPLE
    if small and user is None and any(finding.beats_luck for finding in findings):
        for name in (name for name in others if (name,) not in plan):
            with suppress(AmbiguousError):  # A column that was not asked for asks nothing.
                if profile := _examine(counter, spec, (name,), level)[1]:
                    people[name] = profile
    for finding in findings:
        _allow_for_people(finding, people, counter, level)
    notes = _left_out(counter, spec)
    ids = [each.name for each in findings if each.identifies == "people"]
    for name in (ids or [each.repeated_by for each in findings if each.repeated_by])[:1]:
        advice = f" To count each once, pass user={name!r}." * (len(spec.columns) == 1)
        notes.append(f"Rows with one {name!r} may be one person.{advice}")
    groupings = (Grouping(finding, spec.name, counter.dropped) for finding in findings)
    return Ranking(groupings, spec.name, counter.dropped, notes)


def funnel_by(
    table: Any, by: str | Sequence[str], outcome: str, **options: Any
) -> tuple[Funnel, tuple[str, ...]]:
    """`Funnel.from_table` with amounts cut into bins as in a ranking, and sentences to show.

    >>> table = {"age": [n / 2 for n in range(100)], "won": [0, 1] * 50}
    >>> funnel_by(table, "age", "won")[1]
    ("Cut 'age' into 10 quantile bins.", 'With 10 groups, luck alone scores 6.9% on average.')
    """
    source = open_source(table)
    names, spec = find_grouping(source, by), Outcome(outcome, **options).found_in(source)
    counter = open_counter(source, spec, names, names)
    found = [_examine(counter, spec, (name,), FALSE_ALARMS)[0] for name in names]
    tally = found[0].best.tally if len(names) == 1 else counter.tally(names)
    notes = _left_out(counter, spec)
    for place, each in enumerate(found):
        if each.best.binned and isinstance(bins := each.best.tally, Tally):
            notes.append(f"Cut {each.name!r} into {bins_of(each.best)}.")
            if len(names) > 1 and isinstance(tally, Tally):
                tally = tally.with_bins(place, bins)
        notes += [f"In {each.name!r}, {remark}." for remark in each.remarks]
    groups = (tally.settled() if isinstance(tally, Tally) else tally).groups()
    funnel = Funnel(groups, dropped=counter.dropped)
    if funnel.chance >= 0.01:
        luck = text.percent(funnel.chance)
        notes.append(f"With {len(groups):,} groups, luck alone scores {luck} on average.")
    return funnel, tuple(notes)


def _examine(
    counter: Counter, spec: Outcome, by: tuple[str, ...], level: float
) -> tuple[Finding, Profile | None]:
    """What a column shows alone, and its groups if they may be people."""
    name, whole = labels.JOINER.join(by), counter.survey(by)
    best, beats_luck = best_candidate(name, whole, level)
    finding = Finding(by, name, best, beats_luck)
    aggregated = bool(spec.users or spec.count)
    finding.leak = doubts.find_leak(whole, best, beats_luck, aggregated)
    if best.one_user_a_group or (aggregated and ROW_NUMBER_NAME.fullmatch(name)):
        finding.identifies = "rows" if best.profile.groups > 1 else ""
    for key in whole.keys if isinstance(whole, Tally) else ():
        finding.remarks += [f"{a} and {b} are kept apart" for a, b, *_ in key.case_in_doubt[:1]]
        if best.binned and key.strays:
            finding.remarks.append(f"{', '.join(map(repr, key.strays))} counts as blank")
    profile = None if best.binned else best.profile
    if (
        best.binned
        and isinstance(whole, Tally)
        and 100 * len(whole.users) >= best.users > len(whole.users)
    ):
        profile = whole.profile()
    if isinstance(best.tally, Tally):
        best.tally = best.tally.compact()
    if spec.user or not (profile and doubts.may_be_people(name, profile, best.binned)):
        return finding, None
    if doubts.are_people(name, profile, best):
        finding.identifies = "people"
    return finding, profile


def _allow_for_people(
    finding: Finding, people: dict[str, Profile], counter: Counter, level: float
) -> None:
    """A trait of people must beat the luck of people, not of their rows (Rao and Scott's way)."""
    best = finding.best
    for name, profile in people.items():
        if not finding.beats_luck or finding.identifies or 2 * best.profile.groups > profile.groups:
            continue
        # Even all of the agreement within people would not account for a strong finding.
        if best.beats_luck(level, doubts.rows_a_user(profile)):
            continue
        cells = counter.survey(list(dict.fromkeys([name, *finding.by]))).profile()
        is_trait = cells.groups - profile.groups <= 0.6 * profile.repeats[profile.users > 1].sum()
        if is_trait and not best.beats_luck(level, max(doubts.rows_a_user(cells), 1)):
            finding.beats_luck, finding.repeated_by = False, name
            finding.leak = "computed" if finding.leak == "computed" else ""


def _left_out(counter: Counter, spec: Outcome) -> list[str]:
    notes = list(counter.notes)
    if counter.dropped:
        needed = " or ".join(map(repr, spec.columns[: 1 if spec.user else 2]))
        notes.append(labels.left_out(counter.dropped, needed, "user" if spec.user else "row"))
    return notes


def _with_progress(plan: list[Any], progress: Progress, started: float) -> Iterator[Any]:
    for done, step in enumerate(plan):
        if progress and not callable(progress) and time.monotonic() - started >= QUIET_SECONDS:
            try:
                from tqdm import tqdm
            except ImportError:  # An exported page does not carry it.
                progress = False
            else:
                # tqdm would start a thread, and share a lock between processes.
                bar = type("Bar", (tqdm,), {"monitor_interval": 0, "_lock": threading.RLock()})
                yield from bar(
                    plan[done:], "Ranking", len(plan), False, unit="column", initial=done
                )
                return
        yield step
        if callable(progress):
            progress(done + 1, len(plan))
