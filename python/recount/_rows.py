"""Whatever is given as rows, as files that the program can read."""

from __future__ import annotations

import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from ._frames import Column, columns_of
from ._problems import CannotRun, bad_rows
from ._program import PathLike
from ._values import Unwritable, field_openings, name_of, to_json, to_object


class Frame(Protocol):
    """A frame or a series of pandas or Polars, neither of which has to be installed."""

    def head(self) -> Any: ...


Table = Frame | Iterable[Mapping[Any, Any]]
Rows = PathLike | Iterable[PathLike] | Table | Mapping[str, Table]

DEFAULT_NAME = "rows.jsonl"
BUILT_IN_COLUMNS = {"_file", "_line", "_run", "_date", "_kind"}
KINDS = "give a path, a list of paths, a list of dicts, or a pandas or Polars frame"


@contextlib.contextmanager
def as_arguments(rows: Any, project: PathLike) -> Iterator[list[str]]:
    """The arguments by which a command reads these rows. Files made here go when the block ends."""
    if isinstance(rows, (str, os.PathLike)):
        rows = [rows]
    elif isinstance(rows, Iterator):
        rows = list(rows)
    is_list = isinstance(rows, (list, tuple)) and len(rows) > 0
    if is_list and all(isinstance(item, (str, os.PathLike)) for item in rows):
        yield [path_from(project, path) for path in rows]
        return
    tables = rows if isinstance(rows, Mapping) else {DEFAULT_NAME: rows}
    with tempfile.TemporaryDirectory(prefix="recount-") as folder:
        for name, table in tables.items():
            _write(Path(folder), name, table)
        # The format is stated, so that no rows are mistaken for a harness's log.
        yield ["--input=jsonl", folder]


def path_from(project: PathLike, path: PathLike) -> str:
    """Paths start at Python's working folder, while the program works in the project's."""
    whole, folder = Path(os.path.abspath(path)), os.path.abspath(project)
    if whole.is_relative_to(folder):
        return os.path.join(".", whole.relative_to(folder))
    return str(whole)


def _write(folder: Path, name: object, table: Any) -> None:
    if not isinstance(name, str) or not name.endswith(".jsonl"):
        raise bad_rows(
            f"a dict gives each table under a file's name, and `{name}` does not end in `.jsonl`",
            "write `{'gold.jsonl': frame}`; for a dict of columns, make a frame of it first",
        )
    if "\\" in name or any(not step or step.startswith((".", "__")) for step in name.split("/")):
        raise bad_rows(f"`{name}` cannot name a file of a run", "use a name such as `a/b.jsonl`")
    place = folder / name
    try:
        if not place.is_relative_to(folder):
            raise OSError("it names a drive")
        place.parent.mkdir(parents=True, exist_ok=True)
        # Two names that this system takes for one must not overwrite each other.
        file = place.open("xb")
    except OSError as error:
        raise bad_rows(f"cannot write `{name}`: {error}", "choose another name") from error
    with file:
        columns = columns_of(table)
        file.writelines(_lines_of_dicts(table) if columns is None else _lines_of_frame(columns))


def _lines_of_dicts(rows: Any) -> Iterator[bytes]:
    if not isinstance(rows, Iterable) or isinstance(rows, (str, bytes, Mapping)):
        raise bad_rows(f"a value of type `{type(rows).__name__}` holds no rows", KINDS)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise bad_rows(f"row {number} is of type `{type(row).__name__}`, not a dict", KINDS)
        values = [_field(label, number, value) for label, value in row.items()]
        yield _line(number, _openings(row.keys()), values)


def _lines_of_frame(columns: list[Column]) -> Iterator[bytes]:
    labels = [label for label, _ in columns]
    openings = _openings(labels)
    for number, row in enumerate(zip(*(values for _, values in columns), strict=True), 1):
        yield _line(number, openings, map(_field, labels, itertools.repeat(number), row))


def _openings(labels: Iterable[Any]) -> list[str]:
    labels = list(labels)
    for name in BUILT_IN_COLUMNS.intersection(map(name_of, labels)):
        message = f"recount has a column `{name}` of its own, which would hide yours"
        raise bad_rows(message, "rename yours, or drop it")
    try:
        return field_openings(labels)
    except Unwritable as error:
        raise bad_rows(str(error), "rename one of them; a frame's index counts too") from None


def _field(label: Any, number: int, value: Any) -> str:
    try:
        return to_json(value)
    except (ValueError, RecursionError) as error:
        raise _unwritable(f"`{name_of(label)}` of row {number}", error) from None


def _line(number: int, openings: list[str], values: Iterable[str]) -> bytes:
    try:
        return (to_object(openings, values) + "\n").encode()
    except UnicodeEncodeError:
        raise _unwritable(f"row {number}", "it holds half of a surrogate pair") from None


def _unwritable(place: str, cause: object) -> CannotRun:
    help = "turn it into numbers, text, lists and dicts, or leave it out"
    return bad_rows(f"cannot write {place}: {cause}", help)
