"""With the real models, which are downloaded. Set CHIMAP_TEST_MODELS=1 to run these."""

import os

import numpy as np
import pytest
from synthetic_answers import coded_answers

from chimap import ChimapError, ThemeCoder

pytestmark = pytest.mark.skipif(not os.environ.get("CHIMAP_TEST_MODELS"), reason="needs the extra and a download")


def groups(answers, **settings):
    coded = ThemeCoder(**settings).fit_transform(answers * 6).head(len(answers))
    return {frozenset(answers[row] for row in np.flatnonzero(column)) for _, column in coded.items()}


def test_english_and_french_words_meet():
    pairs = [("health", "la santé"), ("taxes", "les impôts"), ("housing", "le logement"), ("jobs", "l'emploi")]
    answers = [answer for pair in pairs for answer in pair]
    assert groups(answers, language=["en", "fr"] * 24) == set(map(frozenset, pairs))


def test_synonyms_meet_and_a_negation_stays_apart():
    found = groups(["clean", "not clean", "noisy", "loud", "expensive", "pricey", "some things"])
    assert found == set(map(frozenset, [["clean"], ["not clean"], ["noisy", "loud"], ["expensive", "pricey"]]))


def test_a_frame_is_learnt_across_languages():
    survey, truth = coded_answers(400, ("en", "fr"))
    coder = ThemeCoder(language=survey["Language"]).fit(survey["Why"], truth[:150])
    assert (coder.transform(survey["Why"]) == truth).mean(axis=None) > 0.98


def test_a_missing_model_is_one_message(tmp_path):
    with pytest.raises(ChimapError, match="could not be loaded"):
        ThemeCoder(model=tmp_path).fit(["the price"] * 9)
