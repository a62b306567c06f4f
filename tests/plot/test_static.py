import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from chimap import ChimapError, ChimapWarning
from chimap.plot.fonts import undrawable


def drawn(description, **figure):
    ax = description.draw(Figure(**{"figsize": (9, 8)} | figure).add_subplot())
    FigureCanvasAgg(ax.figure).draw()
    return ax


def labels_of(ax):
    return [text for text in ax.texts if text.get_zorder() == 4]


@pytest.mark.parametrize("figure", [{"dpi": 72}, {"dpi": 150, "layout": "constrained"}])
def test_rendered_labels_neither_overlap_nor_leave_the_frame(crowded, check_boxes, figure):
    ax = drawn(crowded, **figure)
    labels = labels_of(ax)
    check_boxes([text.get_window_extent().extents for text in labels], ax.bbox.extents, at_least=30)
    total = len(crowded.layers[0].cloud)
    assert f"{total - len(labels)} of {total} points are unlabelled." in ax.texts[-1].get_text()
    assert ax.texts[-1].get_window_extent().y0 >= 0
    (x0, y0), (x1, y1) = ax.transData.transform([(0, 0), (1, 1)])
    assert x1 - x0 == pytest.approx(y1 - y0)


def test_points_at_one_place_all_get_their_label(map_of, check_boxes):
    description = map_of([f"point {n}" for n in range(6)])
    ax = drawn(replace(description, layers=[replace(description.layers[0], positions=np.zeros((6, 3)))]))
    check_boxes([text.get_window_extent().extents for text in labels_of(ax)], ax.bbox.extents, at_least=6)


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_files_have_the_same_bytes_whatever_the_style(map_of, tmp_path, suffix, start):
    description, one, other = map_of(list("abcde")), tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}"
    description.save(one)
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "red", "savefig.bbox": "tight"}):
        description.save(other)
        assert matplotlib.rcParams["font.size"] == 30
    assert one.read_bytes() == other.read_bytes()
    assert one.read_bytes().startswith(start)


def test_saving_does_not_import_pyplot(tmp_path):
    program = """
import sys, numpy as np, pandas as pd
from chimap import Cloud
from chimap.plot import Layer, Map
description = Map([Layer("rows", Cloud(pd.Index(["a", "b"]), np.eye(2), np.ones(2)))], ["x", "y"])
assert "matplotlib" not in sys.modules
description.save("map.svg")
assert "matplotlib.pyplot" not in sys.modules and "plotly" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 0


def test_text_stays_as_typed_in_svg(map_of, tmp_path):
    typed = ["$5 to $10", "<b>R&D</b>", r"$\frac$ 50%", "_hidden", "--> ]]>"]
    map_of([*typed, "bell\x07\tand tab"], title="$1 <i>or</i> $2").save(tmp_path / "map.svg")
    texts = {node.text for node in ElementTree.parse(tmp_path / "map.svg").iterfind(".//{*}text")}
    assert {*typed, "bell and tab", "$1 <i>or</i> $2"} <= texts


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["Tiếng Việt", "Чистый", "חדר נקי", "الغرفة نظيفة", "部屋が狭い", "कमरा साफ़", "ห้องพัก"])
def test_an_installed_font_is_found_for_each_script(map_of, text):
    if undrawable(text):
        pytest.skip("no font for this script is installed")
    assert text in [label.get_text() for label in labels_of(drawn(map_of([text, "other"]), dpi=50))]


def test_a_character_without_a_font_is_named_once(map_of, tmp_path):
    with pytest.warns(ChimapWarning, match="No installed font") as caught:
        map_of(["a\U0003fff0", "b"]).save(tmp_path / "map.svg")
    assert len(caught) == 1


def test_an_unknown_suffix_and_a_tiny_size_are_refused(map_of, tmp_path):
    with pytest.raises(ChimapError, match=r"\.svg, \.pdf or \.png"):
        map_of(["a", "b"]).save(tmp_path / "map.docx")
    with pytest.raises(ChimapError, match="pixels"):
        map_of(["a", "b"]).save(tmp_path / "map.svg", width=50)
    assert not list(tmp_path.iterdir())
