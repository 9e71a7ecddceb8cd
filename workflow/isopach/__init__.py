"""Estimate the subsurface between the places where it was measured."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a command or job pays only for what it needs.
_HOMES = {
    "AutoKriging": "geostat.auto",
    "BoostedTrees": "learners.trees",
    "InverseDistance": "learners.idw",
    "Network": "learners.network",
    "OrdinaryKriging": "geostat.ordinary",
    "RandomForest": "learners.trees",
    "TunedNetwork": "learners.tuning",
    "Variogram": "geostat.variogram",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isopach' has no attribute {name!r}")
    return getattr(import_module(f"isopach.{_HOMES[name]}"), name)
