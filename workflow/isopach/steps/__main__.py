"""What a rule runs, in the results folder: one step, with its progress on standard output."""

import argparse
import logging
import os
import sys
from pathlib import Path
from pkgutil import resolve_name

from isopach.errors import reporting_mistakes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job")
    parser.add_argument("call")
    parser.add_argument("arguments", nargs="*")
    parser.add_argument("--threads", default="1")
    options = parser.parse_args()

    # BLAS rounds differently on two threads, so it gets one, and `parallel.spread` gets the rest.
    for library in "OMP", "OPENBLAS", "GOTO", "MKL":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    os.environ["ISOPACH_THREADS"] = options.threads
    _show_progress()

    from filelock import FileLock

    from isopach.kinds import open_results
    from isopach.steps.folder import STATE

    # A job that outlived a killed run finishes before its successor starts.
    with reporting_mistakes(), FileLock(f"{STATE}/job-{options.job}.lock"):
        resolve_name(options.call)(open_results(Path.cwd()), *options.arguments)


def _show_progress() -> None:
    logger = logging.getLogger("isopach")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    for stream in sys.stdout, sys.stderr:
        logger.addHandler(logging.StreamHandler(stream))


if __name__ == "__main__":
    main()
    logging.shutdown()
    # Everything is written; unloading the numerical libraries would add a fifth of a second a job.
    os._exit(0)
