"""The questions that say who a respondent is."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from chimap.lexicon import is_yes, places, plain
from chimap.lexicon.shortening import Questionnaire, Wording
from chimap.lexicon.steps import BARE, NONE, has
from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MOST_STEPS
from chimap.variables.question import Kind, Question, Role

FIRST_AGES, LAST_AGES = range(14, 26), range(45, 100)
"""Where bands of age begin and end. Those of hours, years at work and money begin lower, or end higher."""
SHARED_ENDING = 3
"""Two numbers whose wordings end in the same so many words rate one thing."""
SUBJECTS = ("age", "gender", "education", "place", "income", "work", "origin", "family", "religion")
"""What demographics are about, the most used first."""


def demographic_subject(question: Question, questionnaire: Questionnaire) -> str:
    """Which of `SUBJECTS` a question asks about the respondent, or "". It must say little else."""
    name, wording = cues.texts_of(question)
    if question.is_battery or question.kind is Kind.RANKING or _are_judgements(question.valid_options):
        return ""
    for subject in SUBJECTS:
        term = words(f"roles.{subject}")
        if not term.search(wording):
            continue
        for clause in questionnaire.said(Wording(question.wording, question.name)):
            if found := term.search(clause.plain):
                said = set(found[0].split())
                rest = [word for word in clause.content if word not in said]
                stray = [word for word in rest if not _qualifies(word)]
                if 2 * len(stray) < len(rest) - len(stray) + 1 and not words("roles.opinion").search(wording):
                    return subject
    bare = re.sub(r"\b(?:\w|\w?\d+)\b", "", words("roles.demographic_qualifier").sub("", name)).strip()
    named = next((subject for subject in SUBJECTS if words(f"roles.{subject}").fullmatch(bare)), "")
    return named or (subject_of_answers(question) if question.role is Role.DEMOGRAPHIC else "")


def is_of_another(question: Question) -> bool:
    """Whether it is about a relative, or someone else in the household."""
    return bool(words("roles.relative").search(plain(question.wording)))


def known_by_answers(questions: Sequence[Question], questionnaire: Questionnaire) -> Iterator[int]:
    """The places of the gender and the age, where no wording names them: "Are you…?" has only its answers to go by."""
    found = {demographic_subject(q, questionnaire) for q in questions if q.role is Role.DEMOGRAPHIC}
    for place, question in enumerate(questions):
        subject = "" if question.role or question.is_battery else subject_of_answers(question)
        if subject and subject not in found:
            wording = cues.texts_of(question)[1]
            is_own = not (words("roles.opinion").search(wording) or is_of_another(question))
            if is_own and len(words(f"roles.{subject}").sub("", wording).split()) <= cues.BRIEF_WORDS:
                found.add(subject)
                yield place


def subject_of_answers(question: Question) -> str:
    """ "gender" for a man and a woman; "age" for bands that go from youth to middle age at least."""
    options = question.valid_options if question.kind in (Kind.SINGLE, Kind.SCALE) else ()
    if not 1 < len(options) <= MOST_STEPS:
        return ""
    said = [plain(option) for option in options]
    if all(any(map(words(f"roles.{sex}").fullmatch, said)) for sex in ("man", "woman")):
        return "" if any(map(words("roles.both_sexes").search, said)) else "gender"
    bands = sorted([int(number) for number in re.findall(r"\d+", text)] for text in said)
    if len(bands) < 3 or not all(bands) or any(len(band) != 2 for band in bands[1:-1]):
        return ""
    are_joined = all(0 <= later[0] - earlier[-1] <= 1 for earlier, later in pairwise(bands))
    is_bare = not any(re.search(r"[$€£%]", option) for option in options)
    return "age" if are_joined and is_bare and bands[0][0] in FIRST_AGES and bands[-1][-1] in LAST_AGES else ""


def _are_judgements(options: Sequence[str]) -> bool:
    """Whether answers grade their subject, as "Good" and "Spend more" do. "Low" and "Very rural" say who one is."""
    if not 1 < len(options) <= MOST_STEPS or any(map(is_yes, options)):
        return False
    text, found = cues.words_of(*options), [place for place in places(options) if place is not None]
    # "Working" and "Not working" are two poles, but grade nothing.
    is_graded = has("low", text) or has("high", text) or any(abs(place) not in (BARE, -NONE - 1) for place in found)
    return (
        is_graded
        and 2 * len(found) > len(options)
        and not (re.search(r"\d", text) or any(words(f"roles.{name}").search(text) for name in ("level", *SUBJECTS)))
    )


def _qualifies(word: str) -> bool:
    lists = ("demographic_qualifier", *SUBJECTS)
    return any(map(str.isdigit, word)) or any(words(f"roles.{name}").fullmatch(word) for name in lists)


def is_rated_like(question: Question, subject: str, neighbours: Sequence[Question]) -> bool:
    """Whether "Education" or "Religion" is one item among others on a scale."""
    term, wording = words(f"roles.{subject}"), cues.texts_of(question)[1]
    # Sliders have no steps to share, but end alike: "… are most scientists?"
    ending = wording.split()[-SHARED_ENDING:]
    is_slider = question.kind is Kind.NUMBER and len(ending) == SHARED_ENDING and not term.search(wording)
    return any(
        (cues.texts_of(other)[1].split()[-SHARED_ENDING:] == ending if is_slider else len(question.valid_options) > 2)
        and other.valid_options == question.valid_options
        and not any(map(term.search, cues.texts_of(other)))
        for other in neighbours
    )
