"""The largest tables accepted. A lazy frame has no limit on its rows."""

MAX_FILE_BYTES = 500_000_000
"""For a workbook, its size once unpacked."""
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000
MAX_DISTINCT_CELLS = 12_000_000
"""Each is a Python string of about 150 bytes; a cell that repeats costs four."""
MAX_LINE_CHARACTERS = 2_000_000
MAX_OUTCOME_VALUES = 1_000
MAX_PASTED_CHARACTERS = 5_000_000


def require_within_limits(rows: int, columns: int) -> None:
    for size, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise too_large(limit, what)


def too_large(limit: int, what: str) -> ValueError:
    return ValueError(
        f"The file has more than {limit:,} {what}, the most that read_table accepts. "
        "Open it with DuckDB or polars.scan_csv, and pass that frame instead."
    )
