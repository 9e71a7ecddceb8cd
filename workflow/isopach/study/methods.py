"""A study's methods. Their settings and defaults are read off each estimator's `__init__`."""

import inspect
import re
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import Annotated, Any, get_type_hints

from pydantic import ConfigDict, Field, create_model

from isopach.study.settings import Settings, also_written_as

Label = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=60)]

# The keywords that the pipeline gives an estimator, and a study file cannot.
SUPPLIED = frozenset({"random_state", "search_seed", "variogram", "faults", "secondary"})


@dataclass(frozen=True)
class Method:
    """One line of a kind's table of methods.

    estimator: "module:Class", imported only when needed.
    defaults: settings in which this method differs from its estimator.
    slow: its job gets more threads.
    """

    estimator: str
    title: str
    defaults: dict[str, Any] = field(default_factory=dict)
    slow: bool = False

    def load(self) -> Any:
        return resolve_name(self.estimator)

    def complete(self, given: dict[str, Any], supplied: frozenset[str]) -> dict[str, Any]:
        """The given settings, checked, with every default filled in."""
        model = settings_model(self.estimator, supplied)
        return model.model_validate({**self.defaults, **given}).model_dump(mode="json")

    def build(self, settings: dict[str, Any], context: dict[str, Any]) -> Any:
        """The unfitted estimator, given its settings and the parts of `context` that it names."""
        named = _keywords(self.estimator)
        model = settings_model(self.estimator, SUPPLIED | set(context))
        typed = model.model_validate(self.defaults | settings)
        return self.load()(**dict(typed), **{key: context[key] for key in context if key in named})


@cache
def _keywords(estimator: str) -> frozenset[str]:
    return frozenset(inspect.signature(resolve_name(estimator)).parameters)


@cache
def settings_model(estimator: str, supplied: frozenset[str]) -> type[Settings]:
    """The Pydantic model of an estimator's settings."""
    cls = resolve_name(estimator)
    types = get_type_hints(cls.__init__, include_extras=True)
    fields: dict[str, Any] = {
        name: (types[name], Field(parameter.default, description=_described(cls, name)))
        for name, parameter in inspect.signature(cls).parameters.items()
        if name not in supplied
    }
    return create_model(cls.__name__, __base__=Settings, **fields)


def _described(cls: type, setting: str) -> str | None:
    """The text after `setting:` in the docstring of the class or of a base, with wrapped lines."""
    pattern = rf"^( *)(?:\w+, )*{setting}(?:, \w+)*: (.+(?:\n\1 +.+)*)"
    for base in cls.__mro__:
        if found := re.search(pattern, inspect.cleandoc(base.__doc__ or ""), re.MULTILINE):
            return " ".join(found[2].split())
    return None


class Entry(Settings):
    """One entry under `methods`. Its other keys are the method's own settings."""

    model_config = ConfigDict(extra="allow") | also_written_as("null")

    method: str
    """Which method; the entry's label, unless given."""
    variations: dict[str, list[Any]] = {}  # noqa: RUF012
    """Other values to try, one setting at a time. Each is labelled `<label>-<setting>-<value>`."""

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


@dataclass(frozen=True)
class Candidate:
    """A method with one choice of settings: one row of the comparison.

    entry: the label of the entry that it comes from. change: how a variation differs, in words.
    """

    label: str
    entry: str
    method: str
    settings: dict[str, Any]
    change: str = ""


def expand(label: str, entry: Entry) -> list[Candidate]:
    """The entry itself, then each of its variations."""
    found = [Candidate(label, label, entry.method, entry.settings)]
    for setting, values in entry.variations.items():
        for value in values:
            words = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            slug = re.sub(r"[^A-Za-z0-9.]+", "-", f"{setting} {words}").strip("-")
            settings = {**entry.settings, setting: value}
            change = f"{setting.replace('_', ' ')} {words}"
            found.append(Candidate(f"{label}-{slug}", label, entry.method, settings, change))
    return found
