"""The last step: what went in, what came out, and what made it."""

import platform
from importlib import metadata
from typing import Any

from isopach.files.plain import sha256, write_json
from isopach.steps.fingerprint import environment
from isopach.steps.folder import tidy
from isopach.steps.plan import files, plan
from isopach.study import layout
from isopach.study.results import Results
from isopach.study.settings import sources
from isopach.validation.seeds import derive

FORMAT_VERSION = 1


def run(results: Results) -> None:
    tidy(results.folder, results.study)
    write_json(results.folder / layout.MANIFEST, manifest(results))


def manifest(results: Results) -> dict[str, Any]:
    study, tasks = results.study, plan(results.study)
    code, libraries = environment(module for task in tasks.values() for module in task.code)
    outputs = sorted({layout.STUDY, *files(tasks)} - {layout.MANIFEST})
    methods = {entry.method: derive(study.seed, entry.method) for entry in study.methods.values()}
    return {
        "format_version": FORMAT_VERSION,
        "study": study.model_dump(mode="json"),
        "seeds": {"study": study.seed, "methods": methods},
        "inputs": {name: sum for each in sources(study) for name, sum in each.checksums().items()},
        "outputs": {path: sha256(results.folder / path) for path in outputs},
        "code": {"version": metadata.version("isopach"), "digest": code},
        "libraries": {"python": platform.python_version(), **libraries},
        "platform": f"{platform.system()} {platform.machine()}",
    }
