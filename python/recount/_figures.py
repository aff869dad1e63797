"""Figures, and how a notebook shows them. Every number and its wording come from the program."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

# Notebooks typeset whatever stands between two dollar signs, except under these classes.
NO_MATHS = 'class="tex2jax_ignore mathjax_ignore"'


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    level: float
    method: str


@dataclass(frozen=True, repr=False)
class Figure:
    """A metric on some rows. `json` holds every field, such as `se`, `p` and `excluded`."""

    metric: str
    group: Mapping[str, str]
    value: float | None
    """It is None if the figure is undefined, and `notes` then says why."""
    n: int
    k: int | None
    interval: Interval | None
    text: str
    """The value as recount prints it, such as `66.7%`."""
    detail: str
    """The n, the rows left out and the interval, such as `n = 3, 95% CI 20.8–93.9%`."""
    notes: tuple[str, ...]
    json: Mapping[str, Any] = field(compare=False)
    cautions: tuple[str, ...] = ()
    """Those of its notes that say that a run is a draft, illustrative or superseded."""

    def __repr__(self) -> str:
        return "; ".join([f"{self.text} ({self.detail})", *self.cautions])

    def _repr_html_(self) -> str:
        name = escape(_name(self))
        line = f"{name}: <strong>{escape(self.text)}</strong> ({escape(self.detail)})"
        return f"<div {NO_MATHS}>{line}{_notes_html(self.notes)}</div>"


class Figures(list[Figure]):
    """What `calc` gives: a figure for each metric in each group. A notebook shows it as a table."""

    notes: tuple[str, ...] = ()
    """They are about the rows as a whole."""

    def __repr__(self) -> str:
        lines = [f"{_name(figure)}: {figure}" for figure in self] or ["no figures"]
        return "\n".join(lines + [f"note: {note}" for note in self._all_notes()])

    def _repr_html_(self) -> str:
        columns = list(self[0].group) if self else []
        head = _row_html("th", [*columns, "metric", "value", "n and interval"])
        body = "".join(
            _row_html("td", [*_keys(figure).values(), figure.metric, figure.text, figure.detail])
            for figure in self
        )
        table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
        return f"<div {NO_MATHS}>{table}{_notes_html(self._all_notes())}</div>"

    def _all_notes(self) -> list[str]:
        own = [f"{_name(figure)}: {note}" for figure in self for note in figure.notes]
        return [*self.notes, *own]


def figure_of(json: Mapping[str, Any]) -> Figure:
    text, bounds = json["text"], json["interval"]
    undefined = [f"undefined: {json['undefined']}"] if json["undefined"] else []
    return Figure(
        metric=json["metric"],
        group=json["group"],
        value=json["value"],
        n=json["n"],
        k=json["k"],
        interval=bounds
        and Interval(bounds["low"], bounds["high"], bounds["level"], bounds["method"]),
        text=text["value"],
        detail=", ".join(filter(None, [text["n"], text["interval"]])),
        notes=(*undefined, *text["notes"]),
        json=json,
    )


def _keys(figure: Figure) -> dict[str, str]:
    return {column: key or "(missing)" for column, key in figure.group.items()}


def _name(figure: Figure) -> str:
    keys = [f"{column} = {key}" for column, key in _keys(figure).items()]
    return ", ".join([figure.metric, *keys])


def _row_html(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _notes_html(notes: Iterable[str]) -> str:
    return "".join(f"<div><small>{escape(note)}</small></div>" for note in notes)
