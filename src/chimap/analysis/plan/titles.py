"""What each analysis is about, in the questionnaire's words."""

from collections import Counter
from collections.abc import Sequence

from chimap.analysis.study.model import Recipe
from chimap.analysis.variables import find_variables
from chimap.analysis.wording import quote, series
from chimap.lexicon.shortening import (
    LONGEST_LABEL,
    Clause,
    Questionnaire,
    Wording,
    shared_opening,
    shared_phrase,
    split_questions,
)
from chimap.lexicon.unique import distinct
from chimap.survey import Question, Survey
from chimap.survey.detect.naming import has_wording
from chimap.variables import Key, Kind

_LONGEST_TITLE, _LONGEST_HEADING, _SHORT_HEADING = 120, 110, 32
_MOST_LISTED = 4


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


def _title(recipe: Recipe, survey: Survey, questionnaire: Questionnaire, *, in_full: bool = False) -> str:
    """A heading, which some of the items follow if it says little alone."""
    found = find_variables(survey, [recipe.text] if recipe.text else recipe.active)
    questions = [variables.question for variables in found]
    parsed = [questionnaire.clauses(Wording(q.wording, q.name)) if has_wording(q) else () for q in questions]
    if len(found) == 1:
        heading = questionnaire.heading(parsed[0], _LONGEST_HEADING)
        if questions[0].kind is Kind.GRID:
            return heading if len(heading) > _SHORT_HEADING and not in_full else _grid_title(questions[0], heading)
        if len(found[0].keys) == 1 or recipe.text:
            return heading if any(clause.roots for clause in parsed[0]) else _after_previous(questions[0], survey)
        labels = [questions[0].short_name(key) for key in found[0].keys]
    elif recipe.method == "ca" and len(found) == 2:
        return " by ".join(question.label for question in questions)
    else:
        parts = [(variables.question, key) for variables in found for key in variables.keys]
        labels = list(
            dict.fromkeys(question.short_name(key) if key.item else question.label for question, key in parts)
        )
        splits = split_questions(parsed)
        heading = (
            questionnaire.heading(splits[0].stem, _LONGEST_HEADING)
            if len({split.stem for split in splits}) == 1
            else ""
        )
        if heading:
            labels = [questionnaire.phrase(split.item, LONGEST_LABEL) for split in splits]
        elif (grid := _leading_grid(questions, parsed)) is not None:
            heading = questionnaire.heading(parsed[grid], _LONGEST_HEADING)
            labels = [q.short_name(key) for q in questions if q.is_battery for key in q.keys]
            labels += [question.label for question in questions if not question.is_battery]
    if len(heading) > _SHORT_HEADING and heading.endswith("?") and len(found) == 1 and not in_full:
        return heading
    if not heading and (heading := shared_opening(labels, questionnaire.language)):
        labels = [label.removeprefix(heading).lstrip() for label in labels]
    if not heading and len(found) > 3:
        subject = shared_phrase(
            [questionnaire.said(Wording(q.wording, q.name)) for q in questions], questionnaire.language
        )
        heading = subject and f"Questions about {quote(subject)}"
    return _listed(heading and heading.rstrip(":") + (" " if heading.endswith("?") else ": "), labels) or recipe.method


def _leading_grid(questions: Sequence[Question], parsed: Sequence[Sequence[Clause]]) -> int | None:
    """The place of a grid whose wording every other question repeats."""
    grids = (place for place, question in enumerate(questions) if question.is_battery and parsed[place])
    return next((place for place in grids if all(parsed[place][0] in other for other in parsed)), None)


def _grid_title(grid: Question, heading: str) -> str:
    objects = [grid.short_name(Key(grid.name, item)) for item in grid.items]
    attributes = [dict(grid.option_labels).get(option, option) for option in grid.valid_options]
    return _listed(_listed(heading and f"{heading}: ", objects, _MOST_LISTED - 1) + ", by ", attributes)


def _after_previous(question: Question, survey: Survey) -> str:
    """A bare "And why?" is about the question before it."""
    earlier = [other for other in survey.select() if other.columns < question.columns and has_wording(other)]
    return f"{earlier[-1].label}: {question.label}" if earlier and has_wording(question) else question.label


def _listed(opening: str, labels: Sequence[str], most: int = _MOST_LISTED) -> str:
    """As many of the labels as a title has room for, and the number of the rest."""
    shown = list(map(quote, labels)) if any(label.count(" ") > 2 or "," in label for label in labels) else labels
    forms = [shown] * (len(shown) <= most)
    forms += [[*shown[:count], f"{len(shown) - count} more"] for count in range(min(len(shown) - 2, most - 1), 0, -1)]
    titles = [opening + series(form) for form in forms]
    return next((title for title in titles if len(title) <= _LONGEST_TITLE), titles[-1])
