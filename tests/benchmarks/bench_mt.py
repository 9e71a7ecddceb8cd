"""Occam's inversion beside SimPEG, on the sounding and the 101 layers of mtpy's Occam1D example."""

import contextlib
import io
import warnings

import numpy as np
from harness import Row, data, measure

TARGET = 1.60
START = 100.0  # ohm.m, as in the example


def example():
    """Frequencies; values and errors, as (frequencies, resistivity or phase); the layers' tops."""
    folder = data() / "mt/mtpy_occam1d_reference"
    path = folder / "Occam1d_DataFile_DET.dat"
    values, errors = np.loadtxt(path, skiprows=53, usecols=(4, 5)).T.reshape(2, -1, 2)
    tops = np.loadtxt(folder / "Model1D", skiprows=8, usecols=0)
    return np.loadtxt(path, skiprows=6, max_rows=43), values, errors, tops


def ours(target):
    from isopach import Layers, Sounding, invert

    frequency, values, errors, tops = example()
    sounding = Sounding(frequency, values[:, 0], errors[:, 0], values[:, 1], errors[:, 1])
    start = Layers(tops, np.full(len(tops), START))
    return lambda: invert(sounding, start, target=target).model.resistivity


def simulation(frequency, tops):
    """SimPEG's model is ln resistivity from the bottom up."""
    from simpeg import maps
    from simpeg.electromagnetics import natural_source as mt

    def receivers():
        components = "apparent_resistivity", "phase"
        return [mt.receivers.Impedance([[0.0]], orientation="xy", component=c) for c in components]

    survey = mt.Survey([mt.sources.Planewave(receivers(), each) for each in frequency])
    return mt.Simulation1DRecursive(
        survey=survey, rhoMap=maps.ExpMap(nP=len(tops)), thicknesses=np.diff(tops)[::-1]
    )


def simpeg(target):
    """Gauss-Newton on first differences, stopped at the target; the fastest of five schedules."""
    import discretize
    import simpeg as peer

    peer.utils.get_logger().setLevel("ERROR")
    warnings.simplefilter("ignore")
    frequency, values, errors, tops = example()
    forward = simulation(frequency, tops)
    observed = peer.Data(
        forward.survey, (values - [0, 180]).ravel(), standard_deviation=errors.ravel()
    )
    cells = discretize.TensorMesh([np.ones(len(tops))])
    problem = peer.inverse_problem.BaseInvProblem(
        peer.data_misfit.L2DataMisfit(observed, forward),
        peer.regularization.WeightedLeastSquares(cells, alpha_s=1e-6, alpha_x=1),
        peer.optimization.InexactGaussNewton(maxIter=100, cg_maxiter=30, tolF=0, tolX=0),
    )
    directives = [
        peer.directives.BetaEstimate_ByEig(beta0_ratio=0.01, random_seed=0),
        peer.directives.BetaSchedule(coolingFactor=10, coolingRate=1),
        peer.directives.TargetMisfit(chifact=target**2),
    ]

    def work():
        with contextlib.redirect_stdout(io.StringIO()):
            inversion = peer.inversion.BaseInversion(problem, directives)
            return np.exp(inversion.run(np.full(len(tops), np.log(START))))[::-1]

    return work


def judged(resistivity):
    """A model's RMS misfit by SimPEG's forward model, and its roughness."""
    frequency, values, errors, tops = example()
    predicted = simulation(frequency, tops).dpred(np.log(resistivity[::-1])).reshape(-1, 2)
    rms = np.sqrt(np.mean(((predicted - values + [0, 180]) / errors) ** 2))
    return rms, np.sum(np.diff(np.log10(resistivity)) ** 2)


def run(quick):
    example()
    runs = [measure(each, TARGET) for each in (ours, simpeg)]
    (model, seconds), (other, peer) = ((each.result, each.seconds) for each in runs)
    (rms, roughness), (peer_rms, peer_roughness) = judged(model), judged(other)
    note = f"{seconds:.2f} s against {peer:.1f} s"
    yield Row(f"Inversion to RMS {TARGET:.2f}", peer / seconds, "x SimPEG", at_least=10, note=note)
    yield Row("Its RMS misfit", rms, at_most=TARGET + 1e-6, note=f"SimPEG's is {peer_rms:.3f}")
    yield Row("Its roughness", roughness, note=f"SimPEG's is {peer_roughness:.2f}")
