"""The usual well logs: the mnemonics that each goes by, and its units."""

import math
from dataclasses import dataclass

import numpy as np

from isopach.files.columns import Role, plain


@dataclass(frozen=True)
class Family:
    """Curves that measure the same thing.

    role: its mnemonics, best first. unit: the one that it is converted to.
    factors: from other units to that one, each under its spellings as `spelled` gives them.
    usual: the range of a well's median. least: the lowest value that is a reading.
    """

    role: Role
    unit: str
    factors: dict[str, float]
    usual: tuple[float, float] = (-math.inf, math.inf)
    least: float = 0.0
    logarithmic: bool = False

    def factor(self, unit: str) -> float | None:
        found = (by for names, by in self.factors.items() if spelled(unit) in names.split())
        return next(found, None)

    def likeliest_factor(self, values: np.ndarray) -> float | None:
        """The first factor that makes the values usual."""
        median, (low, high) = np.nanmedian(values), self.usual
        return next((by for by in self.factors.values() if low <= median * by <= high), None)


def spelled(unit: str) -> str:
    return plain(unit.replace("%", "pct").replace("µ", "u").replace("μ", "u").replace("Ω", "ohm"))


def _role(what: str, mnemonics: str) -> Role:
    return Role(what, ", ".join(mnemonics.split()))


def _resistivity(what: str, mnemonics: str) -> Family:
    role = _role(f"{what} resistivity", mnemonics)
    return Family(role, "ohm.m", {"ohmm ohmsm ohm": 1}, least=1e-6, logarithmic=True)


_SLOWNESS = {"usft usf uspf usecft usecf": 1, "usm uspm usecm": 0.3048}
_FRACTION = {"vv dec decp frac fraction cfcf m3m3 ft3ft3": 1, "pct pu percent percnt perc": 0.01}

FAMILIES = {
    "GR": Family(
        _role("gamma ray", "gr grc gredtc ecgr gamma gammaray gam gamn grd sgr hsgr gsgr idgr"),
        "gAPI",
        {"gapi api": 1},
    ),
    "DTC": Family(
        _role("compressional slowness", "dtc dt dtco ac dtp dt4p dt24 dtln actc sonic"),
        "us/ft",
        _SLOWNESS,
        usual=(38, 190),
        least=1e-6,
    ),
    "DTS": Family(
        _role("shear slowness", "dts dtsm dtsh dt4s acs"), "us/ft", _SLOWNESS, (70, 700), 1e-6
    ),
    "RHOB": Family(
        _role("bulk density", "rhob rhoz den zden dens denb zdnc dldn density"),
        "g/cm3",
        {"gcm3 gc3 gcc gmcc grcc gcm": 1, "kgm3 km3 km": 0.001},
        usual=(0.9, 5.5),
        least=1e-6,
    ),
    "NPHI": Family(
        _role("neutron porosity", "nphi tnph npor cnc cncf neu cnl npls ncnpl phin"),
        "v/v",
        _FRACTION,
        usual=(-0.1, 0.9),
        least=-0.2,
    ),
    "PEF": Family(_role("photoelectric factor", "pef pe pefz dlpe"), "b/e", {"be barnse": 1}),
    "CALI": Family(
        _role("caliper", "cali cal hcal calx caliper dlcl"),
        "in",
        {"in inch inches": 1, "mm": 1 / 25.4, "cm": 1 / 2.54},
        usual=(1.5, 40),
        least=1e-6,
    ),
    "SP": Family(_role("spontaneous potential", "sp idsp"), "mV", {"mv mvolt": 1}, least=-math.inf),
    "RDEP": _resistivity("deep", "rdep rt rd resd lld ild rild rlld at90 rla5 hlld hrd m1r9 idid"),
    "RMED": _resistivity("medium", "rmed resm ilm rilm at60 at30 rla3 hrm m1r6 idim"),
    "RSHA": _resistivity("shallow", "rsha ress lls rlls sflu sfl sgrd ll8 at20 at10 hlls"),
    "RXO": _resistivity("flushed-zone", "rxo rx0 rxoz msfl mll rmic"),
}


def family(mnemonic: str) -> Family | None:
    return next((each for each in FAMILIES.values() if each.role.ranks([mnemonic])), None)
