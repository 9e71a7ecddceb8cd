"""Throws that a file gives as sizes, without saying which side is down."""

from dataclasses import replace

from isopach.study.dataset import Dataset
from isopach.study.notes import some
from isopach.surface import model


def with_signed_throws(dataset: Dataset) -> Dataset:
    """If no throw has a sign, reverse those that the points show beyond doubt to be reversed."""
    traces = dataset.about["faults"]
    given = [trace["throw"] for trace in traces if trace["throw"]]
    if not given or min(given) < 0:
        return dataset

    from isopach.geostat.ordinary import OrdinaryKriging
    from isopach.validation.loop import fit

    offsets = fit(OrdinaryKriging(**model.context(dataset)), model.samples(dataset), 0).offsets_
    turned = [trace for trace, wrong in zip(traces, offsets.is_reversed, strict=False) if wrong]
    if not turned:
        return dataset
    signed = [each | {"throw": -each["throw"]} if each in turned else each for each in traces]
    told = (
        f"The throw of {some(trace['name'] for trace in turned)} was made negative, since the "
        "points show the greater values on the left, walking from the trace's first vertex."
    )
    return replace(dataset, about=dataset.about | {"faults": signed}, read=[*dataset.read, told])
