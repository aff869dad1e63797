"""`python -m recount`, for an environment whose scripts are not on the path."""

import os
import subprocess
import sys

from ._program import executable

if __name__ == "__main__":
    command = [str(executable()), *sys.argv[1:]]
    # Windows cannot replace one process with another.
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
