"""What a ranking found about one column, in numbers and in words."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from fitwidgets import text
from fitwidgets.core.frozen import Frozen
from fitwidgets.funnel.candidates import Candidate
from fitwidgets.funnel.doubts import Leak
from fitwidgets.funnel.groups import Funnel
from fitwidgets.tables.count.tally import Tally

if TYPE_CHECKING:
    from fitwidgets.tables.count.engine import EngineTally

FEWEST_NAMED_USERS = 10
SMALLEST_NAMED_SHARE = 0.01
MOST_DESCRIBED_GROUPS = 10_000
CANNOT_TELL = "The data cannot tell a cause from something recorded afterwards"


@dataclass
class Finding:
    """A column while it is being judged."""

    by: tuple[str, ...]
    name: str
    best: Candidate
    beats_luck: bool
    leak: Leak = ""
    identifies: Literal["", "rows", "people"] = ""
    repeated_by: str = ""
    """The column of people, if it is only by counting them repeatedly that this one beats luck."""
    remarks: list[str] = field(default_factory=list)


class Grouping(Frozen):
    """How well one column explains the outcome.

    `raw` is McFadden's pseudo-R², `chance` its mean when outcomes are shuffled over the same
    group sizes, and `score` the difference. `status` is "suggested" if luck is no likely
    explanation, even among all the columns tried; "luck" if it is; "id" for a column that tells
    rows or people apart; and "suspect" for one that may come from the outcome. `leak` says how:
    it "restates" it, looks filled in "afterwards", or is "computed" from the counts.
    """

    name: str
    raw: float
    chance: float
    score: float
    groups: int
    status: Literal["suggested", "luck", "id", "suspect"]
    leak: Leak
    note: str
    _identifies: str
    _repeated_by: str
    _tally: Tally | EngineTally
    _outcome: str
    _dropped: int

    def __init__(self, finding: Finding, outcome: str, dropped: int) -> None:
        best = finding.best
        status = "suspect" if finding.leak else "suggested" if finding.beats_luck else "luck"
        self._store(
            name=finding.name,
            raw=best.raw,
            chance=best.chance,
            score=best.score,
            groups=best.profile.groups,
            status="id" if finding.identifies else status,
            leak="" if finding.identifies else finding.leak,
            note="; ".join(_notes(finding)),
            _identifies=finding.identifies,
            _repeated_by=finding.repeated_by,
            _tally=best.tally,
            _outcome=outcome,
            _dropped=dropped,
        )

    @property
    def suggested(self) -> bool:
        return self.status == "suggested"

    @property
    def restates_outcome(self) -> bool:
        return self.leak == "restates"

    @cached_property
    def funnel(self) -> Funnel:
        """The counts behind the score, built on first use."""
        return Funnel(self._tally.groups(), dropped=self._dropped)

    @cached_property
    def sentence(self) -> str:
        """The finding in plain words. It names no small group."""
        name, outcome = self.name, self._outcome
        if math.isnan(self.score):
            return f"Everybody has the same {outcome}, so pseudo-R² is undefined."
        if self._identifies == "people":
            return f"{name} looks like an ID with several rows a person, so it predicts nobody new."
        if self._identifies and self.score:
            return f"{name} only numbers the rows."
        if self.leak == "computed":
            return f"{name} is computed from the counts, so it cannot explain them."
        if self._repeated_by:
            return (
                f"{name} explains {text.percent(self.raw)} of {outcome}, which could be luck: "
                f"rows with one {self._repeated_by} are not separate evidence."
            )
        if self.status in ("luck", "id"):
            return (
                f"{name} does not clearly beat luck: it explains {text.percent(self.raw)} of "
                f"{outcome}, and shuffled outcomes average {text.percent(self.chance)}."
            )
        finding = f"{name} explains {text.percent(self.score)} of {outcome} beyond luck"
        contrast = _contrast(self.funnel) if self.groups <= MOST_DESCRIBED_GROUPS else ""
        finding += f": {contrast}." if contrast else f", over {self.groups:,} groups."
        if self.leak == "afterwards":
            return f"{finding} Its gaps follow {outcome}, so it was perhaps recorded afterwards."
        return f"{finding} {CANNOT_TELL}." if self.leak else finding

    def __repr__(self) -> str:
        return (
            f"Grouping({self.name!r}, score={self.score:.4f}, raw={self.raw:.4f}, "
            f"chance={self.chance:.4f}, suggested={self.suggested})"
        )


def bins_of(best: Candidate) -> str:
    assert isinstance(best.tally, Tally)
    return text.counted(len(best.tally.highs), "quantile bin")


def _notes(finding: Finding) -> list[str]:
    best, notes = finding.best, []
    if finding.identifies == "people":
        notes.append("like an ID, with several rows a person")
    elif finding.identifies:
        notes.append(f"one {'user' if best.one_user_a_group else 'row'} a group, like an ID")
    elif finding.leak == "restates":
        nearly = "" if best.raw == 1 else "nearly "
        notes.append(f"{nearly}restates the outcome: a cause, or recorded afterwards")
    elif finding.leak:
        computed = finding.leak == "computed"
        notes.append("computed from the counts" if computed else "perhaps recorded afterwards")
    elif finding.repeated_by:
        notes.append(f"could be luck, since rows repeat by {finding.repeated_by}")
    if best.binned:
        notes.append(f"cut into {bins_of(best)}")
    elif best.profile.groups == 1:
        notes.append("the same for everybody")
    return notes + finding.remarks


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
