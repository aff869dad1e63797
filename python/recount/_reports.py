"""What `publish` and `check` give back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ._problems import Problem, problems_in


@dataclass(frozen=True)
class Run:
    """The outcome of `publish`."""

    name: str
    state: str
    """It is `sealed`, `unchanged` if this very run was there already, or `dry-run`."""
    hash: str | None
    rows: int
    notes: tuple[str, ...]
    json: Mapping[str, Any] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Claim:
    """A written number, and the address of the figure that it states."""

    file: str
    line: int
    text: str
    address: str


@dataclass(frozen=True, repr=False)
class Report:
    """A check that passed. One that fails raises `CheckFailed` instead."""

    claims: tuple[Claim, ...]
    checked: int
    unchecked: int
    """It counts the numbers that are bound to no figure, of which a pass says nothing."""
    warnings: tuple[Problem, ...]
    notes: tuple[str, ...]
    json: Mapping[str, Any] = field(compare=False)

    def __repr__(self) -> str:
        counts = f"{self.checked} checked, {self.unchecked} unchecked"
        tally = ("draft " if self.json["draft"] else "") + f"numbers: {counts}"
        warnings = [f"warning[{problem.code}]: {problem.message}" for problem in self.warnings]
        return "\n".join([tally, *warnings, *(f"note: {note}" for note in self.notes)])


def run_of(json: Mapping[str, Any]) -> Run:
    rows = sum(source["rows"] or 0 for source in json["record"]["sources"])
    return Run(json["name"], json["state"], json["hash"], rows, tuple(json["notes"]), json)


def report_of(json: Mapping[str, Any]) -> Report:
    return Report(
        claims=tuple(
            Claim(claim["file"], claim["line"], claim["text"], claim["address"])
            for claim in json["claims"]
        ),
        checked=json["numbers"]["checked"],
        unchecked=json["numbers"]["unchecked"],
        warnings=problems_in(json),
        notes=tuple(json["notes"]),
        json=json,
    )
