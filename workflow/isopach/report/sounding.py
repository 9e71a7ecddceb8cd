"""A sounding beside the models that were fitted to it: as a figure, and as plain tables."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from isopach.mt.layers import Layers
from isopach.mt.occam import Inversion
from isopach.mt.response import response
from isopach.mt.sounding import COLUMNS, Sounding
from isopach.report.figures import INK, legend_above

GREEN, VIOLET = "#009e73", "#7b3294"


class Fit(NamedTuple):
    name: str
    colour: str
    inversion: Inversion


def layer_table(model: Layers) -> pd.DataFrame:
    base = np.r_[model.tops[1:], np.nan]
    return pd.DataFrame({"top": model.tops, "base": base, "resistivity": model.resistivity})


def response_table(sounding: Sounding, models: dict[str, Layers]) -> pd.DataFrame:
    """The values as they were fitted, then each model's under its name."""
    columns = {name: getattr(sounding, name) for name in COLUMNS}
    for name, model in models.items():
        resistivity, phase = response(model, sounding.frequency)
        columns |= {f"{name}_resistivity": resistivity, f"{name}_phase": phase}
    return pd.DataFrame(columns)


def draw_sounding(
    sounding: Sounding, fits: list[Fit], title: str, tracks: int = 1
) -> tuple[Figure, list[Axes]]:
    """The curves, and `tracks` panels of depth, which are returned. The first has the models."""
    width = 5.2 + 2.7 * tracks
    figure = Figure(figsize=(width, 5.4))
    margins = {"left": 0.8 / width, "right": 1 - 0.2 / width, "bottom": 0.1, "top": 0.89}
    grid = figure.add_gridspec(
        2, 1 + tracks, width_ratios=[2] + [1] * tracks, wspace=0.3, hspace=0.14, **margins
    )
    upper = figure.add_subplot(grid[0, 0], xscale="log", yscale="log", title=title[:60])
    lower = figure.add_subplot(grid[1, 0], sharex=upper)
    panels = [figure.add_subplot(grid[:, 1 + at], xscale="log") for at in range(tracks)]
    _curves(upper, lower, sounding, fits)
    legend_above(figure, upper)

    shallow, deep = sounding.depths()
    for fit in fits:
        staircase(panels[0], fit, shallow / 4, 2 * deep)
    whole_decades(panels[0])
    panels[0].set(yscale="log", ylim=(2 * deep, shallow / 4), title="Layered earth")
    for panel in panels:
        panel.set(xlabel="Resistivity (ohm.m)", ylabel="Depth below ground (m)")
    return figure, panels


def staircase(panel: Axes, fit: Fit, top: float, base: float) -> None:
    model = fit.inversion.model
    edges = np.unique(np.r_[top, model.tops.clip(top, base), base])
    panel.plot(model.at(edges[:-1]).repeat(2), edges.repeat(2)[1:-1], color=fit.colour)


def whole_decades(panel: Axes) -> None:
    """Only powers of ten are labelled, so an axis of resistivity reaches to two of them."""
    panel.set_xlim(_decades(panel.dataLim.intervalx))


def _decades(values: np.ndarray) -> tuple[float, float]:
    powers = np.log10(values)
    return 10 ** np.floor(powers.min() - 0.03), 10 ** np.ceil(powers.max() + 0.03)


def _curves(upper: Axes, lower: Axes, sounding: Sounding, fits: list[Fit]) -> None:
    period = 1 / sounding.frequency
    style: dict[str, Any] = {"fmt": "o", "ms": 2.5, "color": INK, "elinewidth": 0.6}
    upper.errorbar(
        period, sounding.resistivity, sounding.resistivity_error, label="Sounding", **style
    )
    lower.errorbar(period, sounding.phase, sounding.phase_error, **style)
    dense, shown = np.geomspace(period.min(), period.max(), 200), [sounding.resistivity]
    for name, colour, inversion in fits:
        resistivity, phase = response(inversion.model, 1 / dense)
        missed = "" if inversion.reached else f" (target {inversion.target:g} not reached)"
        label = f"{name}: RMS {inversion.rms:.2f}{missed}"
        upper.plot(dense, resistivity, color=colour, label=label)
        lower.plot(dense, phase, color=colour)
        shown.append(resistivity)
    upper.set(ylabel="Apparent resistivity (ohm.m)", ylim=_decades(np.concatenate(shown)))
    lower.set(xlabel="Period (s)", ylabel="Phase (degrees)", yticks=np.arange(0, 91, 15))
    lower.set_ylim(np.nanmin([0, *sounding.phase - 3]), np.nanmax([90, *sounding.phase + 3]))
