"""Tables for people: in Markdown, LaTeX and the terminal, with numbers rounded alike."""

import math
import re

import pandas as pd

from isopach.study.study import Study

_HEADINGS = {"mae": "MAE", "mse": "MSE", "rmse": "RMSE", "crps": "CRPS", "knndm": "kNNDM"}
_HEADINGS |= {"nrmse": "NRMSE", "r2": "R²", "r": "r"}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "²": "$^2$"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


def summary(study: Study, comparison: pd.DataFrame) -> pd.DataFrame:
    """The short table: the kind's scores, then its leading score as measured in other ways."""
    lead = study.SCORES[0]
    prefixes = [*map(study.validation.prefix, study.validation.protocols[1:]), "holdout_"]
    wanted = ["method", *(name for name in comparison if name in study.SCORES)]
    wanted += [prefix + lead for prefix in prefixes]
    wanted += [name for name in comparison if name.startswith("published_")]
    return comparison[[name for name in wanted if name in comparison]].rename(columns=heading)


def heading(column: str) -> str:
    """A column's name in words: `knndm_rmse` is "kNNDM RMSE"."""
    words = column.capitalize().split("_")
    return " ".join(_HEADINGS.get(word.lower(), word) for word in words)


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def cells(frame: pd.DataFrame) -> pd.DataFrame:
    """Every value as text. A column of numbers gets four digits of its typical value."""
    return pd.DataFrame({name: _formatted(frame[name]) for name in frame})


def numeric(frame: pd.DataFrame) -> list[bool]:
    return [frame[name].dtype.kind in "iuf" for name in frame]


def markdown(frame: pd.DataFrame) -> str:
    """A pipe table, padded so that it reads well as plain text too."""
    rows = [[re.sub(r"([\\|`*<\[])", r"\\\1", cell) for cell in row] for row in _rows(frame)]
    columns = list(
        zip(numeric(frame), (max(map(len, c)) for c in zip(*rows, strict=True)), strict=True)
    )
    rule = ["-" * (width - 1) + (":" if right else "-") for right, width in columns]
    lines = [
        " | ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, (right, width) in zip(row, columns, strict=True)
        )
        for row in (rows[0], rule, *rows[1:])
    ]
    return "".join(f"| {line} |\n" for line in lines)


def latex(frame: pd.DataFrame) -> str:
    """A `tabular` that needs no package."""
    head, *body = [
        " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in row) + r" \\"
        for row in _rows(frame)
    ]
    layout = "".join("r" if right else "l" for right in numeric(frame))
    lines = [rf"\begin{{tabular}}{{{layout}}}", r"\hline", head, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _rows(frame: pd.DataFrame) -> list[list[str]]:
    return [list(map(str, frame.columns)), *cells(frame).to_numpy().tolist()]


def _formatted(column: pd.Series) -> list[str]:
    if column.dtype.kind != "f":
        return ["" if pd.isna(value) else str(value) for value in column]
    sizes = column[column != 0].abs()
    typical = max(sizes.median(), sizes.max() / 100)
    digits = 3 - math.floor(math.log10(typical)) if 0 < typical < math.inf else 0
    decimals = max(digits - (typical < 1), 0)
    while 3 < decimals < 9 and column.round(decimals - 1).equals(column):
        decimals -= 1  # a column that was rounded is not padded with zeros
    style = f"z,.{decimals}f" if digits < 9 else ".3g"
    return ["" if pd.isna(value) else format(value, style) for value in column]
