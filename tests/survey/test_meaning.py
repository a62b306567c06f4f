"""Labels keep their meaning, whatever their codes."""

import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey


def labelled(tmp_path, labels):
    frame = pd.DataFrame({"q": [float(code) for code in labels] * 20})
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels={"q": labels})
    return read_survey(tmp_path / "s.sav")["q"]


@pytest.mark.parametrize("codes", [(1, 3, 5, 7), (1, 2, 3, 6)])
def test_a_graded_label_is_a_step_whatever_its_code(tmp_path, codes):
    steps = ["Very satisfied", "Fairly satisfied", "Fairly dissatisfied", "Very dissatisfied"]
    question = labelled(tmp_path, {**dict(zip(codes, steps, strict=True)), 8: "Don't know"})
    assert question.valid_options == tuple(steps[::-1])
    assert question.non_answers == ("Don't know",)
