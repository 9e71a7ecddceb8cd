"""The one exception that stands for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in a file or setting, told in one sentence: where, why, and how to mend it."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown name: the nearest right one, or else all of them."""
    by_lower = {option.lower(): option for option in known}
    if nearest := get_close_matches(name.lower(), by_lower, n=1):
        return f"did you mean '{by_lower[nearest[0]]}'?"
    return f"choose from {', '.join(by_lower.values())}."
