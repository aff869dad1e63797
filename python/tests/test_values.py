"""What is sealed is what was in the frame."""

import datetime as dt
import enum
import gzip
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import recount

BIG = 2**53 + 1
INSTANT = "2026-01-02T03:04:05.000000006"


class Colour(enum.Enum):
    RED = "red"


def sealed(rows):
    """The sealed rows, with exact decimals, and with NaN and the infinities as words."""
    recount.publish(rows, "r")
    lines = gzip.decompress(Path("published/r/data/rows.jsonl.gz").read_bytes()).splitlines()
    return [json.loads(line, parse_float=Decimal, parse_constant=str) for line in lines]


def column(rows):
    return [row["x"] for row in sealed(rows)]


def test_each_scalar_keeps_its_value():
    cases = [
        (None, None),
        (pd.NA, None),
        (pd.NaT, None),
        (np.datetime64("NaT", "s"), None),
        (np.ma.masked, None),
        (float("nan"), "NaN"),
        (np.float32("nan"), "NaN"),
        (np.float32("-inf"), "-Infinity"),
        (float("inf"), "Infinity"),
        (0.1 + 0.2, Decimal("0.30000000000000004")),
        (np.float64(0.1), Decimal("0.1")),
        (np.float32(0.7), Decimal("0.7")),
        (np.float32(2**31), 2**31),
        (10**30 + 1, 10**30 + 1),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (Decimal("0.10000000000000000001"), Decimal("0.10000000000000000001")),
        (np.str_('é\n"\u2028'), 'é\n"\u2028'),
        (Colour.RED, "red"),
        (dt.date(2026, 1, 2), "2026-01-02"),
        (pd.Timestamp(INSTANT, tz="Asia/Tokyo"), INSTANT + "+09:00"),
        (np.datetime64(INSTANT), INSTANT),
        (np.datetime64("2026-01-02T03"), "2026-01-02T03:00:00"),
        (dt.timedelta(days=-1, microseconds=1), Decimal("-86399.999999")),
        (pd.Timedelta(1, "ns"), Decimal("1e-9")),
        (np.timedelta64(2, "h"), 7200),
        (np.array([[1, BIG]]), [[1, BIG]]),
        (np.array(5), 5),
        ({1: (np.int8(2), None)}, {"1": [2, None]}),
    ]
    assert column([{"x": given} for given, _ in cases]) == [kept for _, kept in cases]


def test_booleans_stay_booleans():
    assert repr(column([{"x": x} for x in (True, np.False_, 1)])) == "[True, False, 1]"


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        (pd.Series([BIG, 1]), [BIG, 1]),
        (pd.Series([BIG, None], dtype="Int64"), [BIG, None]),
        (pd.Series([BIG, None], dtype="Int64").astype("category"), [BIG, None]),
        (pd.Series([True, None], dtype="boolean"), [True, None]),
        (pd.Series([0.7, None], dtype="float32"), [Decimal("0.7"), "NaN"]),
        (pd.Series([0.7, None], dtype="Float32"), [Decimal("0.7"), None]),
        (pd.Series(["007", None], dtype="string"), ["007", None]),
        (pd.to_datetime(pd.Series([INSTANT, None])), [INSTANT, None]),
        (pd.to_timedelta(pd.Series(["1500ms", None])), [Decimal("1.5"), None]),
        (pd.cut(pd.Series([1, 9]), [0, 5]), ["(0, 5]", None]),
    ],
)
def test_a_pandas_column_beside_floats_keeps_its_values(series, expected):
    assert column(pd.DataFrame({"x": series, "y": [0.5, 1.5]})) == expected


NANOS = pl.Series([INSTANT, None]).str.to_datetime(time_unit="ns")


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        (pl.Series([BIG, None]), [BIG, None]),
        (pl.Series([0.7, float("nan"), None], dtype=pl.Float32), [Decimal("0.7"), "NaN", None]),
        (pl.Series([2**31], dtype=pl.Float32), [2**31]),
        (pl.Series(["a", None], dtype=pl.Categorical), ["a", None]),
        (pl.Series([Decimal("1.10"), None]), [Decimal("1.10"), None]),
        (NANOS, [INSTANT, None]),
        (NANOS.dt.replace_time_zone("Asia/Tokyo"), [INSTANT + "+09:00", None]),
        (NANOS.dt.time(), ["03:04:05.000000006", None]),
        (pl.Series([1, None]).cast(pl.Duration("ns")), [Decimal("1e-9"), None]),
        (NANOS.implode(), [[INSTANT, None]]),
        (NANOS.to_frame("at").to_struct(), [{"at": INSTANT}, {"at": None}]),
        (pl.Series([{"a": [1]}, None, {"a": None}]), [{"a": [1]}, None, {"a": None}]),
    ],
)
def test_a_polars_column_keeps_its_values(series, expected):
    assert column(pl.DataFrame({"x": series}).lazy()) == expected


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.RangeIndex(2), {}),
        (pd.RangeIndex(2, name="qid"), {"qid": 1}),
        (pd.Index(["a", "b"]), {"index": "b"}),
        (pd.Index([False, True]), {"index": True}),
        (pd.MultiIndex([[BIG]], [[-1, 0]], names=["id"]), {"id": BIG}),
        (pd.Index([101, 205]), {"index": 205}),
        (pd.Index([1, 0], name="x"), {}),
        (
            pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["m", None]),
            {"m": "b", "level_1": 2},
        ),
        (pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=[1, 0]), {"1": "b", "0": 2}),
    ],
)
def test_an_index_that_holds_labels_becomes_columns(index, expected):
    assert sealed(pd.DataFrame({"x": [1, 0]}, index=index))[1] == {**expected, "x": 0}


def test_columns_need_not_be_named_by_text():
    frame = pd.DataFrame([[1, 2, 3, 4]], columns=[0, 0.5, ("score", "mean"), ("model", "")])
    assert sealed(frame) == [{"0": 1, "0.5": 2, "score_mean": 3, "model": 4}]
    assert [it.value for it in recount.calc(frame, ['sum("0")', 'sum("0.5")'])] == [1, 2]


def test_the_program_reads_them_as_they_were_meant():
    frame = pd.DataFrame({"id": [BIG, BIG - 1, BIG], "x": np.float32([0.7, 0.7, np.nan])})
    figures = recount.calc(frame, "rate(x >= 0.7)", by="id", missing="exclude")
    found = [(it.group["id"], it.value, it.n, it.json["missing"]) for it in figures]
    assert found == [(str(BIG - 1), 1, 1, 0), (str(BIG), 1, 1, 1)]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ([{"x": 1}, {"x": b"bytes"}], "`x` of row 2: a value of type `bytes`"),
        ([{"x": {1, 2}}], "`set`"),
        ([{"x": np.complex64(1j)}], "`complex64`"),
        ([{"x": np.timedelta64(1, "M")}], "no fixed number of seconds"),
        ([{"x": "\ud800"}], "surrogate"),
        ([{1: 1, "1": 2}], "two fields are named `1`"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "two fields are named `x`"),
        (pd.DataFrame({"x": [1]}, index=pd.Index([2], name="x")), "two fields are named `x`"),
        ([{"x": 1}, [2]], "row 2 is of type `list`"),
        ({"x": [1, 2]}, "a dict of columns"),
        ({"../x.jsonl": [{"x": 1}]}, "cannot name a file"),
        (5, "holds no rows"),
        ([], "empty"),
    ],
)
def test_what_cannot_be_kept_is_refused(given, words):
    with pytest.raises(recount.CannotRun) as raised:
        recount.publish(given, "r")
    assert raised.value.code == "bad-rows"
    assert words in str(raised.value)
    assert not Path("published").exists()
