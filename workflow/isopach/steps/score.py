"""Score the stored predictions: the comparison table, and the verdict."""

import pandas as pd

from isopach.files.frames import write_frame
from isopach.files.plain import write_json, write_text
from isopach.kinds import part
from isopach.report.tables import latex, markdown, summary
from isopach.study import layout
from isopach.study.results import Results


def run(results: Results) -> None:
    table = comparison(results)
    write_frame(results.folder / layout.COMPARISON, table)
    shown = summary(results.study, table)
    write_text(results.folder / layout.COMPARISON_MARKDOWN, markdown(shown))
    write_text(results.folder / layout.COMPARISON_LATEX, latex(shown))
    best = table["method"][table[results.study.SCORES[0]].idxmin()]
    write_json(results.folder / layout.VERDICT, {"sentences": [f"{best} has the lowest error."]})


def comparison(results: Results) -> pd.DataFrame:
    """A row per candidate: its cross-validated scores, those of its final fit, and any published."""
    study, rows = results.study, []
    model = part(study, "model")
    samples = model.samples(results.dataset)
    for label in study.labels():
        split, prediction = results.splits[0], results.predictions(label)[0]
        scores = model.scores(samples[split.tested], prediction, split)
        published = study.published.get(label, {})
        rows.append(
            {"method": label, **scores, **results.fit(label).get("scores", {})}
            | {f"published_{name}": value for name, value in published.items()}
        )
    return pd.DataFrame(rows)
