"""The same columns as each kind of table that users pass."""

import csv
import io

import pytest

import fitwidgets as fw
from fitwidgets.tables import AmbiguousError, write_csv

EAGER = ["mapping", "file", "pandas", "pandas-arrow", "polars", "arrow"]
LAZY = ["polars-lazy", "duckdb", "dask"]
ENGINES = EAGER + LAZY


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return fw.read_table(io.BytesIO(data), **options)


def as_table(engine, columns):
    if engine == "mapping":
        return columns
    if engine == "file":
        return read(write_csv(columns))
    arrow = pytest.importorskip("pyarrow").table(columns)
    if engine == "arrow":
        return arrow
    if engine.startswith("polars"):
        frame = pytest.importorskip("polars").from_arrow(arrow)
        return frame.lazy() if engine == "polars-lazy" else frame
    if engine == "duckdb":
        return pytest.importorskip("duckdb").from_arrow(arrow)
    pd = pytest.importorskip("pandas")
    if engine == "pandas-arrow":
        return arrow.to_pandas(types_mapper=pd.ArrowDtype)
    if engine == "dask":
        return pytest.importorskip("dask.dataframe").from_pandas(arrow.to_pandas(), npartitions=3)
    return pd.DataFrame(columns)


def asked(task):
    """The question that a task raises."""
    with pytest.raises(AmbiguousError) as caught:
        task()
    question = caught.value
    assert question.choices
    assert "=" not in question.question and "read_table" not in question.question
    assert all(f"{name}=" in str(question) for _, options in question.choices for name in options)
    return question


def columns_of(text):
    """A clean CSV as typed columns, the way a frame's own reader would give them."""
    header, *rows = csv.reader(io.StringIO(text))
    columns = {}
    for name, cells in zip(header, zip(*rows, strict=True), strict=True):
        try:
            columns[name] = [float(cell) if cell else None for cell in cells]
        except ValueError:
            columns[name] = [cell or None for cell in cells]
    return columns


def from_csv(engine, text):
    return read(text) if engine == "file" else as_table(engine, columns_of(text))
