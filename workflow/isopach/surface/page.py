"""The sections that a surface study adds to the report."""

from isopach.report.page import Bullets, Picture, Section
from isopach.study.results import Results
from isopach.surface.area import Area
from isopach.surface.settings import VARIOGRAM, SurfaceStudy


def sections(results: Results[SurfaceStudy]) -> list[Section]:
    return [_maps(results), _variogram(results), _fits(results)]


def _pictures(results: Results[SurfaceStudy], *names: str) -> list[Picture]:
    return [Picture(name) for name in names if name in results.study.captions()]


def _maps(results: Results[SurfaceStudy]) -> Section:
    area = Area(**results.dataset.about)
    grid = area.grid
    each = [f"map-{label}" for label in results.study.mapped()]
    return Section(
        "Maps",
        f"{area.label}, on {grid.columns:,} × {grid.rows:,} cells of {grid.cell:g} "
        f"{area.length_unit or 'map units'}. Dots are the data. The grids are in maps/.",
        *_pictures(results, "maps", "differences", *each),
    )


def _variogram(results: Results[SurfaceStudy]) -> Section:
    area, model = Area(**results.dataset.about), results.json(VARIOGRAM)
    fitted = (
        f"The {model['model']} model has a nugget of {model['nugget']:,.4g}, a partial sill of "
        f"{model['partial_sill']:,.4g} and a range of {model['range']:,.5g} [length] along azimuth "
        f"{model['azimuth']:.0f}°; across that, the range is {model['ratio']:.2f} times as long."
    )
    sentences = [fitted, *model["notes"]]
    sentences = [text.replace("[length]", area.length_unit or "map units") for text in sentences]
    return Section("Spatial structure", Bullets(sentences), Picture("variogram"))


def _fits(results: Results[SurfaceStudy]) -> Section:
    return Section("How the methods fit", *_pictures(results, "observed-predicted", "training"))
