"""The seeded generator of the synthetic night-train survey."""

from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, Integers
from chimap.demo.complaints import COMPLAINTS, complain, write_answer

SAMPLES = {"es": 977, "en": 283}

#: The planted factors of satisfaction, and the scores that each one drives.
FACTORS = {
    "comfort": ["Ride comfort", "Cabin comfort", "Bed comfort", "Seat comfort", "Cabin space", "Air conditioning"],
    "cleanliness": ["Clean corridors", "Clean cabin", "Clean toilets"],
    "service": ["Welcome", "Service on board", "Staff languages", "Value for money"],
}
SCORES = [score for scores in FACTORS.values() for score in scores]

# Each tuple gives the chances, or the shares of each answer, for business, holiday and family passengers.
_PURPOSES = {"Business": 0.27, "Holiday": 0.45, "Visiting family": 0.28}
_REASONS = {
    "Reason: Saves time": (0.80, 0.15, 0.15),
    "Reason: Central stations": (0.65, 0.20, 0.12),
    "Reason: Saves a hotel night": (0.40, 0.65, 0.06),
    "Reason: The experience": (0.05, 0.65, 0.10),
    "Reason: Lower emissions": (0.15, 0.50, 0.12),
    "Reason: Low fare": (0.06, 0.25, 0.70),
    "Reason: Free luggage": (0.05, 0.12, 0.60),
}
_AGES = {"18-29": (1, 4, 2), "30-44": (4, 3, 2), "45-59": (4, 2, 2), "60 or over": (1, 1, 4)}
_GENDERS = {"Woman": (4, 5, 6), "Man": (6, 5, 4)}
_CLASSES = {"Seat": (1, 3, 5), "Couchette": (2, 5, 4), "Sleeper": (7, 2, 1)}
_ATE = {"Yes": (7, 4, 2), "No": (3, 6, 8)}
_MEALS = {"Dinner": (6, 3, 1), "Breakfast": (3, 3, 2), "Snack": (1, 4, 7)}
# From the worst opinion to the best.
_MEAL_OPINIONS = {
    "Meal taste": ["Poor", "Fair", "Good"],
    "Meal price": ["Too high", "Acceptable", "A bargain"],
    "Meal wait": ["Long", "Moderate", "Short"],
}
REASONS = list(_REASONS)
MEAL_BLOCK = ["Meal", *_MEAL_OPINIONS]


def demo_survey(seed: int = 0) -> pd.DataFrame:
    """A synthetic satisfaction survey of night-train passengers, laid out as an export.

    No real person answered it. Three factors (comfort, cleanliness and service) drive both the scores and the
    complaints in the open answer, alike in both languages. The purpose of the trip drives the reasons for
    taking the train, the class and who eats on board.

    Parameters
    ----------
    seed : int
        The same seed gives the same survey.

    Returns
    -------
    DataFrame of 1,260 respondents, 977 in Spanish and 283 in English
        - "Respondent ID", "Language" ("es" or "en") and "Weight";
        - "Age", "Gender", "Purpose" and "Class";
        - 13 scores from 0 to 10, "Ride comfort" to "Value for money", with some missing;
        - seven tick boxes, 0 or 1, whose names start with "Reason: ";
        - the filter "Ate on board", and four questions that start with "Meal", blank for those who did not;
        - the open answer "What should we improve?".

    Examples
    --------
    >>> demo_survey()["Language"].value_counts().to_dict()
    {'es': 977, 'en': 283}
    """
    rng = np.random.default_rng(seed)
    language = rng.permutation(np.repeat(list(SAMPLES), list(SAMPLES.values())))
    size = len(language)
    purpose = rng.choice(len(_PURPOSES), size, p=list(_PURPOSES.values()))
    age, travel_class, ate = (_draw(shares, purpose, rng) for shares in (_AGES, _CLASSES, _ATE))
    weight = np.where(age == "18-29", 1.4, 1.0) * rng.lognormal(0, 0.2, size)

    comfort, cleanliness, service = rng.normal(size=(len(FACTORS), size))
    comfort += 0.5 * (travel_class == "Sleeper") - 0.5 * (travel_class == "Seat")
    service += 0.3 - 0.9 * (purpose == 0)
    satisfaction = np.repeat([comfort, cleanliness, service], [len(scores) for scores in FACTORS.values()], axis=0).T
    scores, answers = _score_and_complain(satisfaction, language, rng)

    return pd.DataFrame(
        {
            "Respondent ID": [f"R{number:04}" for number in range(1, size + 1)],
            "Language": language,
            "Weight": (weight / weight.mean()).round(4),
            "Age": age,
            "Gender": _draw(_GENDERS, purpose, rng),
            "Purpose": np.take(list(_PURPOSES), purpose),
            "Class": travel_class,
            **dict(zip(SCORES, scores.T, strict=True)),
            **{name: (rng.random(size) < np.take(chances, purpose)).astype(int) for name, chances in _REASONS.items()},
            "Ate on board": ate,
            **{name: pd.Series(meal).where(ate == "Yes") for name, meal in _meal(purpose, service, rng).items()},
            "What should we improve?": answers,
        }
    )


def _draw(shares: dict[str, Any], purpose: Integers, rng: np.random.Generator) -> Any:
    """One answer per passenger, with the shares of their purpose."""
    odds = np.log(list(shares.values())).T[purpose]
    return np.take(list(shares), (odds + rng.gumbel(size=odds.shape)).argmax(axis=1))


def _score_and_complain(satisfaction: Floats, languages: Any, rng: np.random.Generator) -> tuple[Floats, list[Any]]:
    """Passengers complain of what they like least, and mark it down."""
    size = len(satisfaction)
    lowers = np.array([[complaint.lowers.get(score, 0.0) for score in SCORES] for complaint in COMPLAINTS])
    urge = -1.3 * satisfaction @ (lowers.T / lowers.sum(axis=1)) + rng.gumbel(size=(size, len(COMPLAINTS)))
    lengths = rng.choice(4, size, p=[0.07, 0.28, 0.42, 0.23])
    marked_down, answers = np.zeros(satisfaction.shape), []
    for marks, order, length, language in zip(marked_down, np.argsort(-urge), lengths, languages, strict=True):
        voiced = [complain(COMPLAINTS[number], language, rng) for number in order[:length]]
        for score, points in (mark for _, marks in voiced for mark in marks):
            marks[SCORES.index(score)] += points
        answers.append(write_answer([wording for wording, _ in voiced], language, rng))
    mood = rng.normal(0, 0.5, (size, 1))
    scores = (7.9 + mood + 0.7 * satisfaction - marked_down + rng.normal(0, 0.7, satisfaction.shape)).round()
    return np.where(rng.random(scores.shape) < 0.025, np.nan, scores.clip(0, 10) + 0.0), answers


def _meal(purpose: Integers, service: Floats, rng: np.random.Generator) -> dict[str, Any]:
    """The conditioned block, as if everyone had been asked."""
    liking = 0.6 * service + rng.normal(0, 0.7, len(service))
    opinions = {
        name: np.take(levels, np.digitize(liking + rng.normal(0, 0.6, len(liking)), [-0.6, 0.5]))
        for name, levels in _MEAL_OPINIONS.items()
    }
    return {"Meal": _draw(_MEALS, purpose, rng), **opinions}
