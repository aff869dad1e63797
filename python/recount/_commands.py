"""The commands as functions. A keyword is the flag of the same name."""

from __future__ import annotations

import dataclasses
import datetime
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from ._figures import Figure, Figures, figure_of
from ._program import PathLike, call
from ._reports import Report, Run, report_of, run_of
from ._rows import Rows, as_arguments
from ._values import name_of

Names = str | Sequence[str]


def calc(
    rows: Rows,
    metric: Names,
    *,
    where: Names = (),
    by: Names = (),
    vs: str | None = None,
    as_: Literal["ratio", "change"] | None = None,
    unit: Names = (),
    per: Names = (),
    strata: Names = (),
    missing: Literal["error", "exclude", "zero"] | None = None,
    interval: str | None = None,
    level: float | None = None,
    expect: str | None = None,
    methodology: PathLike | None = None,
    flags: Sequence[str] = (),
) -> Figures:
    """Computes each metric, such as `rate(correct)`, on the rows. It needs no project.

    `flags` takes any other flags of `recount calc`, as in `["--key", "qid"]`.
    """
    if not metric:
        raise ValueError("calc needs a metric, such as 'rate(correct)'")
    options = _flags(
        metric=_expressions("metric", metric),
        where=_expressions("where", where),
        by=by,
        vs=None if vs is None else _expressions("vs", vs),
        as_=as_,
        unit=unit,
        per=per,
        strata=strata,
        missing=missing,
        interval=interval,
        level=level,
        expect=expect,
        methodology=methodology,
    )
    with as_arguments(rows, ".") as files:
        answer = call(["calc", *options, *files, *_words(flags)], ".")
    figures = Figures(map(figure_of, answer["figures"]))
    figures.notes = tuple(answer["notes"])
    return figures


def publish(
    rows: Rows,
    name: str | None = None,
    *,
    series: str | None = None,
    title: str | None = None,
    kind: str | None = None,
    date: datetime.date | str | None = None,
    meta: Mapping[str, object] | None = None,
    methodology: str | None = None,
    supersedes: Names = (),
    reason: str | None = None,
    expect_rows: int | None = None,
    keep: Names | None = None,
    drop: Names = (),
    illustrative: bool = False,
    dry_run: bool = False,
    flags: Sequence[str] = (),
    project: PathLike = ".",
) -> Run:
    """Seals the rows as the run `name`, or as the next run of a series.

    A failed gate raises `CheckFailed`, and seals nothing.
    """
    if keep is not None and len(keep) == 0:
        raise ValueError("`keep` names no column; leave it out to keep them all")
    if isinstance(date, datetime.datetime):
        date = date.date()
    meta = meta or {}
    if any("=" in str(key) for key in meta):
        raise ValueError("a key of `meta` cannot hold `=`")
    options = _flags(
        name=name,
        series=series,
        title=title,
        kind=kind,
        date=date,
        meta=[f"{key}={value!s}" for key, value in meta.items()],
        methodology=methodology,
        supersedes=supersedes,
        reason=reason,
        expect_rows=expect_rows,
        keep=keep,
        drop=drop,
        illustrative=bool(illustrative),
        dry_run=bool(dry_run),
    )
    with as_arguments(rows, project) as files:
        return run_of(call(["publish", *options, *files, *_words(flags)], project))


def figure(address: str, *, draft: bool = False, project: PathLike = ".") -> Figure:
    """Recomputes the figure at an address, such as `main/accuracy?model=new`."""
    answer = call(["explain", *_flags(draft=draft), "--", address], project)
    whole = figure_of(answer["figure"])
    cautions = tuple(_cautions(answer["derivation"]["runs"]))
    whole = dataclasses.replace(
        whole, metric=answer["address"], notes=whole.notes + cautions, cautions=cautions
    )
    if answer["part"] == "value":
        return whole
    # The interval and the count of successes are the whole figure's, and not its part's.
    return dataclasses.replace(
        whole,
        value=answer["number"],
        text=answer["number_text"],
        detail=f"{answer['part']} of {whole.text}, {whole.detail}",
        interval=None,
        k=None,
    )


def check(
    project: PathLike = ".", *, strict: bool = False, base: str | None = None, draft: bool = False
) -> Report:
    """Checks a project's folder or its site's URL, and raises `CheckFailed` unless all holds."""
    options = _flags(strict=strict, base=base, draft=draft)
    if isinstance(project, str) and project.lower().startswith(("http://", "https://")):
        return report_of(call(["check", *options, project], "."))
    return report_of(call(["check", *options], project))


def update(project: PathLike = ".", *, draft: bool = False) -> list[dict[str, Any]]:
    """Rewrites the stale numbers and tables in the documents, and returns the changes."""
    changes: list[dict[str, Any]] = call(["update", *_flags(draft=draft)], project)["changes"]
    return changes


def build(
    project: PathLike = ".", *, out: PathLike | None = None, base_url: str | None = None
) -> Path:
    """Checks the project, writes its site, and returns the site's folder."""
    options = _flags(out=out and os.path.abspath(out), base_url=base_url)
    return Path(os.path.abspath(project), call(["build", *options], project)["site"]["folder"])


def _cautions(runs: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for run in runs:
        if run["draft"]:
            yield f"{run['run']} is a draft, and is not sealed"
        if run["illustrative"]:
            yield f"the rows of {run['run']} are illustrative"
        if run["superseded_by"]:
            yield f"{run['run']} is superseded by {run['superseded_by']}"


def _expressions(keyword: str, given: object) -> list[str]:
    """A mask, a dict or a truth value would turn into some other condition without a word."""
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, (list, tuple)) or not all(isinstance(text, str) for text in texts):
        raise TypeError(
            f"`{keyword}` takes expressions as text, such as \"model = 'new'\"; "
            "to use a mask, filter the frame first"
        )
    return list(texts)


def _flags(**options: object) -> list[str]:
    """Each value is joined to its flag, so that none can be taken for a flag itself."""
    words = []
    for keyword, given in options.items():
        flag = "--" + keyword.rstrip("_").replace("_", "-")
        if given is True:
            words.append(flag)
        elif isinstance(given, os.PathLike):
            words.append(f"{flag}={os.fspath(given)}")
        elif isinstance(given, Iterable) and not isinstance(given, str):
            words += [f"{flag}={name_of(value)}" for value in given]
        elif given is not None and given is not False:
            words.append(f"{flag}={given!s}")
    return words


def _words(flags: Sequence[str]) -> list[str]:
    if isinstance(flags, str):
        raise TypeError("`flags` is a list of words, as in ['--key', 'qid']")
    return list(flags)
