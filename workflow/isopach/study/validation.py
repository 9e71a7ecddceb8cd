"""The settings of cross-validation."""

from typing import Annotated, Literal

from pydantic import Field

from isopach.study.settings import Count, Settings

Protocol = Literal["random"]


class Validation(Settings):
    """How the methods are tested. Every method gets the same folds."""

    protocols: Annotated[tuple[Protocol, ...], Field(min_length=1)] = ("random",)
    """The ways of dividing the data. The first fills the comparison's plain columns."""
    folds: Annotated[int, Field(ge=2)] = 5
    """The number of folds."""
    repeats: Count = 1
    """How many times each protocol is drawn."""
    tuning: Literal["per-fold", "once"] = "per-fold"
    """`once` fits variograms and tunes networks on all the data, so its scores are optimistic."""
