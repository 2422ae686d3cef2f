"""Opens the CSV that a widget saved, with every row and in its order."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitwidgets.tables import labels
from fitwidgets.tables.count.outcomes import checked_pairs
from fitwidgets.tables.read.files import read_table
from fitwidgets.tables.read.layout import SAVED_FUNNEL


def read_saved_groups(source: Any, **options: Any) -> dict[str, tuple[int, int]]:
    r"""(converted, users) by name, from `Funnel.to_csv`. The arguments are `read_table`'s.

    >>> read_saved_groups(b"group,converted,users\nb,1,2\na,3,4\n")
    {'b': (1, 2), 'a': (3, 4)}
    """
    table = read_table(source, **{"match_case": True, **options})
    columns = {name.lower(): table.column(name) for name in table}
    if not columns.keys() >= set(SAVED_FUNNEL):
        raise ValueError(
            f"A saved funnel has the columns group, converted and users, not {list(table)[:8]}."
        )
    group, converted, users = (columns[name] for name in SAVED_FUNNEL)
    names = group.by_row(np.array(labels.name_blank(list(group.levels)), object)).tolist()
    counts = np.array(checked_pairs(converted, users, group.place)).T
    if np.isnan(counts).any() or len(set(names)) < len(names):
        raise ValueError("A saved funnel has one row for each group, with both of its counts.")
    return dict(zip(names, map(tuple, counts.astype(np.int64).tolist()), strict=True))


def read_saved_points(
    source: Any, **options: Any
) -> tuple[NDArray[Any], NDArray[Any], tuple[str, str]]:
    """x, y and their names, from `Regression.to_csv`. The arguments are `read_table`'s."""
    table = read_table(source, **options)
    if len(table) != 2:
        raise ValueError(f"Saved points have two columns, x and y, but this file has {len(table)}.")
    x, y = map(table.column, table)
    return x.measures(), y.measures(), (x.name, y.name)
