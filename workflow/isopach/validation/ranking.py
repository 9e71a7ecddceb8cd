"""Rank methods by a per-row loss, with intervals that allow for dependence between rows.

Neighbouring errors are alike, and so are those of one fold, which come from one fit. So the
paired ratio of two methods' scores is recomputed with each region left out, and again with each
fold left out, and the larger of the two jackknife variances sets the interval.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from isopach.validation.samples import Samples, Split
from isopach.validation.units import number_rows, regions

CONFIDENCE = 0.95
REGIONS = 10
_MOST_FOLDS = 20  # more than this are left out in batches
_ROUNDING = 1e-9  # relative differences below this are not differences


@dataclass(frozen=True)
class Measure:
    """How per-row losses, never negative, and their weights become a score. Lower is better."""

    name: str
    of: Callable[[np.ndarray, np.ndarray], float]


def _mean(loss: np.ndarray, weight: np.ndarray) -> float:
    return float(np.average(loss, weights=weight))


def _median(loss: np.ndarray, weight: np.ndarray) -> float:
    return float(np.quantile(loss, 0.5, weights=weight, method="inverted_cdf"))


# By the name of the score that leads a kind's table.
MEASURES = {
    "rmse": Measure("RMSE", lambda loss, weight: _mean(loss, weight) ** 0.5),
    "log_loss": Measure("log loss", _mean),
    "median_r2": Measure("1 − median R²", _median),
}


@dataclass(frozen=True)
class Standing:
    """A method's score, and by how much it exceeds the best, with that difference's interval."""

    method: str
    score: float
    difference: float
    low: float
    high: float

    @property
    def worse(self) -> bool:
        return self.low > 0


def rank(
    samples: Samples,
    splits: Sequence[Split],
    losses: Mapping[str, Sequence[np.ndarray]],
    measure: Measure,
) -> list[Standing]:
    """The methods, best first. `splits` are one protocol's; each has a loss per tested row."""
    weight = np.concatenate([each.weight[each.tested] / each.weight.sum() for each in splits])
    loss = {method: np.concatenate(parts) for method, parts in losses.items()}
    score = {method: measure.of(values, weight) for method, values in loss.items()}
    order = sorted(score, key=lambda method: np.nan_to_num(score[method], nan=np.inf))
    best = order[0]
    floor = _ROUNDING * (abs(samples.target).max() * 1e-3 or 1)  # lets an exact method be compared
    batches = _batches(samples, splits, weight)

    def left_out(method: str, batch: np.ndarray) -> np.ndarray:
        kept = (batch != number for number in np.unique(batch))
        return np.log([measure.of(loss[method][rows], weight[rows]) + floor for rows in kept])

    of_best = [left_out(best, batch) for batch in batches]
    standings = [Standing(best, score[best], 0.0, 0.0, 0.0)]
    for method in order[1:]:
        ratios = [left_out(method, each) - own for each, own in zip(batches, of_best, strict=True)]
        factor, base = np.exp(min(_half_width(ratios), 700)), score[best] + floor
        low = (score[method] + floor) / factor - base - floor
        high = (score[method] + floor) * factor - base
        standings.append(Standing(method, score[method], score[method] - score[best], low, high))
    return standings


def _half_width(ratios: list[np.ndarray]) -> float:
    """Of the interval on a log ratio, from its values with each batch left out, regions first."""
    if not ratios:
        return np.inf
    variance = max((len(values) - 1) * values.var() for values in ratios)
    return float(stdtrit(len(ratios[0]) - 1, 0.5 + CONFIDENCE / 2) * variance**0.5) + _ROUNDING


def _batches(samples: Samples, splits: Sequence[Split], weight: np.ndarray) -> list[np.ndarray]:
    """Each tested row's region and its fold, where there are several of them."""
    rows = np.concatenate([split.tested for split in splits])
    fold = np.concatenate([split.fold[split.tested] for split in splits])
    repeat = np.repeat(np.arange(len(splits)), [len(split.tested) for split in splits])
    location = samples.location[rows].reshape(len(rows), -1)
    if splits[0].protocol == "group":
        unit = np.unique(samples.extras["group"][rows].astype(str), return_inverse=True)[1]
    else:
        unit = number_rows(location)
    region = regions(location, weight, unit, REGIONS)
    fit = number_rows(np.column_stack([repeat, fold])) % _MOST_FOLDS
    return [batch for batch in (region, fit) if batch.any()]
