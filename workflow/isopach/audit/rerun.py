"""Run the whole study again in a scratch folder, and compare."""

from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path

from isopach.audit import compare
from isopach.audit.findings import Finding, outcome
from isopach.audit.hashes import Manifest
from isopach.audit.recompute import copy
from isopach.errors import InputError
from isopach.parallel import cores, spread
from isopach.steps.plan import plan
from isopach.steps.worker import STATE, execute
from isopach.study import layout
from isopach.study.results import Results
from isopach.study.settings import sources
from isopach.study.study import Task

# On another machine, as shares of each column's or band's range. Training amplifies rounding.
TOLERANCE, TRAINED_TOLERANCE = 1e-3, 1e-1


def rerun(results: Results, manifest: Manifest, scratch: Path, exact: bool) -> Iterator[Finding]:
    """`exact` asks for the same bytes. Notebooks hold their times, so they are not run."""
    tasks = plan(results.study)
    tasks = {name: tasks[name] for name in tasks if not name.startswith(("notebook_", "manifest"))}
    if not exact:  # pictures cannot be compared, and the audit has derived the rest already
        tasks = {name: task for name, task in tasks.items() if _numeric(name, task)}
    copy([layout.STUDY], results.folder, scratch)
    if _has_inputs(results, manifest):
        yield Finding("ok", "The rerun starts from the original inputs.")
    else:
        copy(tasks.pop("ingest").outputs, results.folder, scratch)
        yield Finding("note", "The rerun starts from the folder's data set: inputs are not here.")
    try:
        _run(tasks, scratch)
    except ChildProcessError as error:
        name = str(error).partition(" ")[0]
        last = (scratch / f"{name}.log").read_text(errors="replace").strip().rpartition("\n")[2]
        yield Finding("FAILED", f"{layout.STUDY}: the rerun stopped in {name}: {last}")
        return
    if exact:
        names = [path for task in tasks.values() for path in task.outputs]
        faults = [(n, compare.same_bytes(results.folder / n, scratch / n)) for n in names]
        yield from outcome(faults, f"The rerun gives the same bytes in all {len(names)} files.")
    else:
        yield from _within_tolerance(results.folder, scratch, tasks)


def _numeric(name: str, task: Task) -> bool:
    return name != "report" and not all(path.startswith("figures/") for path in task.outputs)


def _within_tolerance(folder: Path, scratch: Path, tasks: dict[str, Task]) -> list[Finding]:
    faults = [
        (path, compare.files(folder / path, scratch / path, tolerance))
        for name, task in tasks.items()
        for tolerance in [TRAINED_TOLERANCE if task.slow else TOLERANCE]
        for path in task.outputs
        if name != "score" and path.endswith((".csv", ".tif"))
    ]
    success = (
        f"The rerun gives all {len(faults)} tables and grids to {TOLERANCE:.1%} of their range, "
        f"and to {TRAINED_TOLERANCE:.0%} for networks."
    )
    return outcome(faults, success)


def _has_inputs(results: Results, manifest: Manifest) -> bool:
    with suppress(InputError, OSError):
        found = [each.checksums() for each in sources(results.study) if each.local()]
        return {digest for sums in found for digest in sums.values()} == {*manifest.inputs.values()}
    return False


def _run(tasks: dict[str, Task], folder: Path) -> None:
    """In waves: all the tasks that wait for no other, side by side."""
    waiting = dict(tasks)
    (folder / STATE).mkdir(parents=True)

    def run(name: str) -> None:
        threads = max(1, cores() // len(ready))
        execute(name, tasks[name].call, tasks[name].argument, threads, f"{name}.log")

    with chdir(folder):
        while waiting:
            due = {path for task in waiting.values() for path in task.outputs}
            ready = [name for name, task in waiting.items() if due.isdisjoint(task.inputs)]
            spread(run, sorted(ready, key=lambda name: not tasks[name].slow))
            waiting = {name: task for name, task in waiting.items() if name not in ready}
