"""The designs: which combinations of values a sweep tries."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from isopach.errors import InputError
from isopach.sweep.settings import MAX_SCENARIOS, Span, Sweep, Values
from isopach.validation.seeds import derive

Change = dict[str, Any]  # new values, by key


def changes(sweep: Sweep, keys: Sequence[str], whole: Collection[str]) -> Iterator[Change]:
    """The design over some keys of `vary`, under each condition. `whole` keys take integers."""
    conditions = _grid(sweep.across, whole)
    axes = {key: sweep.vary[key] for key in keys}
    if sweep.draws:
        chosen = [
            {key: _drawn(axes[key], key in whole, derive(sweep.seed, key, draw)) for key in keys}
            for draw in range(sweep.draws)
        ]
    elif sweep.design == "grid":
        chosen = _grid(axes, whole)
    else:
        chosen = [{}, *(change for key in keys for change in _grid({key: axes[key]}, whole))]
    check_count(len(chosen) * len(conditions))
    return (change | condition for change in chosen for condition in conditions)


def check_count(count: int) -> None:
    if count > MAX_SCENARIOS:
        raise InputError(
            f"it makes at least {count:,} scenarios, and the limit is {MAX_SCENARIOS:,}: "
            "take fewer values, or use `design: random`."
        )


def _grid(axes: Mapping[str, Values], whole: Collection[str]) -> list[Change]:
    for key, values in axes.items():
        if isinstance(values, Span) and not values.steps and key not in whole:
            raise InputError(f"{key}: say how many values lie from min to max, with `steps`.")
    levels = [_levels(values, key in whole) for key, values in axes.items()]
    check_count(math.prod(map(len, levels)))
    return [dict(zip(axes, values, strict=True)) for values in product(*levels)]


def _levels(values: Values, whole: bool) -> Sequence[Any]:
    if not isinstance(values, Span):
        return values
    if not values.steps:
        return range(math.ceil(values.min), math.floor(values.max) + 1)
    return [_along(values, step / (values.steps - 1), whole) for step in range(values.steps)]


def _drawn(values: Values, whole: bool, seed: int) -> Any:
    """A draw depends on its key and number alone, so more draws keep the earlier ones."""
    share = seed % 2**29 / 2**29
    if not isinstance(values, Span):
        return values[int(share * len(values))]
    if values.steps:
        return _along(values, int(share * values.steps) / (values.steps - 1), whole)
    if whole:  # half a step past each end gives the ends their fair share
        values = values.model_copy(update={"min": values.min - 0.499, "max": values.max + 0.499})
    return _along(values, share, whole)


def _along(span: Span, share: float, whole: bool) -> float:
    """Rounded, so that a wider span with the same spacing meets the same numbers."""
    if span.log:
        number = span.min * (span.max / span.min) ** share
        digits = 5 - math.floor(math.log10(number))
    else:
        number = span.min + (span.max - span.min) * share
        digits = 9 - math.floor(math.log10(span.max - span.min))
    return round(number) if whole else round(number, digits) + 0.0
