"""Decides which pasted columns are the names, the converted and the users.

Numbers rule readings out. They cannot tell "150 of 500" from "150 and 500", so that takes a rate,
a sum, a title that says nothing but "users" in some way, or else a question.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from fitwidgets.tables.column import Column
from fitwidgets.tables.questions import AmbiguousError, Choice

ROLES = ("name", "converted", "users", "not converted", "ignored")
EXAMPLE = "Paste a name, converted and users on each line, as in: Desktop, 150, 500."
_FILLER = r"(?:unique|all|grand|total|no|nr|num|number|count|sum|of|n|anzahl|nombre|de)"
_EVERYBODY = (
    r"(?:user|visitor|visit|session|applicant|application|trial|attempt|participant|patient|view"
    r"|impression|recipient|student|respondent|total|utilisateur|visiteur|usuario|visitante)s?"
    r"|n|people|sent|(?:sample |group )?size|besucher|nutzer|gesamt"
)
_CONVERTED = (
    r"converted|(?:conversion|purchase|order|sign ?up|buyer|goal|click|win)s?|success(?:es)?"
    r"|bought|admitted|won|yes|true|1"
)
_OTHERS = (
    rf"(?:did not|didn t|not|non|un|no) ?(?:{_CONVERTED}|convert|buy)"
    r"|failures?|failed|lost|no|false|0"
)
_TITLES = {
    role: re.compile(rf"(?:{_FILLER} )*(?:{words})(?: (?:{_FILLER}|{_EVERYBODY}))*")
    for role, words in (
        ("users", _EVERYBODY),
        ("not converted", _OTHERS),
        ("converted", _CONVERTED),
    )
}
Pair = dict[int, str]


def find_roles(
    titles: Sequence[str], columns: Sequence[Column]
) -> tuple[list[str], AmbiguousError | None]:
    """The likeliest role of each column, and a question if another reading is possible."""
    numbers = {at: column.any_numbers() for at, column in enumerate(columns[:30])}
    numbers = {at: each for at, each in numbers.items() if np.isfinite(each).any()}
    said = {at: _role_in(titles[at]) for at in numbers}
    shares = [at for at in numbers if "%" in titles[at] + columns[at].text(0)]
    places = [at for at in numbers if at not in shares]
    whole = [at for at in places if not np.nan_to_num(numbers[at] % 1).any()]
    places = whole if len(whole) > 1 else places
    values = {at: np.nan_to_num(each) for at, each in numbers.items()}
    if (
        len(places) == len(columns) == 3
        and not said[0]
        and (columns[0].kind == "text" or not _sums(values, places))
    ):
        places = places[1:]  # The first holds names, such as years.

    def roles(pair: Pair) -> list[str]:
        words = [
            at
            for at, column in enumerate(columns)
            if at not in numbers and not column.blanks().all()
        ]
        names = [at for at in words if at < min(pair, default=0)] or words
        distinct = len({tuple(columns[at].text(r) for at in names) for r in range(len(columns[0]))})
        if not names or distinct < len(columns[0]):
            names += [
                at for at in numbers if at < min(pair, default=0) and (not said[at] or not at)
            ]
        return [pair.get(at, "name" if at in names else "ignored") for at in range(len(columns))]

    if len(places) < 2 or not len(columns[0]):
        return roles({}), None
    pairs = list(permutations(places, 2))
    within = [{a: "converted", b: "users"} for a, b in pairs if (values[a] <= values[b]).all()]
    beside = [{a: "converted", b: "not converted"} for a, b in pairs]
    named = {role: [at for at in places if said[at] == role] for role in _TITLES}
    named["converted"] = [
        at for at in named["converted"] if "conver" in titles[at].lower()
    ] or named["converted"]
    single = {found[0]: role for role, found in named.items() if len(found) == 1}
    if len(single) == 3:
        single.pop(named["not converted"][0])
    if len(single) == 2 and all(len(found) < 2 for found in named.values()):
        return roles(single), None
    if sums := _sums(values, places):
        within, beside = [{a: "converted", total: "users"} for a, total in sums], []
    rates = [values[at] for at in numbers if at not in places]
    likely = [pair for pair in within + beside if any(_is_rate(r, pair, values) for r in rates)]
    if sums and not likely:
        likely = [pair for pair in within if single and single.items() <= pair.items()]
        likely = likely if len(likely) == 1 else []
    elif not likely and len(places) == 2:
        likely = [pair for pair in within if list(single.items()) == list(pair.items())[1:]]
        if not any(titles) and {places[1]: "users", places[0]: "converted"} in within:
            likely = within[:1]
    if len(likely) == 1:
        return roles(likely[0]), None
    readings = sorted(likely or within + beside, key=lambda p: -len(p.items() & single.items()))[:6]
    row = int(np.argmax(sum(values[at] for at in places)))
    choices = []
    for pair in readings:
        (a, _), (b, role) = pair.items()
        hits, size = values[a][row], values[b][row] + values[a][row] * (role != "users")
        meaning = f"converted: {columns[a].name}; {role}: {columns[b].name}"
        choices.append(Choice(f"{hits:,.0f} of {size:,.0f} ({meaning})", {"roles": roles(pair)}))
    example = columns[0].place(row) if 0 in places else repr(columns[0].text(row)[:40])
    question = (
        "Cannot tell which pasted columns are the converted and the users. "
        f"Which is right for {example}?"
    )
    return roles(readings[0]), AmbiguousError(question, choices, for_reader=False)


def _role_in(title: str) -> str:
    """Only a whole title counts: "Other users" are not the users, nor is "Unique" a negation."""
    words = " ".join(re.findall(r"[^\W_]+", title.casefold().replace("no.", "number")))
    return next((role for role, pattern in _TITLES.items() if pattern.fullmatch(words)), "")


def _sums(values: dict[int, np.ndarray], places: list[int]) -> list[tuple[int, int]]:
    """Each (part, total) where two columns add up to a third."""
    triples = permutations(places[:8], 3)
    return [(a, c) for a, b, c in triples if (values[a] + values[b] == values[c]).all()]


def _is_rate(rate: np.ndarray, pair: Pair, values: dict[int, np.ndarray]) -> bool:
    (a, _), (b, role) = pair.items()
    actual = values[a] / np.maximum(values[b] + values[a] * (role != "users"), 1)
    return any(np.allclose(rate / scale, actual, 0, 0.0051) for scale in (1, 100))
