"""What each analysis is about, in the questionnaire's words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from chimap.analysis.plan.subjects import (
    SHORT_HEADING,
    are_agreed_with,
    are_lower,
    are_names,
    breaks_off,
    clauses_of,
    ends_on_subject,
    measure_of,
    only_asks,
    stands_alone,
    subject_of,
)
from chimap.analysis.study.model import Recipe
from chimap.analysis.variables import find_variables
from chimap.analysis.wording import group_name, question_name, quote, series
from chimap.lexicon import plain
from chimap.lexicon.shortening import (
    BLANK,
    ELLIPSIS,
    GAP,
    LONGEST_LABEL,
    Part,
    Questionnaire,
    capitalised,
    heading_of,
    length,
    part_of,
    with_cut_marked,
)
from chimap.lexicon.things import kind_of
from chimap.lexicon.unique import distinct
from chimap.survey import Question, Survey
from chimap.survey.detect.demographics import demographic_subject
from chimap.survey.detect.naming import has_no_subject, has_wording, is_follow_up
from chimap.translation import labelled, languages, mark, speaking, spoken, tr
from chimap.variables import Key, Kind, Multiple

_LONGEST_TITLE, _EXAMPLE, _MOST_LISTED = 88, 50, 4
_DEMOGRAPHICS = {
    "age": mark("age"),
    "gender": mark("gender"),
    "education": mark("education"),
    "place": mark("place"),
    "income": mark("income"),
    "work": mark("work"),
    "origin": mark("origin"),
    "family": mark("family"),
    "religion": mark("religion"),
}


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
        return tr("{rows} by {columns}", rows=spoken(questions[0].caption), columns=spoken(questions[1].caption))
    if recipe.method == "ca" and len(found) > 2:
        return _by_groups(recipe, survey, questionnaire)
    first = questions[0]
    if len(found) == 1 and is_follow_up(first, questionnaire) and not in_full:
        return question_name(first) + "?"
    is_grid = first.kind is Kind.GRID or recipe.method == "grid"
    if len(found) == 1 and (is_grid or len(found[0].keys) == 1 or recipe.text):
        heading = heading_of(questionnaire, clauses_of(first, questionnaire), first.valid_options, with_item=in_full)
        if is_grid and first.has_objects and (in_full or len(heading) <= SHORT_HEADING):
            return _grid_title(first, heading or first.caption * first.joins_boxes)
        is_bare = not heading or has_no_subject(first, questionnaire)
        return _after_previous(first, survey) if is_bare else _marked(heading, first, questionnaire)
    if len(found) == 1 and isinstance(boxes := survey.variable(first), Multiple):
        # The commonest boxes say most about a list, and are sure to be on its map.
        keys, names = zip(*sorted(found[0].labelled, key=lambda each: -boxes.ticks[each[0]].sum()), strict=True)
        found = [replace(found[0], keys=keys, labels=names)]
    heading, labels, rests, topics = subject_of(found, questionnaire)
    if BLANK in heading:
        return _with_items(heading.replace(BLANK, GAP, 1), labels, True, questionnaire)
    are_short = are_names(labels)
    if not (are_short or topics) and only_asks(heading, first, questionnaire):
        heading, rests = "", ()
    if heading and not (in_full or rests) and (topics or stands_alone(heading, labels, first, questionnaire)):
        return _marked(heading, first, questionnaire)
    measured = measure_of(questions)
    is_own = heading or measured.lower() in " ".join(first.valid_options).lower()
    if is_own and are_short and not in_full and (things := kind_of(labels, questionnaire.language)):
        return _with_things(heading or measured, len(labels), things, questionnaire)
    if heading or are_short:
        return _with_items(heading or tr(measured), rests or labels, bool(rests), questionnaire) or recipe.method
    # One that a limit on its length cut ends in a small word.
    example = min(
        labels[:_MOST_LISTED],
        key=lambda text: (text.endswith(ELLIPSIS) or breaks_off(text, questionnaire), abs(length(text) - _EXAMPLE)),
    )
    example = example.partition(" vs ")[0] if first.statements else example
    given = {"count": len(labels), "example": quote(capitalised(example))}
    if first.kind is Kind.MULTIPLE:
        return tr("{count} answers, such as {example}", **given)
    if are_agreed_with(questions):
        return tr("Agreement with {count} statements, such as {example}", **given)
    if measured:
        return _with_items(tr(measured), labels, False, questionnaire)
    return tr("{count} questions, such as {example}", **given)


def _by_groups(recipe: Recipe, survey: Survey, questionnaire: Questionnaire) -> str:
    """A question's own title, then the first of the questions that it is crossed with."""
    rows = recipe.replace(method="mca", questions=recipe.questions[:1])
    asked = (variables.question for variables in find_variables(survey, recipe.questions[1:]))
    subjects = {question: _DEMOGRAPHICS.get(demographic_subject(question, questionnaire)) for question in asked}
    groups = (tr(name) if name else spoken(group_name(question, questionnaire)) for question, name in subjects.items())
    heading = _title(rows, survey, questionnaire)
    opening = tr("{question} By ", question=heading) if heading.endswith("?") else tr("{objects}, by ", objects=heading)
    return opening + _listed("", list(dict.fromkeys(groups)))


def _marked(heading: str, question: Question, questionnaire: Questionnaire) -> str:
    is_cut = question_name(question).endswith(ELLIPSIS) and not (heading.endswith("?") and "?" in question.wording)
    return with_cut_marked(questionnaire, heading, question.wording) if is_cut else heading


def _is_link(word: str, questionnaire: Questionnaire) -> bool:
    return word.isalpha() and part_of(plain(word), questionnaire.language) in (Part.OF, Part.LINK)


def _with_things(heading: str, count: int, things: str, questionnaire: Questionnaire) -> str:
    """What the items are, in place of some of them: "Trust in 7 institutions"."""
    before, gap, after = (part.strip() for part in heading.partition(GAP))
    if gap or breaks_off(before, questionnaire) or _is_link(before.rpartition(" ")[2].rstrip("?"), questionnaire):
        return f"{before.rstrip('?')} {count} {things} {after}".strip()
    return before if plain(things) in plain(before) else f"{before} ({count} {things})"


def _with_items(heading: str, labels: Sequence[str], is_open: bool, questionnaire: Questionnaire) -> str:
    """Items that finish a heading's sentence run on: "Trust in the police, the courts and 5 more"."""
    before, _, after = (part.strip() for part in heading.partition(GAP))
    goes_on = breaks_off(before, questionnaire)
    is_linked = _is_link(labels[0].partition(" ")[0], questionnaire)
    is_sentence = goes_on or (is_open and (is_linked or before.count(" ") > 1))
    lowered = [questionnaire.uncapitalised(label) for label in labels]
    is_object = _is_link(before.rpartition(" ")[2].rstrip("?"), questionnaire) and not is_linked and are_lower(lowered)
    if ends_on_subject(before):
        is_object, lowered = True, [label[0].lower() + label[1:] for label in labels]
    if after or (is_open and goes_on) or is_object or (is_sentence and are_lower(labels)):
        labels = sorted(lowered, key=lambda label: are_lower(lowered) and not label[:1].islower())
        listed = _listed(f"{before.rstrip('?')} ", labels, _MOST_LISTED - 1, runs_on=True)
        return capitalised(f"{listed} {after}".strip())
    return _listed(before and (f"{before} " if before.endswith("?") else labelled(before, "")), labels)


def _grid_title(grid: Question, heading: str) -> str:
    objects = [grid.short_name(Key(grid.name, item)) for item in grid.sides[0] if item not in grid.non_answers]
    attributes = [
        dict(grid.option_labels).get(option, option) for option in grid.sides[1] if option not in grid.non_answers
    ]
    listed = _listed(heading and labelled(heading, ""), objects, _MOST_LISTED - 1)
    opening = tr("{objects}, by ", objects=listed)
    # Beside a heading, a lone attribute and "3 more" would only puzzle.
    has_room = length(opening + series(attributes[:2])) <= _LONGEST_TITLE
    return _listed(opening, attributes) if has_room or not heading else listed


def _after_previous(question: Question, survey: Survey) -> str:
    """Such a question is about the one that leads to it, or else the one before."""
    earlier = [other for other in survey.select() if other.columns < question.columns and has_wording(other)]
    if not (earlier and has_wording(question)):
        return question.caption
    before = survey[question.asked_if.question] if question.asked_if else earlier[-1]
    title = before.title(Key(before.name))
    return labelled(title, question.caption) if "?" in question.wording else title


def _listed(opening: str, labels: Sequence[str], most: int = _MOST_LISTED, *, runs_on: bool = False) -> str:
    """As many of the labels as a title has room for, short ones first, and the number of the rest."""
    labels = labels if runs_on else sorted(labels, key=lambda label: max(length(label), LONGEST_LABEL))
    labels, titles = sorted(labels, key=lambda label: label.endswith(ELLIPSIS)), []
    for count in (*[len(labels)] * (len(labels) <= most), *range(min(len(labels) - 2, most - 1), 0, -1)):
        is_quoted = any((label.count(" ") > 3 and not runs_on) or "," in label for label in labels[:count])
        shown = [quote(label) if is_quoted else label for label in labels[:count]]
        rest = [tr("{count:,} more", count=len(labels) - count)] * (count < len(labels))
        titles.append(opening + series(shown + rest))
    whole = [title for title in titles if ELLIPSIS not in title] or titles
    return next((title for title in whole if length(title) <= _LONGEST_TITLE + runs_on * SHORT_HEADING), whole[-1])
