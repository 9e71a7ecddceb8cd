"""Large data: a million synthetic points, and Heaton's competition beside GPBoost's Vecchia."""

import numpy as np
import pandas as pd
from bench_auto import auto, scores
from harness import Row, data, measure

import isopach
from isopach.geostat.experimental import experimental_variogram

NOISE = 0.05


def surface(xy):
    """Synthetic: folds at three scales."""
    x, y = xy.T
    return np.sin(7 * x * y) + 0.3 * np.sin(60 * x + 9 * np.cos(11 * y)) + 0.1 * np.cos(150 * x * y)


def survey(count):
    """Half the points scattered, and half in five fields."""
    random = np.random.default_rng(0)
    xy = random.random((count, 2))
    fields = random.uniform(0.2, 0.8, (5, 2))[random.integers(5, size=count // 2)]
    xy[: count // 2] = fields + 0.05 * random.normal(size=fields.shape)
    return xy, surface(xy) + NOISE * random.normal(size=count)


def mapping(name, count):
    """Fit, and map as many nodes as points, with the standard deviation if there is one."""
    xy, values = survey(count)
    side = np.linspace(0, 1, round(count**0.5))
    nodes = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)

    def work(step=1):
        model = getattr(isopach, name)().fit(xy[::step], values[::step])
        if name == "InverseDistance":
            mean = model.predict(nodes[::step])
        else:
            mean, _ = model.predict(nodes[::step], return_std=True)
        return np.sqrt(np.mean((mean - surface(nodes[::step])) ** 2))

    work(max(count // 5000, 1))
    return work


def variograms(count):
    xy, values = survey(count)
    return lambda: [experimental_variogram(xy, values, azimuth) for azimuth in (0, 45, 90, 135)]


def gpboost(xy, values, targets):
    """Exponential, with 20 neighbours and a linear trend."""
    from gpboost import GPModel

    model = GPModel(gp_coords=xy, cov_function="exponential", gp_approx="vecchia", num_neighbors=20)
    model.fit(values, X=np.column_stack([np.ones(len(xy)), xy]))
    trend = np.column_stack([np.ones(len(targets)), targets])
    found = model.predict(gp_coords_pred=targets, X_pred=trend, predict_var=True)
    return found["mu"], np.sqrt(found["var"])


def heaton(method, path, step):
    table = pd.read_csv(path).dropna(subset="TrueTemp")[::step]
    xy, truth = table[["Lon", "Lat"]].to_numpy(), table.TrueTemp.to_numpy()
    known = table.MaskTemp.notna().to_numpy()
    method(xy[known][:99], truth[known][:99], xy[:9])
    return lambda: scores(truth[~known], *method(xy[known], truth[known], xy[~known]))


def run(quick):
    count = 10_000 if quick else 1_000_000
    for label, name in (
        ("auto", "AutoKriging"),
        ("ok", "OrdinaryKriging"),
        ("idw", "InverseDistance"),
    ):
        small, large = (measure(mapping, name, size) for size in (count // 4, count))
        title, note = f"{label}: {count:,} points onto as many nodes", f"RMSE {large.result:.4f}"
        yield Row(title, large.seconds, "s", at_most=120, note=note)
        yield Row(f"{title}, memory", large.megabytes, "MB", at_most=4000)
        bound = None if quick else 4 * np.log(count) / np.log(count // 4)
        growth = large.seconds / small.seconds
        yield Row(f"{label}: time for four times the points and nodes", growth, "x", at_most=bound)
    yield Row(f"Four variograms of {count:,} points", measure(variograms, count).seconds, "s")

    path, step = data() / "surfaces/heaton_modis/satellite.csv", 31 if quick else 1
    ours, peer = (measure(heaton, method, path, step) for method in (auto, gpboost))
    title = "Heaton, a 31st of the pixels" if quick else "Heaton"
    for name, target in ("rmse", 1.5), ("crps", 0.8):
        note = f"GPBoost {peer.result[name]:.3f}"
        target = None if quick else target
        yield Row(f"{title}: {name.upper()}", ours.result[name], at_most=target, note=note)
    yield Row(f"{title}: within the 90% interval", ours.result["coverage"], "%")
    note = f"{ours.seconds:.1f} s against {peer.seconds:.1f} s"
    ratio = peer.seconds / ours.seconds
    yield Row(f"{title}: speed over GPBoost's", ratio, "x", None if quick else 10, note=note)
