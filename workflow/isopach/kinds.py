"""The table of study kinds, and the way from a file to one of them."""

from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from isopach.errors import InputError, suggest
from isopach.study import layout
from isopach.study.loading import complete, explained, read_yaml
from isopach.study.study import Study

if TYPE_CHECKING:
    from isopach.study.results import Results

KINDS = {
    "surface": "isopach.surface.settings:SurfaceStudy",
    "log": "isopach.log.settings:LogStudy",
    "nmr": "isopach.nmr.settings:NmrStudy",
    "solid": "isopach.solid.settings:SolidStudy",
}

Part = Literal["ingest", "model", "products", "page"]


def kind_named(name: str, where: str = "kind") -> type[Study]:
    if name not in KINDS:
        raise InputError(f"{where}: unknown kind '{name}'; {suggest(name, KINDS)}")
    return resolve_name(KINDS[name])


def part(study: Study, name: Part) -> Any:
    """One of the modules that every kind has; docs/architecture.md lists what each holds."""
    return import_module(f"isopach.{study.kind}.{name}")


def parse_study(given: dict[str, Any], path: Path) -> Study:
    """The study that `given` describes, as if read from `path`. Methods' settings stay as given."""
    given = {"kind": "surface", "name": path.stem, **given}
    with explained(path):
        kind = kind_named(str(given["kind"]), f"{path}: kind")
        return kind.model_validate(given, context={"folder": path.parent})


def load_study(path: Path) -> Study:
    """The study in a file, checked, with every default filled in."""
    return complete(parse_study(read_yaml(path), path), path)


def open_results(folder: Path | str) -> "Results[Any]":
    """A results folder, with the study that made it."""
    from isopach.study.results import Results

    path = Path(folder) / layout.STUDY
    return Results(path.parent, parse_study(read_yaml(path), path))
