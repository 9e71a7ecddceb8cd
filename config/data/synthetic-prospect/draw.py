"""Draw the synthetic prospect's files into this folder, and print its true volume."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely

CONTACT, SEISMIC_BIAS, SEISMIC_NOISE = 2040, 14, 6
LICENCE = [(2600, 2200), (9200, 1600), (11800, 4400), (11400, 8200), (5200, 8400), (2600, 5600)]
# Each fault runs north: its x at y = 0, its lean and its bow, its ends in y, and its throw.
FAULTS = {
    "Main": (7600, 0.22, 500, (-500, 10500), 70),
    "West": (3700, 0.30, -200, (1800, 8600), -45),
    "East": (10400, 0.10, 150, (1200, 6600), 30),
}
VERTICES = 16

random = np.random.default_rng(1)
WAVES = random.normal(0, 1 / 1100, (2, 80))
PHASES = random.uniform(0, 2 * np.pi, 80)


def trace(name: str, y: np.ndarray) -> np.ndarray:
    start, lean, bow, ends, _ = FAULTS[name]
    corners = np.linspace(*ends, VERTICES)
    return np.interp(y, corners, start + lean * corners + bow * np.sin(corners / 1800))


def depth(xy: np.ndarray) -> np.ndarray:
    x, y = xy.T
    local = (x - 7000 + 1j * (y - 5000)) * np.exp(-0.35j)
    top = 2190 + 0.006 * y - 290 * np.exp(-((local.real / 4800) ** 2) - (local.imag / 3000) ** 2)
    top += 14 * np.sqrt(2 / len(PHASES)) * np.cos(xy @ WAVES + PHASES).sum(axis=1)
    for name, (*_, (south, north), throw) in FAULTS.items():
        across = x - trace(name, y)
        dying = np.sin(np.pi * np.clip((y - south) / (north - south), 0, 1))
        shape = 1 if name == "Main" else dying * np.exp(-abs(across) / 3500)
        top += throw / 2 * np.sign(across) * shape
    return top


def table(xy: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(xy.round(), columns=["Easting (m)", "Northing (m)"]).astype(int)


def files() -> dict[str, pd.DataFrame]:
    spots = np.mgrid[2000:12001:2000, 2400:7601:2600].reshape(2, -1).T
    xy = (spots + random.uniform(-900, 900, spots.shape)).round()
    wells = table(xy).assign(**{"TVDSS (m)": depth(xy).round(1)})
    wells.insert(0, "Well", [f"SYN-{number + 1}" for number in range(len(xy))])

    lines = [np.linspace((300, y), (13700, y + 500), 34) for y in (600, 3400, 6200, 9000)]
    lines += [np.linspace((x, 300), (x - 500, 9700), 24) for x in (1200, 5300, 9400, 13400)]
    xy = np.vstack(lines).round()
    picks = depth(xy) + random.normal(SEISMIC_BIAS, SEISMIC_NOISE, len(xy))
    seismic = table(xy).assign(**{"TVDSS (m)": picks.round(1)})
    seismic.insert(0, "Line", [f"SYN-L{n + 1}" for n, line in enumerate(lines) for _ in line])

    faults = []
    for name, (*_, ends, throw) in FAULTS.items():
        y = np.linspace(*ends, VERTICES)
        known = str(throw) if name == "East" else ""
        vertices = table(np.column_stack([trace(name, y), y]))
        faults.append(vertices.assign(Fault=name, **{"Throw (m)": known}))
    licence = table(np.array(LICENCE, dtype=float))
    return {"wells": wells, "seismic": seismic, "faults": pd.concat(faults), "licence": licence}


def true_volume() -> float:
    nodes = np.mgrid[12.5:14000:25, 12.5:10000:25].reshape(2, -1).T
    within = nodes[shapely.contains_xy(shapely.Polygon(LICENCE), *nodes.T)]
    return 25**2 * np.maximum(CONTACT - depth(within), 0).sum()


if __name__ == "__main__":
    for name, frame in files().items():
        frame.to_csv(Path(__file__).with_name(f"{name}.csv"), index=False, lineterminator="\n")
    print(f"The true volume is {true_volume() / 1e6:,.0f} million m³.")
