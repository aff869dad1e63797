"""What recount finds wrong, as values, exceptions and warnings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

MOST_PROBLEMS_IN_A_MESSAGE = 10


@dataclass(frozen=True)
class Problem:
    """One fault. Its `code`, such as `wrong-number`, is the same in every release."""

    code: str
    message: str
    severity: str = "error"
    file: str | None = None
    line: int | None = None
    notes: tuple[str, ...] = ()
    help: str | None = None

    def __str__(self) -> str:
        lines = [f"{self.severity}[{self.code}]: {self.message}"]
        if self.file:
            lines.append(f"  at {self.file}" + (f":{self.line}" if self.line else ""))
        lines += [f"  note: {note}" for note in self.notes]
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(lines)


def problems_in(answer: Mapping[str, Any]) -> tuple[Problem, ...]:
    return tuple(
        Problem(
            code=problem["code"],
            message=problem["message"],
            severity=problem["severity"],
            file=problem.get("file"),
            line=problem.get("line"),
            notes=tuple(problem.get("notes") or ()),
            help=problem.get("help"),
        )
        for problem in answer.get("problems", ())
    )


class RecountError(Exception):
    """A command failed. `problems` holds its errors, and `json` all that it printed."""

    def __init__(self, problems: Sequence[Problem], json: Mapping[str, Any] | None = None) -> None:
        super().__init__(problems, json)
        self.problems = tuple(problems)
        self.json = json or {}

    @property
    def code(self) -> str:
        """The code of the first error."""
        return self.problems[0].code

    def __str__(self) -> str:
        shown = [str(problem) for problem in self.problems[:MOST_PROBLEMS_IN_A_MESSAGE]]
        if len(self.problems) > len(shown):
            shown.append(f"and {len(self.problems) - len(shown)} more, which `problems` lists")
        return "\n".join(shown)


class CheckFailed(RecountError):
    """Something is wrong with the evidence or the claims. The command's exit code is 1."""


class CannotRun(RecountError):
    """The command could not run, as with a bad argument or unreadable rows. Its exit code is 2."""


class RecountWarning(UserWarning):
    """A problem that does not fail the command."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    @property
    def code(self) -> str:
        return self.problem.code


def bad_rows(message: str, help: str) -> CannotRun:
    return CannotRun([Problem("bad-rows", message, help=help)])
