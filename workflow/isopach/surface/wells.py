"""Tables that say more about each well: its header, and its deviation survey."""

import re

import numpy as np
import pandas as pd

from isopach.errors import InputError
from isopach.files import columns, units
from isopach.files.desurvey import desurvey
from isopach.files.table import Table
from isopach.surface.inputs import setting
from isopach.surface.notes import Notes, counted, rows_of, some


def well_keys(names: np.ndarray | pd.Series) -> np.ndarray:
    """Well names in the form in which two tables' spellings of one well agree."""
    codes, distinct = pd.factorize(np.asarray(names, dtype=object))
    return np.array([_key(name) for name in distinct], dtype=object)[codes]


def _key(name: str) -> str:
    digits = re.sub(r"[- ]", "", name)
    if digits.isdecimal() and 9 <= len(digits) <= 14:
        # An API number, which a spreadsheet strips of a leading zero, and may omit its sidetrack.
        return digits.zfill(len(digits) + len(digits) % 2).ljust(14, "0")
    if name.isdecimal():
        return name.lstrip("0") or "0"
    return re.sub(r"[\s_–-]+", "-", name.casefold())


def join_column(table: Table, wells: np.ndarray, given: str | None) -> str:
    """The column of another table in which most of these wells are found."""
    wanted = set(well_keys(wells)) - {""}
    usual = [name for rank in columns.WELL.ranks(table.columns) for name in rank]
    named = [table.column(given)] if given and table.has(given) else []
    for choices in (named + usual, table.columns):
        found = {name: len(wanted & set(well_keys(table.text(name)))) for name in choices}
        if any(found.values()):
            return max(found, key=found.__getitem__)
    raise InputError(
        f"{table.name} has none of the wells {some(wells, 3)}: spell them alike in both tables, or "
        f"name the column that they share with {setting('well')}."
    )


def from_headers(
    picks: pd.DataFrame, file: str, headers: Table, key: str, notes: Notes, **wanted: str
) -> pd.DataFrame:
    """Add columns of each well's header. A pick whose header is missing or unclear is left out."""
    known = pd.DataFrame({name: headers.numbers(column) for name, column in wanted.items()})
    known = known.assign(key=well_keys(headers.text(key)), row=headers.rows).query("key != ''")
    whole = known.dropna().drop_duplicates(["key", *wanted])
    unclear = whole[whole.duplicated("key", keep=False)]

    reasons = {
        well: f"rows {some(rows)} of {headers.name} disagree on the well"
        for well, rows in unclear.groupby("key")["row"]
    }
    for name, column in wanted.items():
        lacking = known[known[name].isna() & ~known["key"].isin(whole["key"])]
        faults = headers.why_missing(column, lacking.index.to_numpy())
        for well, row, fault in zip(lacking["key"], lacking["row"], faults, strict=True):
            reasons.setdefault(well, f"in row {row} of {headers.name}, {fault}")

    keys = well_keys(picks["well"])
    found = whole.drop_duplicates("key", keep=False).set_index("key").reindex(keys)
    missing = found["row"].isna().to_numpy()
    picks = picks.assign(**{name: found[name].to_numpy() for name in wanted})
    why = [reasons.get(well, f"the well is not in {headers.name}") for well in keys[missing]]
    return notes.leave_out(file, picks, missing, why)


def deviate(
    picks: pd.DataFrame, file: str, surveys: Table, key: str, unit: str, notes: Notes
) -> pd.DataFrame:
    """Turn `value` from measured to vertical depth, and add the offsets `east` and `north`."""
    stations = _stations(surveys, key, unit, notes)
    by_well = stations.groupby(well_keys(stations["well"])).indices
    survey = stations[["depth", "inclination", "azimuth"]].to_numpy()
    depth = picks["value"].to_numpy()
    offsets = np.column_stack([np.zeros((len(picks), 2)), depth])
    deepest = np.full(len(picks), np.nan)
    for well, at in picks.groupby(well_keys(picks["well"])).indices.items():
        if well in by_well:
            own = survey[by_well[well]]
            if own[:, 0].min() > 0 and not columns.DIP.ranks(surveys.columns):
                own = np.vstack([np.zeros(3), own])  # a well is spudded vertically
            offsets[at], deepest[at] = desurvey(*own.T, depth[at]), own[:, 0].max()

    unsurveyed = np.isnan(deepest)
    notes.remark(
        file, picks[unsurveyed], "taken as vertical", f"{surveys.name} has no survey of it"
    )
    notes.remark(
        file, picks[depth > deepest], "extrapolated", "it is below the survey's last station"
    )
    return picks.assign(
        east=offsets[:, 0], north=offsets[:, 1], value=offsets[:, 2], surveyed=~unsurveyed
    )


def describe_surveys(picks: pd.DataFrame, surveys: Table) -> str:
    placed, others = picks["surveyed"].sum(), (~picks["surveyed"]).sum()
    sentence = f"Placed {counted(placed, 'point')} by minimum curvature along {surveys.name}"
    return sentence + (f"; {others:,} without a survey were taken as vertical." if others else ".")


def _stations(surveys: Table, key: str, unit: str, notes: Notes) -> pd.DataFrame:
    """Depth in `unit`, and inclination and azimuth in degrees."""
    notes.skipped(surveys)
    depth, azimuth = surveys.need(columns.MEASURED_DEPTH), surveys.need(columns.AZIMUTH)
    dip = None if surveys.find(columns.INCLINATION) else surveys.find(columns.DIP)
    tilt = dip or surveys.need(columns.INCLINATION)
    found = notes.with_numbers(rows_of(surveys, key), surveys, depth=depth, inclination=tilt)
    bearing = surveys.numbers(azimuth)[found.index]
    found = found.assign(
        depth=found["depth"] * units.factor(surveys.unit(depth), unit), azimuth=bearing
    )
    for name, column in (("inclination", tilt), ("azimuth", azimuth)):
        if surveys.unit(column) == "rad":
            found[name] = np.degrees(found[name])
    if dip:  # from the horizontal, with down either positive or negative
        found["inclination"] = 90 - found["inclination"] * np.sign(found["inclination"].median())
    found["azimuth"] = found["azimuth"].mask(found["inclination"] == 0, 0)  # often left blank there
    sound = found["inclination"].between(0, 180) & found["azimuth"].between(-360, 360)
    why = "its depth, inclination or azimuth is missing or out of range"
    return notes.leave_out(surveys.name, found, ~(sound & (found["depth"] >= 0)), why)
