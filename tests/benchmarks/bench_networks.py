"""Networks on synthetic data, beside stock KerasTuner, Keras and scikit-learn. Times are CPU time.

Our side always starts cold: tracing and compiling are counted.
"""

import os
import time
import warnings
from itertools import product
from tempfile import TemporaryDirectory

import numpy as np
from bench_trees import synthetic_wells
from harness import Row, measure

XY, DEPTH = synthetic_wells(191)
SCALED = (XY - XY.mean(0)) / XY.std(0), (DEPTH - DEPTH.mean()) / DEPTH.std()
VARIATIONS = [
    {},
    {"layers": (16, 16, 16)},
    {"layers": (64, 64)},
    {"activation": "tanh"},
    {"optimizer": "sgd"},
    {"loss": "mae"},
    {"epochs": 300},
    {"batch_size": 32},
    {"patience": 10},
]


def timed(work, imported, *args):
    """A `prepare` for `measure`: the CPU seconds that `work` takes, and its result."""
    os.environ["KERAS_BACKEND"] = "jax"
    for module in imported:
        __import__(module)

    def run():
        start = time.process_time()
        result = work(*args)
        return time.process_time() - start, result

    return run


def cpu(work, *args, imported=()):
    measured = measure(timed, work, imported, *args)
    return *measured.result, measured.megabytes


def study(model, folds):
    """Fit on each fold's rows, then on all the rows for a map of 455,000 nodes."""
    from sklearn.base import clone

    from isopach.parallel import spread

    def fold(number):
        held = np.arange(191) % 5 == number % 5
        clone(model).set_params(random_state=number).fit(XY[~held], DEPTH[~held]).predict(XY[held])

    spread(fold, range(folds))
    model.fit(XY, DEPTH).predict(synthetic_wells(455_000)[0])


def searches(folds, trials):
    from isopach.learners.tuning import TunedNetwork

    study(TunedNetwork(trials), folds)


def variations(count):
    from isopach.learners.network import Network

    for settings in VARIATIONS[:count]:
        study(Network(**settings), 10)


def stock_model(layers, activation, optimizer="adam", loss="mse"):
    import keras

    hidden = [keras.layers.Dense(*layer) for layer in zip(layers, activation, strict=True)]
    model = keras.Sequential([keras.Input((2,)), *hidden, keras.layers.Dense(1)])
    model.compile(optimizer, loss, metrics=["mse"])
    return model


def stock_search(trials):
    import keras_tuner  # before ours, so that JAX keeps its stock settings
    from jax import devices

    devices()
    from isopach.learners.search_space import choose_settings, tuner_arguments

    with TemporaryDirectory() as folder:
        keras_tuner.RandomSearch(
            lambda hp: stock_model(**choose_settings(hp)),
            objective=keras_tuner.Objective("val_mse", "min"),
            executions_per_trial=2,
            directory=folder,
            **tuner_arguments(trials, 0),
        ).search(*SCALED, epochs=100, batch_size=8, validation_split=0.2, verbose=0)


def scenarios(count):
    """The first of 200: 4 architectures, 5 rates and 10 seeds."""
    every = product([(16, 16), (32, 32), (64,), (16,) * 3], np.geomspace(3e-4, 1e-2, 5), range(10))
    return list(every)[:: 200 // count]


def our_sweep(count):
    from isopach.learners.network import Network

    for layers, rate, seed in scenarios(count):
        Network(layers, learning_rate=rate, random_state=seed).fit(XY, DEPTH).predict(XY)


def stock_sweep(count):
    import keras

    for layers, rate, seed in scenarios(count):
        keras.utils.set_random_seed(seed)
        model = stock_model(layers, ["relu"] * len(layers), keras.optimizers.Adam(float(rate)))
        model.fit(*SCALED, epochs=100, batch_size=8, validation_split=0.2, verbose=0)
        model.predict(SCALED[0], verbose=0)


def intervals(ours, sizes, repeats):
    """The mean test RMSE of perceptrons with 4 inputs, trained for 200 iterations of L-BFGS."""
    from sklearn.neural_network import MLPRegressor

    from isopach.learners.network import Network

    warnings.simplefilter("ignore")
    errors = []
    for rows, units, name, seed in product(sizes, [5, 10], ["tanh", "logistic"], range(repeats)):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(rows + 2000, 4))
        y = np.sin(2 * X[:, 0]) + X[:, 1] * np.tanh(X[:, 2]) + rng.normal(0, 0.2, len(X))
        shared = {"activation": name, "random_state": seed}
        if ours:
            model = Network((units,), optimizer="lbfgs", epochs=200, validation_split=0, **shared)
        else:
            model = MLPRegressor(hidden_layer_sizes=(units,), solver="lbfgs", **shared)
        misses = model.fit(X[:rows], y[:rows]).predict(X[rows:]) - y[rows:]
        errors.append(np.sqrt(np.mean(misses**2)))
    return np.mean(errors)


def run(quick):
    def target(figure):
        return None if quick else figure

    trials = 1 if quick else 20
    stock, ours = cpu(stock_search, trials)[0], cpu(searches, 5, trials)[0]
    note = f"{ours:.1f} s against one stock search of {stock:.0f} s, multiplied by six"
    yield Row(f"Nested search, {trials} trials", 6 * stock / ours, "x", target(25), note=note)
    if quick:
        return

    seconds, _, megabytes = cpu(searches, 10, trials)
    yield Row("Eleven searches and a map, with imports", seconds, "CPU s", at_most=25)
    yield Row("Their peak memory", megabytes, "MB", at_most=1500)
    seconds = cpu(variations, len(VARIATIONS))[0]
    yield Row("Nine manual networks, 11 fits and a map each", seconds, "CPU s", at_most=8)

    stock, ours = cpu(stock_sweep, 4, imported=["keras"])[0], cpu(our_sweep, 200)[0]
    note = f"{ours:.1f} s against four stock scenarios of {stock:.1f} s, multiplied by 50"
    yield Row("200 network scenarios", 50 * stock / ours, "x", at_least=20, note=note)

    work = [200, 1000, 3000, 10_000, 30_000], 10
    ours, our_error, _ = cpu(intervals, True, *work)
    peer, peer_error, _ = cpu(intervals, False, *work)
    note = f"{ours:.1f} s against {peer:.1f} s, with imports"
    yield Row("200 L-BFGS fits of 200 to 30,000 rows", peer / ours, "x", at_least=2, note=note)
    yield Row("Their test RMSE over MLPRegressor's", our_error / peer_error, at_most=1.02)
