"""Files and data frames in, checked columns and counts out."""

from fitwidgets.tables.counting import count_groups
from fitwidgets.tables.pasting import parse_counts
from fitwidgets.tables.points import regression_columns
from fitwidgets.tables.reading import read_table
from fitwidgets.tables.sources import describe_columns
from fitwidgets.tables.table import Table
from fitwidgets.tables.writing import write_csv

__all__ = [
    "Table",
    "count_groups",
    "describe_columns",
    "parse_counts",
    "read_table",
    "regression_columns",
    "write_csv",
]
