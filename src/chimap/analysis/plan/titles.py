"""What each analysis is about, in the questionnaire's words."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from chimap.analysis.study.model import Recipe
from chimap.analysis.variables import Variables, find_variables
from chimap.analysis.wording import quote, series
from chimap.lexicon import plain
from chimap.lexicon.shortening import (
    LONGEST_LABEL,
    SMALL,
    Clause,
    Questionnaire,
    Subject,
    Wording,
    length,
    shared_phrase,
    shared_stem,
)
from chimap.lexicon.steps import has, is_adverb
from chimap.lexicon.unique import distinct
from chimap.survey import Question, Survey
from chimap.survey.detect.naming import has_wording
from chimap.translation import labelled, languages, speaking, spoken, tr
from chimap.variables import Key, Kind

_LONGEST_TITLE, _SHORT_HEADING, _LONG_HEADING = 100, 32, 70
_MOST_LISTED, _FEWEST_SHARING, _MOST_OF_THEM = 4, 4, 0.7
_TELLING = 3
"""A heading with so many words that are not in its answers says what it is about without its items."""


def with_titles(recipes: Sequence[Recipe], survey: Survey, questionnaire: Questionnaire) -> list[Recipe]:
    """The recipes, each with its stated title or else one that no other has."""
    titles = [recipe.title or _title(recipe, survey, questionnaire) for recipe in recipes]
    uses = Counter(titles)
    titles = [
        title if uses[title] == 1 or recipe.title else _title(recipe, survey, questionnaire, in_full=True)
        for recipe, title in zip(recipes, titles, strict=True)
    ]
    return [
        recipe.replace(title=recipe.title or title) for recipe, title in zip(recipes, distinct(titles), strict=True)
    ]


def without_own_titles(recipes: Sequence[Recipe], survey: Survey, questionnaire: Questionnaire) -> list[Recipe]:
    """The recipes, less the titles that chimap gave them in another language, which a study holds as if stated."""
    recipes = list(recipes)
    for language in languages() if any(recipe.title for recipe in recipes) else ():
        with speaking(language):
            own = with_titles([recipe.replace(title="") for recipe in recipes], survey, questionnaire)
        recipes = [
            ours.replace(title="") if ours.title == its.title else ours for ours, its in zip(recipes, own, strict=True)
        ]
    return recipes


def _title(recipe: Recipe, survey: Survey, questionnaire: Questionnaire, *, in_full: bool = False) -> str:
    """A heading, which some of the items follow if it says little alone."""
    found = find_variables(survey, [recipe.text] if recipe.text else recipe.active)
    questions = [variables.question for variables in found]
    if recipe.method in ("ca", "grid") and len(found) == 2:
        return tr("{rows} by {columns}", rows=spoken(questions[0].label), columns=spoken(questions[1].label))
    first = questions[0]
    is_grid = first.kind is Kind.GRID or recipe.method == "grid"
    if len(found) == 1 and (is_grid or len(found[0].keys) == 1 or recipe.text):
        parsed = _parsed(first, questionnaire)
        heading = questionnaire.heading(parsed)
        if is_grid and first.has_objects:
            return (
                heading
                if len(heading) > _SHORT_HEADING and not in_full
                else _grid_title(first, heading or first.label * first.joins_boxes)
            )
        return heading if any(clause.roots for clause in parsed) else _after_previous(first, survey)
    heading, labels = subject_of(found, questionnaire)
    are_names = _are_names(labels)
    heading = "" if not are_names and _only_asks(heading, first, questionnaire) else heading
    telling = len(_beyond_answers(heading, first, questionnaire)) + heading.endswith("?")
    is_telling = telling >= _TELLING and (heading.endswith("?") or not (are_names or _goes_on(heading, questionnaire)))
    if (is_telling or heading.endswith(("”", quote("")[-1])) or len(heading) > _LONG_HEADING) and not in_full:
        return heading.rstrip(":")
    heading = heading or _measured(questions) * are_names
    if not heading and not are_names:
        example = quote(min(labels[:_MOST_LISTED], key=len))
        count = len(labels)
        return (
            tr("{count} answers, such as {example}", count=count, example=example)
            if first.kind is Kind.MULTIPLE
            else tr("{count} questions, such as {example}", count=count, example=example)
        )
    return (
        _listed(heading and (f"{heading} " if heading.endswith("?") else labelled(heading.rstrip(":"), "")), labels)
        or recipe.method
    )


def _are_names(labels: Sequence[str]) -> bool:
    """Whether items are short enough to list, as statements are not."""
    return median(map(length, labels)) <= LONGEST_LABEL


def _only_asks(heading: str, question: Question, questionnaire: Questionnaire) -> bool:
    """Whether a heading says no more than the map's legend does: "Do you agree with these statements?"."""
    return has("agreement", plain(heading)) or not _beyond_answers(heading, question, questionnaire)


def _goes_on(heading: str, questionnaire: Questionnaire) -> bool:
    """Whether a heading breaks off where its items come in, as "Is it caused by" does."""
    last = questionnaire.clauses(Wording(heading))[-1]
    return not last.asks and last.words[-1].part in SMALL


def subject_of(found: Sequence[Variables], questionnaire: Questionnaire) -> Subject:
    """What several questions or items are about: their question, their stem, or a phrase that most have."""
    questions = [variables.question for variables in found]
    parsed = [_parsed(question, questionnaire) for question in questions]
    parts = [(variables.question, key) for variables in found for key in _mapped(variables)]
    labels = list(dict.fromkeys(q.title(key if key.item or len(found) == 1 else Key(q.name)) for q, key in parts))
    leading = 0 if len(found) == 1 else _leading_grid(questions, parsed)
    if leading is not None and parsed[leading]:
        grid = questions[leading]
        for heading in (questionnaire.heading(parsed[leading]), grid.label):
            if heading and (_are_names(labels) or not _only_asks(heading, grid, questionnaire)):
                return shared_stem(questionnaire, labels, heading)
    wordings = _wordings(found)
    for names in ([questionnaire.cleaned(wording) for wording in wordings], labels):
        if (subject := shared_stem(questionnaire, names)).heading:
            return subject
    if len(wordings) < _FEWEST_SHARING:
        return subject
    said = [questionnaire.said(wording) for wording in wordings]
    phrase = shared_phrase(said, questionnaire.language)
    is_one_scale = len({question.valid_options for question in questions}) == 1
    if not phrase or (is_one_scale and not _beyond_answers(phrase, questions[0], questionnaire)):
        return subject
    # "Believes" or "Difficulty", where it opens the wordings, is how they ask and not what about.
    opens = sum(clause.text.startswith(phrase) for wording in said for clause in wording[:1])
    return Subject(
        phrase if opens >= _MOST_OF_THEM * len(said) else tr("Questions about {phrase}", phrase=quote(phrase)), labels
    )


def _mapped(variables: Variables) -> Sequence[Key]:
    """Without the boxes for "Other" and "Don't know"."""
    off_topic = variables.off_topic
    return [key for key in variables.keys if key.option not in off_topic] or variables.keys


def _parsed(question: Question, questionnaire: Questionnaire) -> tuple[Clause, ...]:
    return questionnaire.clauses(Wording(question.wording, question.name)) if has_wording(question) else ()


def _wordings(found: Sequence[Variables]) -> list[Wording]:
    """Of each item, box or question."""
    return [
        Wording(key.item or key.option or variables.question.wording, variables.question.name)
        for variables in found
        for key in _mapped(variables)
    ]


def _roots(text: str, questionnaire: Questionnaire) -> set[str]:
    return {root for clause in questionnaire.said(Wording(text)) for root in clause.roots}


def _beyond_answers(text: str, question: Question, questionnaire: Questionnaire) -> set[str]:
    """The roots of a text that do not recite a scale."""
    steps = question.valid_options if question.kind in (Kind.SCALE, Kind.SINGLE) else ()
    return _roots(text, questionnaire).difference(*(_roots(step, questionnaire) for step in steps))


def _measured(questions: Sequence[Question]) -> str:
    """Where the file has lost a battery's question, its steps may still name what they measure: "Confidence"."""
    steps = questions[0].valid_options
    if any(question.kind is not Kind.SCALE or question.valid_options != steps for question in questions):
        return ""
    if any(has("agreement", plain(step)) for step in steps):
        return tr("Agreement")
    if any(has("frequency", plain(step)) for step in steps):
        return tr("How often")
    first, last = (re.findall(r"[^\W\d]{5,}", step.lower()) for step in (steps[0], steps[-1]))
    shared = (word.capitalize() for word in reversed(last) if word in first and not is_adverb(plain(word)))
    return next(shared, tr("Ratings"))


def _leading_grid(questions: Sequence[Question], parsed: Sequence[Sequence[Clause]]) -> int | None:
    """The place of a grid whose wording every other question repeats."""
    grids = (place for place, question in enumerate(questions) if question.is_battery and parsed[place])
    return next((place for place in grids if all(parsed[place][0] in other for other in parsed)), None)


def _grid_title(grid: Question, heading: str) -> str:
    objects = [grid.short_name(Key(grid.name, item)) for item in grid.sides[0] if item not in grid.non_answers]
    attributes = [
        dict(grid.option_labels).get(option, option) for option in grid.sides[1] if option not in grid.non_answers
    ]
    return _listed(
        tr("{objects}, by ", objects=_listed(heading and labelled(heading, ""), objects, _MOST_LISTED - 1)), attributes
    )


def _after_previous(question: Question, survey: Survey) -> str:
    """A bare "And why?" is about the question before it."""
    earlier = [other for other in survey.select() if other.columns < question.columns and has_wording(other)]
    return labelled(earlier[-1].label, question.label) if earlier and has_wording(question) else question.label


def _listed(opening: str, labels: Sequence[str], most: int = _MOST_LISTED) -> str:
    """As many of the labels as a title has room for, short ones first, and the number of the rest."""
    labels = sorted(labels, key=lambda label: max(length(label), LONGEST_LABEL))
    is_quoted = any(label.count(" ") > 3 or "," in label for label in labels[:most])
    shown = list(map(quote, labels)) if is_quoted else labels
    forms = [shown] * (len(shown) <= most)
    forms += [
        [*shown[:count], tr("{count:,} more", count=len(shown) - count)]
        for count in range(min(len(shown) - 2, most - 1), 0, -1)
    ]
    titles = [opening + series(form) for form in forms]
    return next((title for title in titles if length(title) <= _LONGEST_TITLE), titles[-1])
