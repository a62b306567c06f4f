"""Synthetic open answers whose themes are known."""

import numpy as np
import pandas as pd

WORDS = {
    "Price": {"en": ["price", "expensive", "cost"], "fr": ["prix", "coût", "tarif"]},
    "Noise": {"en": ["noise", "loud", "noisy"], "fr": ["bruit", "bruyant", "vacarme"]},
    "Food": {"en": ["food", "meal", "breakfast"], "fr": ["repas", "nourriture", "déjeuner"]},
    "Staff": {"en": ["staff", "employee", "worker"], "fr": ["personnel", "employé", "salarié"]},
}
_OPENINGS = {"en": "I think the thing is the ", "fr": "je pense que la chose est le "}
_JOINTS = {"en": " and the ", "fr": " et le "}
GROUPS = ["Business", "Family", "Student"]


def coded_answers(size=600, languages=("en",), seed=0):
    """A survey, and each respondent's true themes. Each group speaks most of one theme."""
    random = np.random.default_rng(seed)
    groups, spoken = random.integers(len(GROUPS), size=size), random.choice(languages, size)
    has = random.random((size, len(WORDS))) < 0.2 + 0.45 * np.eye(len(WORDS))[groups]
    truth = pd.DataFrame(has, columns=list(WORDS))
    answers = []
    for language, row in zip(spoken, has, strict=True):
        words = [random.choice(WORDS[theme][language], p=[0.5, 0.3, 0.2]) for theme in truth.columns[row]]
        answers.append(_OPENINGS[language] + _JOINTS[language].join(random.permutation(words)))
    survey = pd.DataFrame({"Traveller": np.array(GROUPS)[groups], "Language": spoken, "Why": answers})
    return survey, truth


def frame_of(languages=("en",)):
    return {"themes": {name: {"words": {each: words[each] for each in languages}} for name, words in WORDS.items()}}
