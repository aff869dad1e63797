"""The columns of pandas and Polars frames, as Python's values.

A frame is read column by column. Read by rows, integers beside floats would become floats.
"""

from __future__ import annotations

import sys
from typing import Any

from ._values import as_written, name_of, seconds

Column = tuple[Any, list[Any]]


def columns_of(data: object) -> list[Column] | None:
    """Each column's label and values, or None if this is no frame."""
    if pandas := sys.modules.get("pandas"):
        if isinstance(data, pandas.Series):
            data = data.to_frame(name="value" if data.name is None else data.name)
        if isinstance(data, pandas.DataFrame):
            return _pandas_columns(data, pandas)
    if polars := sys.modules.get("polars"):
        if isinstance(data, polars.Series):
            data = data.to_frame(name=data.name or "value")
        if isinstance(data, polars.LazyFrame):
            data = data.collect()
        if isinstance(data, polars.DataFrame):
            return [(column.name, _polars_values(column, polars)) for column in data]
    return None


def _pandas_columns(frame: Any, pandas: Any) -> list[Column]:
    own = [(label, _pandas_values(column, pandas)) for label, column in frame.items()]
    index = frame.index
    is_unnamed_count = index.names == [None] and index.dtype.kind in "iu"
    if is_unnamed_count and index.equals(pandas.RangeIndex(len(index))):
        return own
    taken = {name_of(label): values for label, values in own}
    levels = []
    for number, label in enumerate(index.names):
        if isinstance(index, pandas.MultiIndex):
            values = _decoded(index.codes[number], _pandas_values(index.levels[number], pandas))
        else:
            values = _pandas_values(index, pandas)
        if label is None:
            # These are the names that `reset_index` gives.
            label = "index" if index.nlevels == 1 and "index" not in taken else f"level_{number}"
        elif repr(taken.get(name_of(label))) == repr(values):
            # `set_index(drop=False)` leaves a column in both places. `==` would fail on NaN or NA.
            continue
        levels.append((label, values))
    return levels + own


def _pandas_values(column: Any, pandas: Any) -> list[Any]:
    dtype = column.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        return _decoded(column.array.codes, _pandas_values(dtype.categories, pandas))
    values: list[Any] = column.tolist()
    stored = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))
    if getattr(dtype, "kind", None) == "f" and stored.itemsize < 8:
        # `tolist` widens a float, and so adds digits that it never had.
        return [stored.type(value) if isinstance(value, float) else value for value in values]
    return values


def _decoded(codes: Any, labels: list[Any]) -> list[Any]:
    """pandas would turn integer labels into floats if any row lacked one."""
    return [None if code < 0 else labels[code] for code in codes.tolist()]


def _polars_values(column: Any, polars: Any) -> list[Any]:
    """Python's own types would drop nanoseconds and widen floats, so Polars spells those out."""
    dtype = column.dtype
    if dtype == polars.Datetime:
        column = column.dt.to_string("%Y-%m-%dT%H:%M:%S%.f" + ("%:z" if dtype.time_zone else ""))
    elif dtype == polars.Time:
        column = column.dt.to_string("%H:%M:%S%.f")
    elif dtype.is_float() and dtype != polars.Float64:
        spelt = zip(column, column.cast(polars.String), strict=True)
        return [None if number is None else as_written(number, text) for number, text in spelt]
    elif dtype == polars.Duration:
        digits = {"ms": 3, "us": 6, "ns": 9}[dtype.time_unit]
        return [None if steps is None else seconds(steps, digits) for steps in column.to_physical()]
    elif dtype == polars.Struct:
        fields = {field.name: _polars_values(field, polars) for field in column.struct.unnest()}
        return [
            None if is_null else {name: values[row] for name, values in fields.items()}
            for row, is_null in enumerate(column.is_null())
        ]
    elif dtype in (polars.List, polars.Array):
        return [None if inner is None else _polars_values(inner, polars) for inner in column]
    values: list[Any] = column.to_list()
    return values
