"""The one cross-validation loop. All that a method learns comes from a fold's training rows."""

import inspect
import logging
import time
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np

from isopach.parallel import spread
from isopach.validation.samples import Prediction, Samples, Split
from isopach.validation.seeds import derive

Estimator = Any  # a scikit-learn estimator; importing its base class would cost every job a second

_QUIET_SECONDS = 5


def fit(estimator: Estimator, samples: Samples, seed: int) -> Estimator:
    """A fresh copy of the estimator, seeded and fitted with the extras that its `fit` names."""
    from sklearn.base import clone

    copy = clone(estimator)
    if "random_state" in copy.get_params(deep=False):
        copy.set_params(random_state=seed)
    return copy.fit(samples.inputs, samples.target, **_extras(copy, samples))


def predict(fitted: Estimator, inputs: np.ndarray, like: Samples) -> Prediction:
    """Predict the target of `like`: class probabilities, or a bounded mean and any spread."""
    if like.classes:
        probabilities = np.zeros((len(inputs), len(like.classes)))
        probabilities[:, fitted.classes_] = fitted.predict_proba(inputs)
        return Prediction(probabilities)
    if "return_std" in inspect.signature(fitted.predict).parameters:
        mean, std = fitted.predict(inputs, return_std=True)
    else:
        mean, std = fitted.predict(inputs), None
    return _bounded(mean, std, like)


def cross_validate(
    estimator: Estimator, samples: Samples, splits: Sequence[Split], seed: int, label: str = ""
) -> list[Prediction]:
    """For each split, the out-of-fold predictions of its tested rows, in row order.

    A `label` names the method in progress messages.
    """
    if hasattr(estimator, "held_out") and not _extras(estimator, samples):
        found = estimator.held_out(samples.inputs, samples.target, [each.fold for each in splits])
        if found:
            pairs = zip(found, splits, strict=True)
            return [_bounded(mean, std, samples)[split.tested] for (mean, std), split in pairs]
    folds = [(split, fold) for split in splits for fold in np.unique(split.fold[split.tested])]
    tick = _progress(label, len(folds))

    def run(piece: tuple[Split, int]) -> Prediction:
        split, fold = piece
        test = split.fold == fold
        fitted = fit(estimator, samples[~test], derive(seed, split.protocol, split.repeat, fold))
        prediction = predict(fitted, samples.inputs[test], samples)
        tick()
        return prediction

    done = list(zip(folds, spread(run, folds), strict=True))
    return [_gather(split, [part for (of, _), part in done if of is split]) for split in splits]


def _extras(estimator: Estimator, samples: Samples) -> dict[str, np.ndarray]:
    named = inspect.signature(estimator.fit).parameters if samples.extras else ()
    return {name: values for name, values in samples.extras.items() if name in named}


def _bounded(mean: np.ndarray, std: np.ndarray | None, like: Samples) -> Prediction:
    mean = np.asarray(mean, dtype=float)
    return Prediction(mean if like.lower_bound is None else np.maximum(mean, like.lower_bound), std)


def _gather(split: Split, by_fold: list[Prediction]) -> Prediction:
    spreads = [part.std for part in by_fold if part.std is not None]
    joined = Prediction(
        np.concatenate([part.mean for part in by_fold]),
        np.concatenate(spreads) if spreads else None,
    )
    return joined[np.argsort(np.argsort(split.fold[split.tested], kind="stable"))]


def _progress(label: str, total: int) -> Callable[[], None]:
    finished, last = count(1), time.monotonic()

    def tick() -> None:
        nonlocal last
        number = next(finished)
        if label and time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            logging.getLogger("isopach").info("%s: fold %d of %d", label, number, total)

    return tick
