"""How a file of points is to be read: which tables, and what each column is for."""

from dataclasses import dataclass

from isopach.errors import InputError
from isopach.files import columns, units
from isopach.files.table import Table
from isopach.study.settings import Source
from isopach.surface import locations, tops, values
from isopach.surface.input_tables import open_tables
from isopach.surface.inputs import Data, setting


@dataclass(frozen=True)
class Picks:
    """Some rows of a table, the column of their values, and their horizon as the file spells it."""

    table: Table
    column: str
    horizon: str = ""


@dataclass(frozen=True)
class Reading:
    """
    located: the table that holds `axes`: the data's own, or the wells' headers.
    datum: a number, or the table and column that hold it. unit: that of the values as mapped.
    """

    table: Table
    located: Table
    surveys: Table | None
    axes: locations.Axes
    well: str | None
    group: str | None
    top: Picks
    base: Picks | None
    measure: values.Measure
    datum: Picks | float | None
    unit: str
    unused_datum: str | None


def settle(source: Source, data: Data) -> Reading:
    """Decide all that the study leaves open, or say what it must give."""
    tables = open_tables(source, data)
    table, headers = tables.main, tables.headers
    find = table.need if headers or data.surveys else table.find
    well = find(columns.WELL, data.well, setting("well"))
    group = table.column(data.group, setting("group")) if data.group else None
    # A survey starts from the wellhead, while a top's own coordinates may be those of the pick.
    own = locations.is_located(table, data) and not tables.surveys
    located = headers if headers and not own else table
    axes = locations.find_axes(located, data)

    top, base = _picks(table, data, [well, group, *axes], well)
    measure = values.measure(top.column, top.table.numbers(top.column))
    if (data.surveys or data.datum not in (None, "none")) and measure in ("other", "depth"):
        measure = "measured"
    if data.surveys and measure != "measured":
        raise InputError(
            f"{table.name}: '{top.column}' is not a measured depth, so surveys cannot place it: "
            f"name one with {setting('value')}, or leave out {setting('surveys')}."
        )
    datum = None if base else _datum([table, headers] if headers else [table], data, top.column)
    unused = None
    if isinstance(datum, Picks) and data.datum is None and measure not in ("measured", "vertical"):
        unused = datum.column if measure in ("other", "depth") else None
        datum = None
    unit = units.standard(data.unit or table.unit(top.column))
    if not unit and isinstance(datum, Picks):
        unit = datum.table.unit(datum.column)
    surveys = tables.surveys if measure == "measured" else None
    return Reading(
        table, located, surveys, axes, well, group, top, base, measure, datum, unit, unused
    )


def _picks(
    table: Table, data: Data, taken: list[str | None], well: str | None
) -> tuple[Picks, Picks | None]:
    """Those of the horizon, and of the base if there is one."""
    formation = tops.find_formation(table, data)
    taken = [
        *taken,
        formation,
        table.column(str(data.datum)) if table.has(str(data.datum or "")) else None,
    ]
    if data.horizon is None:
        column = values.find_value(table, data.value, taken)
        repeats = well is not None and bool(formation) and len(set(table.text(well))) < len(table)
        if formation and (data.formation or repeats or values.is_surface(column)):
            tops.refuse_mixed(table, formation)
        return Picks(table, column), None

    found = tops.select(table, formation, data.horizon, "horizon")
    if isinstance(found, str):
        top = Picks(table, found)
    else:
        top = Picks(
            found, values.find_value(table, data.value, taken), found.text(str(formation))[0]
        )
    if data.base is None:
        return top, None
    found = tops.select(table, formation, data.base, "base")
    if isinstance(found, str):
        return top, Picks(top.table, found)
    return top, Picks(found, top.column, found.text(str(formation))[0])


def _datum(tables: list[Table], data: Data, value: str) -> Picks | float | None:
    if isinstance(data.datum, float) or data.datum == "none":
        return None if isinstance(data.datum, str) else data.datum
    if data.datum:
        table = next((each for each in tables if each.has(data.datum)), tables[-1])
        return Picks(table, table.column(data.datum, setting("datum")))
    for table in tables:
        for name in (name for rank in columns.DATUM.ranks(table.columns) for name in rank):
            if name != value and table.is_numeric(name):
                return Picks(table, name)
    return None
