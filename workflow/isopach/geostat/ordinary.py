"""Ordinary and universal kriging with one variogram, given or fitted."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from isopach.errors import InputError, suggest
from isopach.geostat.cokriging import Secondary
from isopach.geostat.covariance import Covariance
from isopach.geostat.experimental import DIRECTIONS, Pairs
from isopach.geostat.faults import Fault
from isopach.geostat.fitting import fit_variogram
from isopach.geostat.kriger import Kriger
from isopach.geostat.kriging import Kriging
from isopach.geostat.system import System, clumps, merge_repeats
from isopach.geostat.trend import DEGREES, Polynomial
from isopach.geostat.variogram import Model, Variogram

PARAMETERS = ("partial_sill", "range", "nugget", "azimuth", "ratio")
FEW_POINTS = 10
SMOOTH = ("gaussian", "hole-effect")
ANISOTROPY_PRICE = 2.0  # in log likelihood: Akaike's, for two more parameters


class OrdinaryKriging(Kriger):
    """Kriging with a variogram fitted by weighted least squares, or given whole as `variogram`.

    Columns of `X` after x and y are external drift.

    Settings:
        model: The shape of the variogram.
        partial_sill: The sill less the nugget. Fitted if not given.
        range: The practical range along the azimuth. Fitted if not given.
        nugget: Measurement error plus variation finer than the well spacing. Fitted if not given.
        azimuth: The direction of the longest range, clockwise from north. Fitted if not given.
        ratio: The minor range over the major; 1 is isotropic. Fitted if not given.
        trend: A linear or quadratic trend makes this universal kriging.
    """

    _ties_by_default = True

    def __init__(
        self,
        variogram: Variogram | None = None,
        *,
        model: Model = "spherical",
        partial_sill: Annotated[float, Field(ge=0)] | None = None,
        range: Annotated[float, Field(gt=0)] | None = None,
        nugget: Annotated[float, Field(ge=0)] | None = None,
        azimuth: float | None = None,
        ratio: Annotated[float, Field(gt=0, le=1)] | None = None,
        trend: Literal["constant", "linear", "quadratic"] = "constant",
        faults: Sequence[Fault] | None = None,
        secondary: Sequence[Secondary] | None = None,
    ) -> None:
        self.variogram = variogram
        self.model = model
        self.partial_sill = partial_sill
        self.range = range
        self.nugget = nugget
        self.azimuth = azimuth
        self.ratio = ratio
        self.trend = trend
        self.faults = faults
        self.secondary = secondary

    def _fixed(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in PARAMETERS if getattr(self, name) is not None}

    def holds_variogram(self) -> bool:
        return self.variogram is not None or bool(self._fixed().keys() - {"azimuth", "ratio"})

    def _fit_system(self, sites: np.ndarray, values: np.ndarray, error: np.ndarray) -> System:
        if self.trend not in DEGREES:
            raise InputError(f"There is no trend '{self.trend}': {suggest(self.trend, DEGREES)}")
        if self.variogram is not None and not isinstance(self.variogram, Variogram):
            raise InputError("The first argument is a whole Variogram: name a shape with model=.")
        if self.variogram is not None and self._fixed():
            raise InputError(f"Give a variogram or its {', '.join(self._fixed())}, but not both.")
        trend = Polynomial(sites, DEGREES[self.trend])
        columns, centred = trend(sites), values - np.median(values)
        self._residuals = (
            sites,
            centred - columns @ np.linalg.lstsq(columns, centred)[0],
            None,
            error,
        )
        judge = _Judge(sites, self._residuals[1], error, trend)
        chosen = self.variogram or self._fit_variogram(judge)
        if chosen.model in SMOOTH and (self.variogram or self.nugget is not None):
            chosen = judge.steadied(chosen) if judge.solve(chosen).jitter else chosen
        self.variogram_ = chosen
        covariance, noise = Covariance(chosen.structure), chosen.nugget + error
        return System(covariance, sites, values, noise, trend, nugget=chosen.nugget)

    def _fit_variogram(self, judge: "_Judge") -> Variogram:
        pairs, fixed = Pairs(*self._residuals), self._fixed()
        if len(judge.sites) < FEW_POINTS:  # too few to show more than the size of the variation
            fixed = {"range": pairs.diagonal, "nugget": 0.0, "ratio": 1.0} | fixed
        trials = [fixed] if "ratio" in fixed else [fixed | {"ratio": 1.0}, fixed]
        fits = [fit_variogram(pairs, self.model, **trial) for trial in trials]
        if self.model in SMOOTH and self.nugget is None:
            fits = [judge.steadied(fit) for fit in fits]
        # Directional variograms are noisy, and always fit better with some anisotropy.
        if len(fits) == 1 or "azimuth" in fixed:
            return fits[-1]
        return fits[int(judge.score(fits[1]) > judge.score(fits[0]) + ANISOTROPY_PRICE)]

    def _describe_fit(self) -> dict:
        pairs, notes = Pairs(*self._residuals), []
        fitted = self.variogram_
        asked = self.variogram.nugget if self.variogram else self.nugget
        if asked is not None and asked != fitted.nugget:
            notes.append(
                f"So smooth a model is unstable with a nugget of {asked:g}: it is now {fitted.nugget:.3g}."
            )
        if not self.variogram and self.ratio is None and fitted.ratio == 1:
            notes.append("No direction is clearly more continuous, so the variogram is isotropic.")
        if not self.variogram and self.range is None and fitted.range > pairs.diagonal:
            notes.append(
                "The variogram does not level off within the data, so its range and sill only set "
                "its slope; a linear trend may serve better."
            )
        return {
            "variogram": asdict(fitted),
            "directions": [pairs.variogram(azimuth).as_lists() for azimuth in DIRECTIONS],
            "notes": notes,
        }


class _Judge:
    """Decides by restricted likelihood what the experimental variogram cannot."""

    def __init__(
        self, sites: np.ndarray, values: np.ndarray, error: np.ndarray, trend: Polynomial
    ) -> None:
        rows = clumps(sites, 400)
        self.sites, self.values, self.error = merge_repeats(sites[rows], values[rows], error[rows])
        self.trend = trend

    def solve(self, variogram: Variogram) -> Kriging:
        covariance, noise = Covariance(variogram.structure), variogram.nugget + self.error
        return Kriging(covariance, self.sites, self.values, noise=noise, trend=self.trend)

    def score(self, variogram: Variogram) -> float:
        """The log likelihood at the best overall scale, which no estimate depends on."""
        solver = self.solve(variogram)
        count, misfit = max(solver.degrees_of_freedom, 1), max(float(solver.misfit), 1e-300)
        return float(-(solver.log_determinant + count * np.log(misfit)) / 2)

    def steadied(self, variogram: Variogram) -> Variogram:
        """With enough nugget that a very smooth model does not swing between the wells."""
        floors = variogram.partial_sill * np.array([1e-8, 1e-6, 1e-4, 1e-3, 1e-2, 1e-1])
        nuggets = np.unique(np.maximum(floors, variogram.nugget))
        return max((replace(variogram, nugget=float(nugget)) for nugget in nuggets), key=self.score)
