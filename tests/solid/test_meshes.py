from collections import Counter

import numpy as np
import pytest

from isopach import Anisotropy
from isopach.solid.meshes import meshes
from isopach.solid.space import Blocks, Space

SPACE = Space(
    blocks=Blocks(corner=(100, 200, -30), cell=(2, 1.5, 1), counts=(20, 24, 30)),
    units=["ball", "rest"],
    cutoffs=[12],
    length_unit="m",
    anisotropy=Anisotropy(),
    anisotropy_given=True,
    faults=[],
)


def shells(values, counted):
    values = values.reshape(SPACE.blocks.shape)
    return list(meshes(SPACE, {"value": values, "unit": np.digitize(values, [12])}, counted))


def volume(vertices, triangles):
    return np.linalg.det(vertices[triangles]).sum() / 6


def test_meshes_face_outward_and_hold_the_true_volumes():
    radius = np.linalg.norm(SPACE.blocks.centres() - [119, 217, -15], axis=1)
    ball, rest = shells(radius, np.ones(SPACE.blocks.shape, bool))
    assert np.linalg.norm(ball[0] - [119, 217, -15], axis=1) == pytest.approx(12, abs=0.06)
    assert volume(*ball) == pytest.approx(4 / 3 * np.pi * 12**3, rel=0.02)
    assert volume(*ball) + volume(*rest) == pytest.approx(40 * 36 * 30, rel=0.01)


def test_meshes_are_closed_however_ragged_the_model():
    rng, shape = np.random.default_rng(0), SPACE.blocks.shape
    for _, triangles in shells(rng.integers(10, 14, shape) * 1.0, rng.random(shape) < 0.8):
        edges = Counter(map(tuple, triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()))
        assert all(edges[second, first] == times for (first, second), times in edges.items())
