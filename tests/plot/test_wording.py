from chimap.plot.wording import short_labels

STEM = "How satisfied were you with each of the following? "


def test_question_and_answer_are_shortened_apart():
    wording = [(STEM + item, answer) for item in ("Price", "Staff") for answer in ("Very satisfied indeed", "No")]
    assert short_labels(wording, 22)[:2] == ["Price:\nVery satisfied indeed", "Price: No"]
