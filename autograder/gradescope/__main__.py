"""What the zip's two scripts run: `set-up SOURCE` once, and `grade SOURCE` for each submission."""

import os
import sys
from pathlib import Path

from autograder.gradescope.run import grade, set_up
from autograder.model.errors import Refusal
from autograder.sandbox.environment import ONE_THREAD

if __name__ == "__main__":
    command, source = {"set-up": set_up, "grade": grade}[sys.argv[1]], Path(sys.argv[2])
    # Libraries keep their caches there, so the set-up makes them once for all submissions.
    os.environ.update(ONE_THREAD, MPLBACKEND="agg", HOME=str(source / "private"))
    os.umask(0o022)
    try:
        command(source)
    except (Refusal, OSError) as error:
        sys.exit(f"bayeslab: {error}")
