"""Divide the samples into the folds that every method shares."""

from isopach.kinds import part
from isopach.study.dataset import Dataset
from isopach.study.results import Results
from isopach.study.study import Study
from isopach.validation.folds import make_splits
from isopach.validation.samples import Split


def run(results: Results) -> None:
    results.save_splits(splits(results.study, results.dataset))


def splits(study: Study, dataset: Dataset) -> list[Split]:
    model, settings = part(study, "model"), study.validation
    samples, sites = model.samples(dataset), model.sites(dataset)
    return [
        split
        for protocol in settings.protocols
        for split in make_splits(
            samples,
            protocol,
            folds=settings.folds,
            repeats=settings.repeats,
            seed=study.seed,
            sites=sites,
            test_share=settings.test_share,
            fold_per_group=settings.fold_per_group,
        )
    ]
