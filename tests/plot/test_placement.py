import numpy as np
import pytest

from chimap.plot.placement import leader_tip, place_labels


@pytest.mark.parametrize("seed", range(5))
def test_the_shortest_line_to_a_label_runs_through_no_other(seed):
    rng = np.random.default_rng(seed)
    anchors = rng.normal((350, 200), (70, 45), (30, 2))
    sizes = np.column_stack([rng.uniform(50, 140, 30), rng.choice([15, 29], 30)])
    centres = place_labels(anchors, sizes, np.zeros((30, 2)), (700, 400), anchors, np.full(30, 60.0))
    led = 0
    for label in np.flatnonzero(np.isfinite(centres[:, 0])):
        if (tip := leader_tip(centres[label] - anchors[label], sizes[label])) is not None:
            gap = np.maximum(np.abs(centres[label] - anchors[label]) - sizes[label] / 2, 0)
            assert np.hypot(*tip) == pytest.approx(np.hypot(*gap))
            line = anchors[label] + np.linspace(0, 1, 200)[:, None, None] * tip
            inside = (np.abs(line - centres) < sizes / 2 - 0.01).all(axis=2)
            assert not inside.any()
            led += 1
    assert led > 5
