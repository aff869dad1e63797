"""Finding and running the `recount` program."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import sys
import warnings
from importlib import metadata
from pathlib import Path
from typing import Any

from ._problems import CannotRun, CheckFailed, Problem, RecountWarning, problems_in

PathLike = str | os.PathLike[str]


@functools.cache
def executable() -> Path:
    """The program that came with this module. Another on the path may be of another version."""
    name = "recount.exe" if sys.platform == "win32" else "recount"
    packages = Path(__file__).parent.parent
    # `pip install --target` puts it beside the package, and records a place where it is not.
    places = [packages / "bin" / name]
    for wheel in metadata.distributions(name="recount-cli"):
        places += [Path(file.locate()) for file in wheel.files or () if file.name == name]
    for place in places:
        if place.is_file():
            return place.resolve()
    message = "the `recount` program is not installed beside its Python module"
    raise CannotRun([Problem("cannot-run", message, help="install the wheel again")])


def run(*arguments: PathLike, project: PathLike = ".") -> dict[str, Any]:
    """Runs any command in the project's folder, and returns its JSON, as in `run("verify")`."""
    return call([os.fspath(argument) for argument in arguments], project)


def call(arguments: list[str], project: PathLike) -> dict[str, Any]:
    """Raises the command's errors, and issues its warnings at the line that called our caller."""
    options = ["-C", os.path.abspath(project), "--format=json", "--color=never"]
    try:
        ended = subprocess.run(
            [str(executable()), *options, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except (OSError, ValueError) as error:
        raise CannotRun([Problem("cannot-run", f"cannot start recount: {error}")]) from error
    answer = _answer_of(ended)
    problems = problems_in(answer)
    for problem in problems:
        if problem.severity == "warning":
            warnings.warn(RecountWarning(problem), stacklevel=3)
    if ended.returncode == 0:
        return answer
    errors = [problem for problem in problems if problem.severity == "error"]
    if ended.returncode == 1:
        # Some commands, such as `diff --fail-over`, give their verdict without a problem.
        raise CheckFailed(errors or [Problem("failed", "it does not hold; see `json`")], answer)
    raise CannotRun(errors or [_last_words(ended)], answer)


def _answer_of(ended: subprocess.CompletedProcess[bytes]) -> dict[str, Any]:
    try:
        answer = json.loads(ended.stdout)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        raise CannotRun([_last_words(ended)])
    return answer


def _last_words(ended: subprocess.CompletedProcess[bytes]) -> Problem:
    said = ended.stderr.decode(errors="replace").strip().removeprefix("error: ")
    return Problem("cannot-run", said or f"recount printed no JSON, and exited {ended.returncode}")
