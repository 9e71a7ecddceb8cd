import numpy as np
import pytest

from isopach.solid import model
from isopach.validation.folds import make_splits
from isopach.validation.samples import Prediction, Samples, Split


def test_contact_error_is_the_distance_to_the_like_contact_in_the_same_hole():
    depth = np.tile([1.0, 3, 5, 7], 2)
    extras = {"group": np.repeat(["A", "B"], 4), "depth": depth}
    extras["contact_depth"] = np.tile([2.5, np.nan, np.nan, np.nan], 2)
    samples = Samples(depth, np.tile([0, 1, 1, 1], 2), depth, extras, classes=("clay", "sand"))
    # A's contact is predicted at 6; B's only with the units upside down.
    sand = np.array([0.1, 0.1, 0.3, 0.7, 0.9, 0.2, 0.2, 0.2])
    split = Split("group", 0, np.zeros(8), np.ones(8))
    scores = model.scores(samples, Prediction(np.column_stack([1 - sand, sand])), split)
    assert (scores["contact_error"], scores["contacts_found"]) == pytest.approx((3.5, 0.5))


@pytest.mark.parametrize("protocol", ["group", "random", "blocks", "knndm", "leave-one-out"])
def test_every_protocol_keeps_inclined_holes_whole(read, protocol):
    rows = [
        f"H{n},{n % 4 * 50 + d},{n // 4 * 50},{-d},{'ab'[d > 9]}"
        for n in range(12)
        for d in range(0, 30, 5)
    ]
    dataset = read(points="hole,x,y,z,rock\n" + "\n".join(rows))
    samples, sites = model.samples(dataset), model.sites(dataset)
    (split,) = make_splits(samples, protocol, folds=3, repeats=1, seed=1, sites=sites)
    assert len(set(zip(samples.extras["group"], split.fold, strict=True))) == 12
