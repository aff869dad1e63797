"""Python's values as JSON, with every digit that they have.

numpy and pandas are looked up among the loaded modules: if one is not loaded, no value is its.
"""

from __future__ import annotations

import datetime
import enum
import json
import math
import operator
import sys
import uuid
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import PurePath
from typing import Any


class Unwritable(ValueError):
    """A value or a name that JSON cannot hold as it is."""


_dumps = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: Any) -> str:
    """NaN and the infinities are written as Python writes them, and recount reads them so."""
    # Nearly all values are of these types, and the general encoder is slow to start for each.
    kind = type(value)
    if kind is int or (kind is float and math.isfinite(value)):
        return repr(value)
    if kind is str:
        return _dumps(value)
    if kind is bool:
        return "true" if value else "false"
    if value is None:
        return "null"
    if isinstance(value, enum.Enum):
        return to_json(value.value)
    if isinstance(value, (str, int, float)):
        return _dumps(value)
    if isinstance(value, Mapping):
        return to_object(field_openings(value.keys()), map(to_json, value.values()))
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(to_json, value)) + "]"
    if isinstance(value, Decimal):
        return "NaN" if value.is_nan() else str(value)
    return to_json(_simplified(value))


def to_object(openings: Iterable[str], values: Iterable[str]) -> str:
    return "{" + ",".join(map(operator.add, openings, values)) + "}"


def field_openings(labels: Iterable[Any]) -> list[str]:
    """Each field's `"name":`. Labels such as 1 and "1" are refused, as one would hide the other."""
    names: dict[str, None] = {}
    for label in labels:
        name = name_of(label)
        if name in names:
            raise Unwritable(f"two fields are named `{name}`")
        names[name] = None
    return [_dumps(name) + ":" for name in names]


def name_of(label: Any) -> str:
    """A label of several levels, as `groupby().agg()` makes them, is joined with `_`."""
    if isinstance(label, tuple):
        return "_".join(name for name in map(name_of, label) if name)
    if isinstance(label, enum.Enum):
        return name_of(label.value)
    return str(label)


def seconds(steps: int, digits: int) -> Decimal:
    """A duration in seconds, as recount reads one from Parquet. A step is 10^-digits seconds."""
    return Decimal(f"{steps}e-{digits}")


def as_written(number: Any, shortest: str) -> Decimal:
    """A float of another width than Python's, as recount reads one from Parquet.

    Its shortest decimal keeps a float32 of 0.7 from being below 0.7. A whole number stays exact.
    """
    return Decimal(int(number)) if number.is_integer() else Decimal(shortest)


def _simplified(value: Any) -> Any:
    """An equal value of a type that is nearer to JSON's."""
    if pandas := sys.modules.get("pandas"):
        if value is pandas.NA or value is pandas.NaT:
            return None
        if isinstance(value, pandas.Timedelta):
            return value.to_timedelta64()
        if isinstance(value, (pandas.Period, pandas.Interval)):
            return str(value)
    if (numpy := sys.modules.get("numpy")) and isinstance(value, (numpy.generic, numpy.ndarray)):
        return _from_numpy(value, numpy)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return seconds(value // datetime.timedelta(microseconds=1), 6)
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, uuid.UUID):
        return str(value)
    raise _no_form(value)


def _from_numpy(value: Any, numpy: Any) -> Any:
    if isinstance(value, numpy.ndarray):
        if value is numpy.ma.masked:
            return None
        return list(value) if value.ndim else value[()]
    if isinstance(value, (numpy.datetime64, numpy.timedelta64)) and numpy.isnat(value):
        return None
    if isinstance(value, numpy.datetime64):
        return _numpy_moment(value, numpy)
    if isinstance(value, numpy.timedelta64):
        return _numpy_duration(value, numpy)
    if isinstance(value, numpy.floating):
        return as_written(value, numpy.format_float_scientific(value, unique=True))
    if isinstance(value, (numpy.integer, numpy.bool_)):
        return value.item()
    raise _no_form(value)


def _numpy_moment(value: Any, numpy: Any) -> str:
    unit, _ = numpy.datetime_data(value.dtype)
    return str(value.astype("datetime64[s]") if unit in ("h", "m") else value)


def _numpy_duration(value: Any, numpy: Any) -> Decimal:
    unit, multiple = numpy.datetime_data(value.dtype)
    steps = int(value.astype("int64")) * multiple
    whole = {"W": 604_800, "D": 86_400, "h": 3_600, "m": 60, "s": 1}
    digits = {"ms": 3, "us": 6, "ns": 9, "ps": 12, "fs": 15, "as": 18}
    if unit in whole:
        return seconds(steps * whole[unit], 0)
    if unit in digits:
        return seconds(steps, digits[unit])
    raise Unwritable(f"`{value}` is no fixed number of seconds")


def _no_form(value: Any) -> Unwritable:
    return Unwritable(f"a value of type `{type(value).__name__}` has no form in JSON")
