"""Files and data frames in, checked columns and counts out."""

from fitwidgets.tables.count.counting import count_groups
from fitwidgets.tables.frames.points import (
    ModelColumns,
    Variable,
    model_columns,
    regression_columns,
)
from fitwidgets.tables.frames.sources import describe_columns
from fitwidgets.tables.frames.uses import ColumnList, list_columns
from fitwidgets.tables.questions import AmbiguousError, Choice
from fitwidgets.tables.read.files import read_table
from fitwidgets.tables.read.pasting import Paste, parse_counts, read_paste
from fitwidgets.tables.read.roles import ROLES
from fitwidgets.tables.read.saved import read_saved_groups, read_saved_points
from fitwidgets.tables.read.typed import parse_count, parse_number, parse_row
from fitwidgets.tables.read.writing import write_csv
from fitwidgets.tables.table import Table

__all__ = [
    "ROLES",
    "AmbiguousError",
    "Choice",
    "ColumnList",
    "ModelColumns",
    "Paste",
    "Table",
    "Variable",
    "count_groups",
    "describe_columns",
    "list_columns",
    "model_columns",
    "parse_count",
    "parse_counts",
    "parse_number",
    "parse_row",
    "read_paste",
    "read_saved_groups",
    "read_saved_points",
    "read_table",
    "regression_columns",
    "write_csv",
]
