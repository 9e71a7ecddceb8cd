"""Estimate the subsurface between the places where it was measured."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a command or job pays only for what it needs.
_HOMES = {
    "Anisotropy": "geostat.anisotropy",
    "AutoKriging": "geostat.auto",
    "AutoLog": "log.auto",
    "AutoT2": "nmr.auto",
    "AutoUnits": "learners.auto_units",
    "AutoValues": "geostat.implicit",
    "BinNetwork": "nmr.networks",
    "BoostedTrees": "learners.trees",
    "Fault": "geostat.faults",
    "FaultSurface": "geostat.domains",
    "GaussianNetwork": "nmr.networks",
    "GaussianUnits": "geostat.implicit",
    "GaussianValues": "geostat.implicit",
    "ImplicitUnits": "geostat.implicit",
    "IndicatorKriging": "geostat.implicit",
    "IntervalNetworks": "log.networks",
    "InverseDistance": "learners.idw",
    "Layers": "mt.layers",
    "Network": "learners.network",
    "NetworkUnits": "learners.solid",
    "NetworkValues": "learners.solid",
    "OrdinaryKriging": "geostat.ordinary",
    "RadialValues": "geostat.implicit",
    "RandomForest": "learners.trees",
    "Secondary": "geostat.cokriging",
    "Simulation": "geostat.simulation",
    "Sounding": "mt.sounding",
    "SupportVectorUnits": "learners.solid",
    "SupportVectorValues": "learners.solid",
    "TunedNetwork": "learners.tuning",
    "Variogram": "geostat.variogram",
    "Volume": "geostat.simulation",
    "invert": "mt.occam",
    "read_sounding": "files.soundings",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isopach' has no attribute {name!r}")
    return getattr(import_module(f"isopach.{_HOMES[name]}"), name)
