"""A simulated product funnel, in which we know which effects are real."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.tables import Table
from fitwidgets.tables.frames.arrays import to_column

_USERS = 18_000
_CONVERTED = 1_640
# Each level's share of the users, and how it multiplies the chance of converting.
_REAL_EFFECTS = {
    "device": {"Desktop": (0.45, 2.9), "Mobile": (0.55, 1.0)},
    "referrer": {
        "Search": (0.4, 1.0),
        "Direct": (0.25, 1.2),
        "Social": (0.2, 0.55),
        "Email": (0.15, 1.7),
    },
    "visitor": {"New": (0.7, 1.0), "Returning": (0.3, 1.5)},
}
_NOISE = {
    "weekday": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    "button_colour": ["Blue", "Green"],
    "campaign": [f"Campaign {number:03}" for number in range(1, 901)],
}


def product_funnel() -> Table:
    """18,000 simulated users, one a row, of whom 9.1% `converted`.

    `device`, `referrer`, `visitor` and `load_seconds` change the chance of converting. `weekday`,
    `button_colour` and `campaign` are noise, `user_id` is different for everyone, and
    `saw_receipt` restates the outcome.

    >>> int(product_funnel()["converted"].sum())
    1640
    """
    random = np.random.RandomState(0)
    columns: dict[str, NDArray[Any]] = {"user_id": np.arange(_USERS, dtype=np.int64) + 100_001}
    weight = np.ones(_USERS)
    for name, levels in _REAL_EFFECTS.items():
        shares, effects = np.array(list(levels.values())).T
        drawn = random.choice(len(levels), _USERS, p=shares)
        columns[name] = np.array(list(levels))[drawn]
        weight *= effects[drawn]
    columns["load_seconds"] = np.round(random.lognormal(0.7, 0.5, _USERS), 2)
    weight *= np.exp(-0.2 * columns["load_seconds"])
    for name, names in _NOISE.items():
        columns[name] = np.array(names)[random.randint(len(names), size=_USERS, dtype=np.int32)]
    # Everyone draws a ticket, shortened by their weight, and the shortest convert.
    tickets = random.random_sample(_USERS) / weight
    converted = tickets < np.sort(tickets)[_CONVERTED]
    columns["saw_receipt"] = np.where(converted, "Yes", "No")
    columns["converted"] = converted.astype(np.int64)
    return Table(
        [to_column(name, values) for name, values in columns.items()],
        source="Simulated by fitwidgets; no real users. Its size, overall rate and device gap "
        "follow the example in David Robinson's \"Pseudo-R²: A Metric for Quantifying "
        'Interestingness" (Heap, 2021).',
        licence="MIT, like fitwidgets.",
    )
