"""Ranks a table's columns by how much of a yes/no outcome they explain beyond luck."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from tqdm import tqdm

from fitwidgets import metrics, text
from fitwidgets.core import checks
from fitwidgets.core.frozen import Frozen
from fitwidgets.funnel import chance
from fitwidgets.funnel.groups import Funnel
from fitwidgets.tables import labels
from fitwidgets.tables.count.counting import find_grouping, open_counter
from fitwidgets.tables.count.outcomes import Outcome
from fitwidgets.tables.count.tally import Tally
from fitwidgets.tables.frames.sources import open_source

if TYPE_CHECKING:
    from fitwidgets.tables.count.engine import EngineTally

FALSE_ALARMS = 0.02
"""The share of pure-noise tables that get a suggestion: the promise is 5%, kept with room."""
MOST_UNBINNED_VALUES = 20
RESTATES_FROM = 0.9
"""The share of what luck leaves unexplained that a column must explain to restate the outcome."""
FEWEST_NAMED_USERS = 10
SMALLEST_NAMED_SHARE = 0.01
MOST_DESCRIBED_GROUPS = 10_000
QUIET_SECONDS = 1.0

Progress = bool | Callable[[int, int], object]


class _Candidate:
    """One way to group a column, with its scores."""

    def __init__(self, tally: Tally | EngineTally, binned: bool = False) -> None:
        self.tally, self.binned = tally, binned
        self.profile = profile = tally.profile()
        # Groups with the same counts have the likelihood of one group that holds them all.
        converted, users = profile.converted * profile.repeats, profile.users * profile.repeats
        self.converted = int(converted.sum())
        self.constant, model = map(float, metrics.grouping_losses(converted, users))
        self.raw = float(metrics.share_removed(self.constant, model))
        self.one_user_a_group = bool(profile.users.max() == 1)
        self.chance = self.raw
        if self.constant and profile.groups > 1 and not self.one_user_a_group:
            luck = chance.expected_gain(profile.users, profile.repeats, self.converted)
            # Where every shuffle scores the same, rounding must not invent a score.
            if not math.isclose(luck / self.constant, self.raw, rel_tol=1e-12):
                self.chance = luck / self.constant
        self.score = self.raw - self.chance

    def beats_luck(self, level: float) -> bool:
        return self.score > 0 and chance.beats_luck(
            self.raw * self.constant,
            self.profile.users,
            self.profile.repeats,
            self.converted,
            level,
        )


def _best_candidate(tally: Tally | EngineTally, level: float) -> tuple[_Candidate, bool]:
    """The column as categories or as quantile bins, and whether that beats luck."""
    few = isinstance(tally, Tally) and np.count_nonzero(tally.users) <= MOST_UNBINNED_VALUES
    scale = "labels" if few else tally.scale()
    first = _Candidate(tally.binned(), binned=True) if scale == "continuous" else _Candidate(tally)
    if scale != "whole" or first.one_user_a_group:
        return first, first.beats_luck(level)
    # Whole numbers may be codes or amounts. Only amounts gain from sharing a bin with their
    # neighbours. The two tries share the column's allowance of luck.
    beats_luck = first.beats_luck(level / 2)
    binned = _Candidate(tally.binned(), binned=True)
    if (binned.score > first.score or not beats_luck) and binned.beats_luck(level / 2):
        return binned, True
    return first, beats_luck


class Grouping(Frozen):
    """How well one column explains the outcome.

    `raw` is McFadden's pseudo-R², `chance` its mean when outcomes are shuffled over the same
    group sizes, and `score` the difference. `suggested` means that luck is no likely explanation,
    even among all the columns tried, and that the column does not just restate the outcome.
    """

    name: str
    raw: float
    chance: float
    score: float
    groups: int
    suggested: bool
    restates_outcome: bool
    note: str
    _tally: Tally | EngineTally
    _outcome: str
    _dropped: int

    def __init__(
        self, name: str, tally: Tally | EngineTally, outcome: str, dropped: int, level: float
    ) -> None:
        best, beats_luck = _best_candidate(tally, level)
        groups = best.profile.groups
        copy = groups == 2 and best.raw == 1 and not best.one_user_a_group
        restates = copy or (beats_luck and best.score >= RESTATES_FROM * (1 - best.chance))
        self._store(
            name=name,
            raw=best.raw,
            chance=best.chance,
            score=best.score,
            groups=groups,
            suggested=beats_luck and not restates,
            restates_outcome=restates,
            note=_note(best, restates),
            _tally=best.tally.compact() if isinstance(best.tally, Tally) else best.tally,
            _outcome=outcome,
            _dropped=dropped,
        )

    @cached_property
    def funnel(self) -> Funnel:
        """The counts behind the score, built on first use."""
        return Funnel(self._tally.groups(), dropped=self._dropped)

    @cached_property
    def sentence(self) -> str:
        """The finding in one plain sentence. It names no small group."""
        if math.isnan(self.score):
            return _undefined(self._outcome)
        if self.restates_outcome:
            return f"{self.name} restates {self._outcome}, so it tells us nothing new."
        if not self.suggested:
            return (
                f"{self.name} does not clearly beat luck: it explains {text.percent(self.raw)} of "
                f"{self._outcome}, and shuffled outcomes average {text.percent(self.chance)}."
            )
        finding = f"{self.name} explains {text.percent(self.score)} of {self._outcome} beyond luck"
        contrast = _contrast(self.funnel) if self.groups <= MOST_DESCRIBED_GROUPS else ""
        return f"{finding}: {contrast}." if contrast else f"{finding}, over {self.groups:,} groups."

    def __repr__(self) -> str:
        return (
            f"Grouping({self.name!r}, score={self.score:.4f}, raw={self.raw:.4f}, "
            f"chance={self.chance:.4f}, suggested={self.suggested})"
        )


def _note(best: _Candidate, restates: bool) -> str:
    notes = []
    if restates:
        notes.append("restates the outcome" if best.raw == 1 else "nearly restates the outcome")
    if best.binned and isinstance(best.tally, Tally):
        bins = sum(name is not None for name in best.tally.keys[0].levels)
        notes.append(f"cut into {bins} quantile bin{'s' * (bins != 1)}")
    elif best.one_user_a_group:
        notes.append("one user a group, like an ID")
    elif best.profile.groups == 1:
        notes.append("the same for everybody")
    if not best.binned and best.profile.groups > MOST_UNBINNED_VALUES and best.tally.ambiguous:
        notes.append("not cut into bins: read_table needs decimal= or dayfirst= for this column")
    return "; ".join(notes)


def _contrast(funnel: Funnel) -> str:
    """The groups that matter most above and below the overall rate."""
    large = (funnel.users >= FEWEST_NAMED_USERS) & (funnel.shares >= SMALLEST_NAMED_SHARE)
    parts = np.where(large, funnel.parts, 0)
    above, below = (
        parts * side for side in (funnel.rates > funnel.rate, funnel.rates < funnel.rate)
    )
    rates = [
        f"{text.percent(funnel.rates[side.argmax()])} for {funnel.names[side.argmax()]}"
        for side in (above, below)
        if side.any()
    ]
    if len(rates) == 1:
        rates.append(f"{text.percent(funnel.rate)} overall")
    return f"the rate is {' against '.join(rates)}" if rates else ""


def _undefined(outcome: str) -> str:
    return f"Everybody has the same {outcome}, so pseudo-R² is undefined."


class Ranking(Frozen, Sequence[Grouping]):
    """Groupings by falling score, except that those which restate the outcome come last.

    Index it by place or by column name. `dropped` counts rows left out for a missing outcome.
    """

    outcome: str
    dropped: int
    _groupings: tuple[Grouping, ...]

    def __init__(self, groupings: Iterable[Grouping], outcome: str, dropped: int) -> None:
        ordered = sorted(groupings, key=lambda each: (each.restates_outcome, -each.score))
        self._store(_groupings=tuple(ordered), outcome=outcome, dropped=dropped)

    @property
    def summary(self) -> str:
        """The best suggestion in one sentence, or that there is none."""
        for grouping in self:
            if grouping.suggested or math.isnan(grouping.score):
                return grouping.sentence
        but = ", except by restating it" if self[-1].restates_outcome else ""
        return f"No grouping explains {self.outcome} clearly better than luck{but}."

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
        if self.dropped:
            lines.append(f"Rows left out for a missing outcome: {self.dropped:,}")
        return "\n".join(lines)


def rank_groupings(
    table: Any,
    outcome: str,
    *,
    columns: Sequence[str | Sequence[str]] | None = None,
    users: str | None = None,
    success: Any = None,
    progress: Progress = True,
) -> Ranking:
    """Scores each column of a table or data frame as a grouping, best first.

    `columns` limits the search; a tuple among them groups by several columns at once. `users` and
    `success` are as for `Funnel.from_table`. A ranking that takes over a second shows a progress
    bar, unless `progress` is False or a function to call with (columns done, columns in all).

    >>> counts = {"device": ["Desktop", "Mobile"], "bought": [150, 50], "users": [500, 500]}
    >>> rank_groupings(counts, "bought", users="users").summary
    'device explains 6.4% of bought beyond luck: the rate is 30.0% for Desktop against 10.0% for Mobile.'
    """  # noqa: E501
    source = open_source(table)
    outcome = source.find(outcome)
    if columns is None:
        counts = (outcome, None if users is None else source.find(users))
        columns = [name for name in source.names if name not in counts]
    wanted = [columns] if isinstance(columns, str) else columns
    plan = list(dict.fromkeys(tuple(find_grouping(source, by)) for by in wanted))
    if not plan:
        raise ValueError(f"There is no column to group by besides the outcome {outcome!r}.")
    groupings = []
    with _ProgressBar(
        desc="Ranking",
        total=len(plan),
        unit="column",
        delay=QUIET_SECONDS,
        leave=False,
        disable=callable(progress) or not progress,
    ) as bar:
        counter = open_counter(
            source, Outcome(outcome, users, success).found_in(source), source.names
        )
        bar.update(0)  # On a large frame, reading the outcome may already have taken long.
        level = FALSE_ALARMS / len(plan)
        for by in plan:
            name = labels.JOINER.join(by)
            groupings.append(Grouping(name, counter.survey(by), outcome, counter.dropped, level))
            bar.update()
            if callable(progress):
                progress(len(groupings), len(plan))
    return Ranking(groupings, outcome, counter.dropped)


class _ProgressBar(tqdm):  # type: ignore[type-arg]
    # tqdm would start a thread and share a lock between processes. A browser's Python has neither.
    monitor_interval = 0
    _lock = threading.RLock()
