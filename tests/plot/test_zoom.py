import json
from dataclasses import replace

import numpy as np
import pytest

from chimap import ChimapError
from chimap.plot.placement import reveal_labels
from chimap.plot.scene import lay_out
from chimap.plot.surround import Part
from chimap.plot.web import viewer_data

EVERYWHERE = (-np.inf, -np.inf, np.inf, np.inf)


def test_labels_that_have_appeared_never_overlap_and_all_appear_in_the_end(check_boxes):
    rng = np.random.default_rng(0)
    points, sizes = rng.standard_t(4, (200, 2)), rng.uniform((30, 15), (140, 32), (200, 2))
    offsets, scales = reveal_labels(points, sizes, np.zeros((200, 2)), 50)
    counts = []
    for scale in np.geomspace(50, 1.01 * scales.max(), 60):
        shown = scales <= scale
        centres, halves = (points * scale + offsets)[shown], sizes[shown] / 2 - 1e-6
        check_boxes(np.hstack([centres - halves, centres + halves]), EVERYWHERE, at_least=20)
        assert not (np.abs(points[shown, None] * scale - centres) < halves).all(axis=2).any()
        counts.append(shown.sum())
    assert counts[0] < 100 and counts[-1] == 200


def test_a_label_appears_at_the_scale_where_it_first_has_room():
    # Boxes too large to dodge each other far: the second must wait until the points have parted.
    points, sizes = np.array([[0.0, 0], [0, 0], [0, 0], [0, 0], [1, 0]]), np.full((5, 2), 400.0)
    offsets, scales = reveal_labels(points, sizes, np.zeros((5, 2)), 1)
    assert scales[0] == 1 < scales[4] < 1000

    def gap(scale):
        centres = points * scale + offsets
        return (np.abs(centres[:4][scales[:4] < 1000] - centres[4]).max(axis=1) - 400).min()

    assert gap(0.95 * scales[4]) < 0 <= gap(1.0001 * scales[4])


def test_minor_points_do_not_set_the_frame(map_of):
    description = map_of([f"word {n}" for n in range(30)])
    layer = description.layers[0]
    places = layer.cloud.values.copy()
    places[0] = 100
    scene = lay_out(
        replace(description, layers=[replace(layer, positions=places, minor=np.arange(30) == 0)]), 800, None
    )
    assert np.abs(scene.limits).max() < 2 * np.abs(places[1:]).max()
    assert "word 0" not in [label.text for label in scene.labels]
    assert "1 minor one beyond the frame" in scene.captions[-1].text


@pytest.mark.parametrize("width", [340, 800])
def test_each_end_is_named_on_its_side(map_of, width):
    ends = [(["west"], ["east"]), (["south"], ["north"]), (["near"], ["far " * 200])]
    scene = lay_out(map_of(list("abc"), ends=ends).on(3, 1), width, None)
    at = {caption.text.strip("↑↓←→ ")[:4]: caption for caption in scene.captions if caption.part is Part.FRAME}
    assert at["east"].y < -scene.frame[1] and at["west"].y > 0
    assert at["near"].x <= 0 and at["far "].x >= scene.frame[0]
    assert at["far "].text.count("\n") <= 1
    with pytest.raises(ChimapError, match="3 axes"):
        map_of(list("abc"), ends=ends[:2])


def test_the_viewers_points_lie_at_their_coordinates(map_of):
    description = map_of([f"word {n}" for n in range(40)]).on(3, 2)
    data = json.loads(json.dumps(viewer_data("", [[lay_out(description, 800, None)]]), allow_nan=False))
    (plane,) = data["planes"]
    drawn = {data["points"][point][0]: [x * plane["unit"], -y * plane["unit"]] for point, _, x, y in plane["points"]}
    expected = description.layers[0].cloud.coordinates[[3, 2]]
    np.testing.assert_allclose([drawn[name] for name in expected.index], expected, atol=plane["unit"])


def test_a_few_points_take_smaller_print_if_that_names_more_of_them(map_of):
    names = [f"{n} of the long statements that a client must read whole" for n in range(30)]
    roomy, crowded = (lay_out(map_of(names[:count]), 800, None) for count in (8, 30))
    fixed = lay_out(map_of(names), 800, crowded.size[1])
    assert (roomy.label_size, len(roomy.labels)) == (12, 8)
    assert crowded.label_size < fixed.label_size == 12 and len(crowded.labels) > len(fixed.labels)
