"""Fit a candidate model by restricted likelihood, and set up the kriging that it implies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy.optimize import minimize

from isopach.geostat.candidate import BROAD, DIP, FINE, MOST_SKEW, NUGGET, SKEW, Candidate, metric
from isopach.geostat.covariance import Covariance, Structure
from isopach.geostat.kriging import Kriging
from isopach.geostat.roughness import Roughness
from isopach.geostat.shapes import CAUCHY_RATE, matern_rate
from isopach.geostat.skew import Skew
from isopach.geostat.spacing import conditioned_blocks
from isopach.geostat.system import System
from isopach.geostat.trend import Polynomial
from isopach.geostat.vecchia import Vecchia
from isopach.parallel import spread

BLOCK = 128  # sites; up to twice as many, the likelihood is exact
FLOOR = 1e-8  # the least nugget, as a share of the values' variance


class Likelihood:
    """The sites and values, with what is known or has been learned of their noise.

    error_variance: of each measurement, as stated.
    distrust: noise added to doubtful picks.
    roughness: scales the fine structure and the nugget from place to place.
    """

    def __init__(self, sites: np.ndarray, values: np.ndarray, error_variance: np.ndarray) -> None:
        self.sites, self.values, self.error_variance = sites, values, error_variance
        self.length = float(np.sqrt(sites[:, :2].var(axis=0).sum()))
        self.level, self.spread = values.mean(), values.std() or 1.0
        self.trend = Polynomial(sites, 1)
        self.may_skew = not error_variance.any()
        self.distrust = np.zeros(len(sites))
        self.roughness: Roughness | None = None
        self.blocks = conditioned_blocks(sites[:, :2], BLOCK, int(len(sites) ** 0.25))

    def fit(self, start: Candidate) -> Candidate:
        """The most probable member of the start's family."""
        family = start.family
        # Scaled so that a unit step changes the cost about equally along every axis.
        weight = sum(sign * len(rows) for rows, sign in self.blocks)
        step = 1 / np.sqrt(1 + 0.15 * weight * (family.root**2).max(axis=0))

        def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            deviates = scaled * step
            cost, gradient = self.cost(Candidate(family, deviates))
            return cost + deviates @ deviates / 2, (gradient @ family.root + deviates) * step

        options = {"maxiter": 40, "ftol": 0, "gtol": 0.05, "maxcor": 20}
        best = minimize(
            objective, start.deviates / step, jac=True, method="L-BFGS-B", options=options
        )
        return Candidate(family, best.x * step, best.fun)

    def cost(self, candidate: Candidate) -> tuple[float, np.ndarray]:
        """The negative log likelihood, and its gradient in the parameters."""
        model = self.model({candidate: 1.0})
        terms = spread(
            lambda block: block[1] * self._block(candidate, model, block[0]), self.blocks
        )
        total = np.sum(terms, axis=0)
        return total[0], total[1:]

    def model(self, weights: dict[Candidate, float], inflation: float = 1.0) -> "Model":
        """The weighted average of candidates' covariances, in the data's own units."""
        unit = inflation * self.spread**2
        structures = [
            Structure(
                shape,
                weight * unit * np.exp(2 * each.parameters[part][0]),
                metric(each.parameters[part], self.length),
                each.family.smoothness,
                amplitude,
            )
            for each, weight in weights.items()
            for shape, part, amplitude in [
                ("cauchy", BROAD, None),
                ("matern", FINE, self.roughness),
            ]
        ]
        shares = np.array(list(weights.values()))
        parameters = np.array([each.parameters for each in weights])
        nugget, dip = unit * shares @ np.exp(2 * parameters[:, [NUGGET, DIP]])
        prior = np.full(1 + len(self.trend.terms), np.inf)
        prior[1:3] = dip * np.maximum(self._shape_of_area, 1e-12)
        strength, pivot = shares @ parameters[:, SKEW]
        skew = Skew(self.may_skew * MOST_SKEW * np.tanh(strength), pivot * self.spread, self.spread)
        return Model(self, Covariance(*structures), nugget + FLOOR * unit, prior, skew, inflation)

    @cached_property
    def _shape_of_area(self) -> np.ndarray:
        """Undoes the trend's scaling of each axis, so that a dip is as likely in any direction."""
        return self.sites[:, :2].var(axis=0) / self.length**2

    def _block(self, candidate: Candidate, model: "Model", rows: np.ndarray) -> np.ndarray:
        """The cost and its gradient: Rasmussen and Williams (2006), equation 5.9."""
        kriging = model.solve(rows)
        assert isinstance(kriging, Kriging)
        sites, weights = kriging.sites, kriging.weights
        pull = kriging.precision - np.outer(weights, weights)
        gradient = np.zeros(len(candidate.parameters))
        for part, structure in zip((BROAD, FINE), model.covariance.structures, strict=True):
            gradient[part] = _of_structure(structure, candidate.parameters[part], sites, pull)
        gradient[NUGGET] = pull.diagonal() @ model.nugget_at(sites)
        dips = self.trend(sites)[:, 1:3]
        gradient[DIP] = np.vdot(dips * model.prior[1:3], pull @ dips)
        log_slope, of_values, of_slope = model.skew.derivatives(self.values[rows] - self.level)
        chain = [self.may_skew * (MOST_SKEW - model.skew.strength**2 / MOST_SKEW), self.spread]
        gradient[SKEW] = (of_values @ weights - of_slope.sum(axis=1)) * chain
        units = kriging.degrees_of_freedom * np.log(self.spread)
        return np.array([-kriging.log_likelihood - log_slope.sum() - units, *gradient])


@dataclass(frozen=True, eq=False)
class Model:
    """All that the engine needs to krige the skewed values, less their level."""

    data: Likelihood
    covariance: Covariance
    nugget: float
    prior: np.ndarray
    skew: Skew
    inflation: float

    def nugget_at(self, sites: np.ndarray) -> np.ndarray:
        roughness = self.data.roughness
        return self.nugget * (np.ones(len(sites)) if roughness is None else roughness(sites) ** 2)

    def without_distrust(self, variance: np.ndarray) -> np.ndarray:
        """Leave-one-out variances as they would be if the pick in hand were good."""
        return np.maximum(variance - self.inflation * self.data.distrust, 1e-9 * variance)

    def solve(self, rows: np.ndarray | slice = slice(None)) -> Kriging | Vecchia:
        return self.system(rows).solver

    def system(self, rows: np.ndarray | slice = slice(None)) -> System:
        data = self.data
        sites, values = data.sites[rows], self.skew(data.values[rows] - data.level)
        noise = self.nugget_at(sites) + data.error_variance[rows]
        noise += self.inflation * data.distrust[rows]
        engine = self.covariance, sites, values, noise, data.trend, self.prior
        return System(*engine, nugget=self.nugget_at, level=data.level, skew=self.skew)


def _of_structure(
    structure: Structure, parameters: np.ndarray, sites: np.ndarray, pull: np.ndarray
) -> np.ndarray:
    """The gradient in one structure's four parameters."""
    # Each shape falls, per squared distance, by its own value over a quadratic in distance.
    rate = matern_rate(structure.exponent)
    if structure.model == "cauchy":
        quadratic = 1 / CAUCHY_RATE, 0.0, 1.0
    else:
        quadratic = (0.0 if structure.exponent < 1 else 2 / rate**2), 2 / rate, 0.0
    east, north = np.ascontiguousarray(structure.scaled(sites - sites[0]).T)
    total, uu, uv, vv = _moments(structure(sites, sites), pull, east, north, *quadratic)
    back = np.linalg.inv(structure.metric) * np.sqrt(np.linalg.det(structure.metric))
    (xx, xy), (_, yy) = back @ [[uu, uv], [uv, vv]] @ back.T
    first, second = parameters[2:] * (xx + yy) / np.sqrt(1 + parameters[2:] @ parameters[2:])
    return np.array([total, uu + vv, (xx - yy - first) / 2, xy - second / 2])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _moments(
    covariances: np.ndarray,
    pull: np.ndarray,
    east: np.ndarray,
    north: np.ndarray,
    constant: float,
    linear: float,
    square: float,
) -> tuple[float, float, float, float]:
    total = uu = uv = vv = 0.0
    for i in range(len(east)):
        total += pull[i, i] * covariances[i, i] / 2
        for j in range(i):
            u, v = east[i] - east[j], north[i] - north[j]
            distance = np.sqrt(u * u + v * v)
            term = pull[i, j] * covariances[i, j]
            fall = term / (constant + distance * (linear + square * distance) + 1e-30)
            total, uu, uv, vv = (
                total + term,
                uu + fall * u * u,
                uv + fall * u * v,
                vv + fall * v * v,
            )
    return 2 * total, 2 * uu, 2 * uv, 2 * vv
