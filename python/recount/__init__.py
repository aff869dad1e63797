"""Makes every number in a write-up checkable.

Each function runs the `recount` program that came in the same wheel, and wraps its JSON. Nothing
is computed in Python, so a notebook and CI cannot disagree.
"""

from ._commands import build, calc, check, figure, publish, update
from ._figures import Figure, Figures, Interval
from ._problems import CannotRun, CheckFailed, Problem, RecountError, RecountWarning
from ._program import executable, run
from ._reports import Claim, Report, Run

__all__ = [
    "CannotRun",
    "CheckFailed",
    "Claim",
    "Figure",
    "Figures",
    "Interval",
    "Problem",
    "RecountError",
    "RecountWarning",
    "Report",
    "Run",
    "build",
    "calc",
    "check",
    "executable",
    "figure",
    "publish",
    "run",
    "update",
]
