"""The accuracy of `auto` beside PyKrige and GPBoost on eight surfaces, and its fit time."""

import numpy as np
import pandas as pd
from harness import Row, data, measure
from scipy.stats import gmean, norm

from isopach import AutoKriging


def scores(truth, mean, std):
    """RMSE, CRPS, and the percentage of values within the 90% interval."""
    std = np.maximum(std, 1e-12)
    z = (truth - mean) / std
    crps = std * (z * (2 * norm.cdf(z) - 1) + 2 * norm.pdf(z) - 1 / np.sqrt(np.pi))
    return {
        "rmse": np.sqrt(np.mean((truth - mean) ** 2)),
        "crps": crps.mean(),
        "coverage": 100 * np.mean(np.abs(z) < norm.ppf(0.95)),
    }


def auto(xy, values, targets):
    return AutoKriging().fit(xy, values).predict(targets, return_std=True)


def pykrige(xy, values, targets):
    from pykrige import OrdinaryKriging

    places, place = np.unique(xy, axis=0, return_inverse=True)
    means = np.bincount(place, values) / np.bincount(place)
    model = OrdinaryKriging(*places.T, means, variogram_model="spherical")
    mean, variance = map(np.asarray, model.execute("points", *targets.T))
    return mean, np.sqrt(np.maximum(variance, 0))


def gpboost(xy, values, targets):
    from gpboost import GPModel

    centre, length = xy.mean(axis=0), xy.std(axis=0).mean()
    model = GPModel(gp_coords=(xy - centre) / length, cov_function="matern", cov_fct_shape=1.5)
    model.fit((values - values.mean()) / values.std(), X=np.ones((len(xy), 1)))
    found = model.predict(
        gp_coords_pred=(targets - centre) / length,
        X_pred=np.ones((len(targets), 1)),
        predict_var=True,
    )
    return values.mean() + values.std() * found["mu"], values.std() * np.sqrt(found["var"])


def score_cases():
    """A row for each case, and a column for each score and method."""
    rows = {}
    for case in sorted(path.parent for path in (data() / "surface-cases").glob("*/train.csv")):
        train, test = (pd.read_csv(case / f"{part}.csv") for part in ("train", "test"))
        given = [
            each.to_numpy(float) for each in (train[["x", "y"]], train.value, test[["x", "y"]])
        ]
        rows[case.name] = {
            (name, method.__name__): score
            for method in (pykrige, gpboost, auto)
            for name, score in scores(test.value.to_numpy(), *method(*given)).items()
        }
    return pd.DataFrame(rows).T.sort_index(axis=1, ascending=False)


def fitting(count):
    """Ten fits to a synthetic surface."""
    random = np.random.default_rng(0)
    xy = random.random((10, count, 2))
    values = np.sin(9 * xy[..., 0] * xy[..., 1]) + 0.05 * random.normal(size=(10, count))
    AutoKriging().fit(xy[0, :30], values[0, :30])
    return lambda: len([AutoKriging().fit(*each) for each in zip(xy, values, strict=True)])


def run(quick):
    yield Row("auto: fit 191 points", measure(fitting, 191).seconds / 10, "s", at_most=1)
    if not quick:
        yield Row("auto: fit 1,000 points", measure(fitting, 1000).seconds / 10, "s")
    table = score_cases()
    print(f"\n{table.round(3).to_string()}\n")
    rmse, crps = (table[name].div(table[name, "pykrige"], axis=0) for name in ("rmse", "crps"))
    for name, figures, unit, target in [
        ("RMSE over PyKrige's, geometric mean", rmse.apply(gmean), "", 0.70),
        ("RMSE over PyKrige's, worst case", rmse.max(), "", 1.03),
        ("CRPS over PyKrige's, geometric mean", crps.apply(gmean), "", 0.60),
        (
            "mean miss of the 90% interval's coverage",
            (table.coverage - 90).abs().mean(),
            "points",
            3,
        ),
    ]:
        note = f"GPBoost {figures.gpboost:.3f}"
        yield Row(f"auto: {name}", figures.auto, unit, at_most=target, note=note)
