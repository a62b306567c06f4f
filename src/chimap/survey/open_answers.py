"""What must be known before the words of an open question are counted."""

import re
from collections.abc import Iterable
from itertools import chain

from chimap.survey.detect.roles import holds_interviewers
from chimap.survey.survey import Survey
from chimap.text.languages import UNKNOWN, guess_language
from chimap.variables import Kind, Question
from chimap.variables.coded import Coded

_MOST_OTHERS = 5


def guess_languages(survey: Survey, question: Question) -> list[str]:
    """For each file, the language of an open question's answers where nothing states it."""
    guessed = []
    for place in range(len(survey.sample_names)):
        unstated = survey.languages.isna() & (survey.samples.cat.codes == place)
        # Terse answers have few function words, so the other open questions and the wording may tell more.
        asked = [question, *survey.select(Kind.TEXT)[:_MOST_OTHERS]] if unstated.any() else []
        answers: Iterable[Iterable[object]] = (survey.texts(each)[unstated].to_numpy().ravel() for each in asked)
        wordings = [each.wording for each in survey.questions if asked and place == 0]
        guessed.append(next(filter(None, map(guess_language, chain(answers, [wordings]))), UNKNOWN))
    return guessed


def frames_of(survey: Survey | None, name: str) -> dict[str, Coded]:
    """The recipes that code an open question, by the name of the question that each makes."""
    questions = survey.questions if survey else ()
    return {q.name: q.recipe for q in questions if isinstance(q.recipe, Coded) and q.recipe.sources[0].variable == name}


def interviewers_names(survey: Survey) -> list[str]:
    """Respondents often name their interviewer, who would then be a word on the map."""
    columns = (survey.texts(question).iloc[:, 0] for question in survey.questions if holds_interviewers(question))
    cells = {cell for column in columns for cell in column.dropna().unique()}
    return sorted({part for cell in cells for part in re.findall(r"[^\W\d_]{3,}", cell)})


def first_languages(survey: Survey) -> list[str]:
    """Those whose dictionaries the first open question will need. English tells its terms from slips in any other."""
    question = next((each for each in survey.select(Kind.TEXT) if not each.role), None)
    return [*survey.languages_or(guess_languages(survey, question)).unique(), "en"] if question else []
