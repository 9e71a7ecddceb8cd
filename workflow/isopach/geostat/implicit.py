"""Models of a solid on the kriging engine: radial basis functions, Gaussian processes, kriging."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from isopach.geostat.calibration import best_floor, clipped
from isopach.geostat.continuity import FLATTENED, SCALED, Continuity, fit_continuity
from isopach.geostat.covariance import Covariance, Structure
from isopach.geostat.holes import Holes
from isopach.geostat.solid import SolidModel, UnitModel, ValueModel
from isopach.geostat.vecchia import solver_for

# A rough structure between neighbouring holes, and a smooth one across the area. Each may be
# flatter than the anisotropy, as lenses within a layered sequence are.
NESTED = ((0.1, FLATTENED, 0.5), (1.0, FLATTENED, 1.5))


class Kriged:
    """The holes' values kriged; then, given a `continuity`, the spread of a new measurement.

    Without one, the kernel is distance itself: the biharmonic spline, which meets every value.
    """

    def __init__(self, holes: Holes, continuity: Continuity | None = None) -> None:
        self.holes, self.continuity = holes, continuity
        if continuity is None:
            width = np.ptp(holes.sites) or 1.0
            continuity = Continuity(Covariance(Structure("linear", 1.0, np.eye(3) / width)), 0.0)
        self.solver = solver_for(len(holes))(
            continuity.covariance, holes.sites, holes.values, noise=continuity.nugget
        )

    def predict(self, sites: np.ndarray) -> np.ndarray:
        if self.continuity is None:
            return self.solver.predict(sites)
        estimate, variance = self.solver.predict_with_variance(sites)
        return np.column_stack([estimate, np.sqrt(variance + self.continuity.nugget)])

    def held_out(self) -> np.ndarray:
        """The same at each sample, without its own hole."""
        errors, variance = self.solver.leave_groups_out(self.holes.hole)
        spread = [] if self.continuity is None else [np.sqrt(variance)]
        return np.column_stack([self.holes.values - errors, *spread])[~self.holes.is_contact]


class _Radial(SolidModel):
    def _fit_domain(self, holes: Holes) -> Kriged:
        return Kriged(holes)


class Fitted(SolidModel):
    """Kriging under a covariance of these `structures`, fitted to all domains together."""

    has_std = True
    structures: ClassVar[tuple[tuple[float, np.ndarray, float], ...]] = ((0.5, SCALED, 1.5),)

    def _prepare(self, holes: Holes) -> None:
        self.continuity_ = fit_continuity(holes, *self.structures)

    def _fit_domain(self, holes: Holes) -> Any:
        return Kriged(holes, self.continuity_)

    def describe(self) -> dict[str, Any]:
        described = super().describe()
        axes = np.array([1, *self.anisotropy_.ratios])
        structures = [
            {
                "smoothness": each.exponent,
                "partial_sill": float(each.partial_sill),
                "ranges": (axes / each.metric.diagonal()).tolist(),
            }
            for each in self.continuity_.covariance.structures
        ]
        return described | {"structures": structures, "nugget": float(self.continuity_.nugget)}


class ImplicitUnits(_Radial, UnitModel):
    """For each unit, a radial basis function through +1 inside, 0 on contacts and -1 outside."""


class GaussianUnits(Fitted, UnitModel):
    """A Gaussian process on the same points. A unit's score is its mean over its spread."""

    def _scores(self, columns: np.ndarray) -> np.ndarray:
        return super()._scores(columns) / (2 * columns[:, -1, None, None])


class IndicatorKriging(Fitted, UnitModel):
    """Ordinary kriging of each unit's indicator, under one fitted exponential variogram."""

    structures = ((0.5, SCALED, 0.5),)

    def _fit_domain(self, holes: Holes) -> Kriged:
        return Kriged(holes.samples, self.continuity_)

    def _calibrate(self, holes: Holes) -> None:
        columns, tested = self._held_out(holes)
        self.floor_ = best_floor(columns[:, :-1] if len(tested) else tested.values, tested.values)

    def _finish(self, columns: np.ndarray) -> np.ndarray:
        return clipped(columns[:, :-1], self.floor_)


class RadialValues(_Radial, ValueModel):
    """A radial basis function through every value."""


class GaussianValues(Fitted, ValueModel):
    """A Gaussian process, with its spread scaled to the errors in holes that were left out."""

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The estimate, and if asked the standard deviation of a new measurement about it."""
        estimate, std = self._estimate(X)
        return (estimate[:, 0], self.inflation_ * std) if return_std else estimate[:, 0]

    def _calibrate(self, holes: Holes) -> None:
        columns, tested = self._held_out(holes)
        errors = (tested.values[:, 0] - columns[:, 0]) / columns[:, 1] if len(tested) else 1.0
        self.inflation_ = float(np.sqrt(np.mean(np.square(errors))))


class AutoValues(GaussianValues):
    """A Gaussian process of two nested structures, one local and one regional."""

    structures = NESTED
