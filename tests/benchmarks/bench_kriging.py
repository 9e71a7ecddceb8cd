"""Ordinary kriging, variograms and inverse distance, beside their peers and at scale."""

import numpy as np
from bench_geology import MODEL, X, Y, wells
from harness import Row, measure

from isopach.geostat.ordinary import OrdinaryKriging
from isopach.learners.idw import InverseDistance


def run(quick):
    ours = measure(_ours, MODEL)
    yield Row("191 points onto 455,000 nodes, with variance", ours.seconds, "s")
    yield Row("Its peak memory", ours.megabytes, "MB", at_most=400)
    peers = {"GSTools": _gstools} | ({} if quick else {"PyKrige": _pykrige, "gstlearn": _gstlearn})
    for name, prepare in peers.items():
        peer = measure(prepare)
        note = f"{peer.seconds:.1f} s, {peer.megabytes:.0f} MB"
        yield Row(f"Speed against {name}", peer.seconds / ours.seconds, "x", at_least=30, note=note)
        difference = np.abs(np.divide(ours.result, peer.result) - 1).max()
        yield Row(f"Relative difference from {name}", difference, at_most=1e-8)
    fit = measure(_fits, 20).seconds / 20
    yield Row("Fitting an anisotropic variogram and factoring", 1e3 * fit, "ms")
    for name in "ok", "idw":
        for count in [100_000] if quick else [100_000, 1_000_000]:
            large = measure(_large, name, count)
            note = f"{large.megabytes:.0f} MB; RMSE {large.result:.3f} with noise of 0.1, synthetic"
            label = f"{name}: {count:,} points onto as many nodes"
            yield Row(label, large.seconds, "s", at_most=120, note=note)


def _ours(variogram):
    nodes, (xy, values) = np.dstack(np.meshgrid(X, Y)).reshape(-1, 2), wells()

    def work(targets=nodes):
        mean, std = OrdinaryKriging(variogram).fit(xy, values).predict(targets, return_std=True)
        return mean, std**2

    work(nodes[:5000])  # loads the compiled kernels
    return work


def _gstools():
    import gstools

    xy, values = wells()
    model = gstools.Spherical(2, var=4e4, len_scale=15e3, nugget=1e4, anis=0.6, angles=-np.pi / 4)
    nodes = np.reshape(np.meshgrid(X, Y), (2, -1))
    return lambda: gstools.krige.Ordinary(model, xy.T, values)(nodes, chunk_size=20_000)


def _pykrige():
    import pykrige

    xy, values = wells()
    parameters = {"psill": 4e4, "range": 15e3, "nugget": 1e4}
    shape = {"anisotropy_angle": -45, "anisotropy_scaling": 1 / 0.6}

    def work():
        peer = pykrige.OrdinaryKriging(*xy.T, values, "spherical", parameters, **shape)
        return [np.asarray(grid).ravel() for grid in peer.execute("grid", X, Y)]

    return work


def _gstlearn():
    import gstlearn
    from bench_geology import gstlearn_problem

    points, grid, model = gstlearn_problem()

    def work():
        gstlearn.kriging(points, grid, model, gstlearn.NeighUnique())
        return np.array(grid["*estim"]), np.array(grid["*stdev"]) ** 2

    return work


def _fits(count):
    xy, values = wells()
    OrdinaryKriging().fit(xy, values)
    return lambda: [OrdinaryKriging().fit(xy, values).variogram_ for _ in range(count)]


def _large(name, count):
    random, axis = np.random.default_rng(0), np.linspace(0, 1, round(count**0.5))
    xy, nodes = random.random((count, 2)), np.dstack(np.meshgrid(axis, axis)).reshape(-1, 2)
    values = _relief(xy) + random.normal(0, 0.1, count)
    model = OrdinaryKriging() if name == "ok" else InverseDistance()

    def work(most=None):
        model.fit(xy[:most], values[:most])
        mean = model.predict(nodes[:most], True)[0] if name == "ok" else model.predict(nodes[:most])
        return np.sqrt(np.mean((mean - _relief(nodes[:most])) ** 2))

    work(5000)
    return work


def _relief(xy):
    return (
        sum(np.sin(3**k * xy[:, 0] + k) * np.cos(3**k * xy[:, 1]) / 2**k for k in range(1, 6)) * 4
    )
