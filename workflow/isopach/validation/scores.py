"""Scores of out-of-fold predictions. `samples` and `prediction` hold a split's tested rows."""

import numpy as np
from scipy.special import ndtr, ndtri

from isopach.validation.samples import Prediction, Samples, Split

LEVEL = 0.9  # of the intervals whose coverage is scored
LEAST_PROBABILITY = 1e-15  # keeps the log loss of a sure, wrong answer finite


def squared_error(samples: Samples, prediction: Prediction) -> np.ndarray:
    """Each row's loss, by which methods for a numeric target are ranked."""
    return ((prediction.mean - samples.target) ** 2).reshape(len(samples), -1).mean(axis=1)


def log_loss(samples: Samples, prediction: Prediction) -> np.ndarray:
    """Each row's loss, by which methods for classes are ranked."""
    given = prediction.mean[np.arange(len(samples)), samples.target]
    return -np.log(np.maximum(given, LEAST_PROBABILITY))


def regression_scores(samples: Samples, prediction: Prediction, split: Split) -> dict[str, float]:
    """Scores of numeric targets. Bias is predicted less observed."""
    error = (prediction.mean - samples.target).reshape(len(samples), -1)
    std = spread_of(samples, prediction, split).reshape(error.shape)
    covered = np.where(np.isnan(std), np.nan, abs(error) <= ndtri(0.5 + LEVEL / 2) * std)
    per_row = np.mean([abs(error), error**2, error, _crps(error, std), covered], axis=2)
    weight = split.weight[split.tested]
    mae, mse, bias, crps, coverage = (per_row @ weight / weight.sum()).tolist()
    scores = {"mae": mae, "mse": mse, "rmse": mse**0.5}
    return scores | {"bias": bias, "crps": crps, "coverage": coverage}


def class_scores(samples: Samples, prediction: Prediction, split: Split) -> dict[str, float]:
    """Scores of class probabilities. Balanced accuracy averages over the classes tested."""
    weight = split.weight[split.tested]
    right = prediction.mean.argmax(axis=1) == samples.target
    tested, found = (np.bincount(samples.target, each) for each in (weight, weight * right))
    return {
        "accuracy": float(found.sum() / tested.sum()),
        "balanced_accuracy": float(np.mean(found[tested > 0] / tested[tested > 0])),
        "log_loss": float(np.average(log_loss(samples, prediction), weights=weight)),
    }


def spread_of(samples: Samples, prediction: Prediction, split: Split) -> np.ndarray:
    """The method's own standard deviation, or else the RMS of its errors in the other folds.

    A split with a single fold has no other errors to go by, and gives NaN.
    """
    if prediction.std is not None:
        return prediction.std
    fold, weight = split.fold[split.tested], split.weight[split.tested]
    squares = (prediction.mean - samples.target).reshape(len(samples), -1) ** 2

    def elsewhere(values: np.ndarray) -> np.ndarray:
        by_fold = np.bincount(fold, weight * values)
        return (by_fold.sum() - by_fold)[fold]

    with np.errstate(invalid="ignore"):
        variance = np.column_stack([elsewhere(column) for column in squares.T])
        variance /= elsewhere(np.ones(len(fold)))[:, None]
    return np.sqrt(variance).reshape(prediction.mean.shape)


def _crps(error: np.ndarray, std: np.ndarray) -> np.ndarray:
    """The continuous ranked probability score of a normal forecast (Gneiting and Raftery, 2007)."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        z = error / std
        density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
        score = error * (2 * ndtr(z) - 1) + std * (2 * density - 1 / np.sqrt(np.pi))
    return np.where(std == 0, abs(error), score)
