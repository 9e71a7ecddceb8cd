import numpy as np
import pytest
from scipy import integrate, stats
from sklearn import metrics

from isopach.validation.samples import Prediction, Samples, Split
from isopach.validation.scores import class_scores, regression_scores, spread_of

RNG = np.random.default_rng(0)
WEIGHT = RNG.random(60)
SPLIT = Split("random", 0, np.arange(60) % 5, WEIGHT)


def of(target):
    return Samples(np.zeros((len(target), 2)), np.asarray(target), np.zeros((len(target), 2)))


def test_errors_agree_with_scikit_learn():
    observed, predicted = RNG.normal(size=(2, 60))
    scores = regression_scores(of(observed), Prediction(predicted), SPLIT)
    for name, peer in ("mae", metrics.mean_absolute_error), ("mse", metrics.mean_squared_error):
        assert scores[name] == pytest.approx(peer(observed, predicted, sample_weight=WEIGHT))
    assert scores["rmse"] == pytest.approx(scores["mse"] ** 0.5)


@pytest.mark.parametrize(("std", "covered"), [(0.5, 0), (1.21, 0), (1.22, 1), (3, 1)])
def test_crps_is_its_integral_and_intervals_hold_90_percent(std, covered):
    prediction = Prediction(np.full(60, 2.0), np.full(60, std))
    scores, cdf = regression_scores(of(np.zeros(60)), prediction, SPLIT), stats.norm(2, std).cdf
    below = integrate.quad(lambda x: cdf(x) ** 2, -30, 0)[0]
    above = integrate.quad(lambda x: (1 - cdf(x)) ** 2, 0, 30)[0]
    assert scores["crps"] == pytest.approx(below + above)
    assert (scores["bias"], scores["coverage"]) == pytest.approx((2, covered))


def test_the_crps_of_a_sure_forecast_is_its_absolute_error():
    prediction = Prediction(np.arange(60.0), np.zeros(60))
    scores = regression_scores(of(np.zeros(60)), prediction, SPLIT)
    assert scores["crps"] == pytest.approx(scores["mae"])


def test_a_borrowed_spread_comes_from_the_other_folds_alone():
    observed = np.where(SPLIT.fold == 0, 100.0, 2.0)
    std = spread_of(of(observed), Prediction(np.zeros(60)), SPLIT)
    assert std[SPLIT.fold == 0] == pytest.approx(2)
    assert (std[SPLIT.fold > 0] > 20).all()


def test_class_scores_agree_with_scikit_learn():
    target, chances = RNG.choice(3, 60, p=[0.6, 0.3, 0.1]), RNG.dirichlet([1, 1, 1], 60)
    chosen, weighted = chances.argmax(axis=1), {"sample_weight": WEIGHT}
    assert class_scores(of(target), Prediction(chances), SPLIT) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(target, chosen, **weighted),
            "balanced_accuracy": metrics.balanced_accuracy_score(target, chosen, **weighted),
            "log_loss": metrics.log_loss(target, chances, **weighted),
        }
    )
