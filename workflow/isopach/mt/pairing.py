"""A resistivity log beside a sounding made at its well."""

from dataclasses import dataclass

import numpy as np

from isopach.mt.layers import Layers
from isopach.mt.occam import Inversion, invert, mesh
from isopach.mt.sounding import Sounding


@dataclass(frozen=True)
class Pairing:
    """
    with_log: the log's layers as they are, in the smoothest ground above and below that fits.
    smooth: Occam's model, started from that one with every layer free.
    """

    with_log: Inversion
    smooth: Inversion


def pair(sounding: Sounding, log: Layers, base: float, target: float = 1.0) -> Pairing:
    """Invert a sounding around a log's layers, which end at `base`, and then from them.

    A sounding senses all the ground that a log leaves out, so the layers alone would never fit it.
    """
    own = mesh(sounding)
    tops = np.unique(np.r_[own[(own < log.tops[0]) | (own > base)], log.tops, base])
    held = (tops >= log.tops[0]) & (tops < base)
    start = Layers(tops, np.where(held, log.at(tops), np.nanmedian(sounding.resistivity)))
    with_log = invert(sounding, start, target=target, held=held)

    model = with_log.model
    means = np.diff(own) / list(map(model.conductance, own[:-1], own[1:]))
    smooth = invert(sounding, Layers(own, np.r_[means, model.at(own[-1:])]), target=target)
    return Pairing(with_log, smooth)
