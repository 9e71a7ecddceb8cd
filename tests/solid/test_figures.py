import numpy as np
import pytest

from isopach.solid.sections import Cut, Sections
from isopach.solid.space import EXTRAPOLATED

POINTS = "x,y,z,Cu\n" + "".join(
    f"{x},{y},{-z},{z}\n" for x in (0, 50) for y in (0, 50) for z in range(1, 20, 2)
)
BLOCKS = {"cell": [10, 10, 2], "extent": [[-30, -30, -30], [80, 80, 0]]}


@pytest.mark.parametrize("uncertainty", [False, True])
def test_extrapolated_cells_are_pale_unless_pale_would_mean_certain(read, uncertainty):
    sheet = Sections(read({"blocks": BLOCKS}, points=POINTS, value="Cu"), 1)
    panel, cut = sheet.panels[0], Cut(normal=1, index=5)
    sheet.draw(panel, cut, "", np.ones(sheet.support.shape), sheet.scale if uncertainty else None)
    opacity = panel.images[0].get_array()[..., 3][cut.of(sheet.support) == EXTRAPOLATED]
    assert len(opacity) and (opacity == 1).all() == uncertainty
