"""A planned task in Snakemake's terms."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from isopach.steps.fingerprint import fingerprint
from isopach.steps.worker import STATE
from isopach.study import layout
from isopach.study.study import Task

_LARGE_BYTES = 100_000  # of points.csv: about 2,000 points

_CAPTIONS = {
    layout.COMPARISON: "Every method's cross-validated scores.",
    layout.REPORT: "The verdict, tables and figures on one page.",
}


@dataclass(frozen=True)
class Job:
    name: str
    task: Task
    fingerprint: str

    @classmethod
    def of(cls, name: str, task: Task) -> "Job":
        return cls(name, task, fingerprint(task.settings, task.code))

    @property
    def inputs(self) -> list[str]:
        return list(self.task.inputs)

    @property
    def outputs(self) -> list[str]:
        return list(self.task.outputs)

    @property
    def stamp(self) -> str:
        return f"{STATE}/{self.name}.done"

    @property
    def log(self) -> str:
        return layout.log(self.name)

    @property
    def step(self) -> tuple[str, str, str]:
        """What `worker.execute` needs to know of it."""
        return self.name, self.task.call, self.task.argument

    @property
    def captions(self) -> dict[str, str]:
        """The outputs that belong in `snakemake --report`."""
        known = _CAPTIONS | {layout.figure(name): text for name, text in self.task.figures.items()}
        return {path: known[path] for path in self.outputs if path in known}

    @property
    def priority(self) -> int:
        """Long jobs start first, and those that nothing waits for start last."""
        if self.task.slow:
            return 3
        return 2 if self.name.startswith(("fit_", "folds", "score")) else 1

    def threads(self, cores: int) -> Callable[[Any], int]:
        """Jobs on few points mostly import and compile, so they run side by side instead."""

        def count(wildcards: Any) -> int:
            points = Path(layout.POINTS)
            large = points.exists() and points.stat().st_size > _LARGE_BYTES
            if large and self.name.startswith("fit_"):
                return cores
            return max(1, cores // 2) if self.task.slow else 1

        return count
