"""What some questions are about, and whether a heading says so."""

import re
from collections.abc import Sequence
from statistics import median

from chimap.analysis.variables import Variables
from chimap.analysis.wording import part_names, quote, series
from chimap.lexicon import plain
from chimap.lexicon.shortening import (
    LONGEST_LABEL,
    SMALL,
    Clause,
    Part,
    Questionnaire,
    Subject,
    Wording,
    heading_of,
    length,
    shared_phrases,
    shared_stem,
)
from chimap.lexicon.steps import has, is_adverb
from chimap.lexicon.vocabulary import words
from chimap.survey import Question
from chimap.survey.detect.naming import has_wording
from chimap.translation import labelled, mark, tr
from chimap.variables import Key, Kind

SHORT_HEADING, _LONG_HEADING, _SHORT_QUESTION = 32, 70, 8
_FEWEST_SHARING, _MOST_OF_THEM, _SHORTEST_TOPIC = 4, 0.7, 4
_RATINGS = mark("Ratings")
_MEASURES = {"satisfaction": mark("Satisfaction"), "importance": mark("Importance")}
_TELLING = 2
"""A heading with so many words that are not in its answers says what it is about without its items."""


def subject_of(found: Sequence[Variables], questionnaire: Questionnaire) -> Subject:
    """What several questions or items are about: their question, their stem, or a phrase that most have."""
    questions = [variables.question for variables in found]
    parsed = [clauses_of(question, questionnaire) for question in questions]
    parts = [
        (v.question, key if key.item or len(found) == 1 else Key(key.variable)) for v in found for key in _mapped(v)
    ]
    labels = list(dict.fromkeys(part_names(parts)))
    leading = 0 if len(found) == 1 else _leading_grid(questions, parsed)
    if leading is not None and parsed[leading]:
        heading = heading_of(questionnaire, parsed[leading], questions[leading].valid_options)
        heading = heading or questions[leading].caption
        subject = shared_stem(questionnaire, labels, heading)
        if are_names(subject.labels) or not only_asks(heading, questions[leading], questionnaire):
            is_whole = stands_alone(heading, labels, questions[leading], questionnaire)
            return Subject(heading, subject.labels) if is_whole else subject
    wordings = _wordings(found)
    for names in (labels, [questionnaire.cleaned(wording) for wording in wordings]):
        subject = shared_stem(questionnaire, names)
        if subject.heading and (
            are_names(subject.labels) or not only_asks(subject.heading, questions[0], questionnaire)
        ):
            return subject
    subject = Subject("", shared_stem(questionnaire, labels).labels)
    said = [questionnaire.said(wording) for wording in wordings]
    heading, topics = _topic(said, questions, questionnaire) if len(said) >= _FEWEST_SHARING else ("", 0)
    return subject._replace(heading=heading, topics=topics)


def _topic(
    said: Sequence[Sequence[Clause]], questions: Sequence[Question], questionnaire: Questionnaire
) -> tuple[str, int]:
    """A heading from the words that some wordings share, and how many phrases it lists."""
    is_one_scale, measured = len({question.valid_options for question in questions}) == 1, measure_of(questions)
    stem = [clause for clause in said[0] if all(clause in other for other in said)]
    if not are_agreed_with(questions) and (named := [clause for clause in stem if len(clause.roots) > _TELLING]):
        return heading_of(questionnaire, named, questions[0].valid_options), 0

    def is_telling(phrase: str) -> bool:
        is_answer = is_one_scale and not beyond_answers(phrase, questions[0], questionnaire)
        # The country's name is in every other question.
        is_everywhere = (
            phrase.istitle() and questionnaire.language != "de" and questionnaire.uses(phrase) > 3 * len(said)
        )
        return length(phrase) >= _SHORTEST_TOPIC and not (is_answer or is_everywhere)

    items = [[clause for clause in each if clause not in stem] for each in said]
    if not (phrases := shared_phrases(items, questionnaire.language, is_telling)):
        return "", 0
    # "Believes" or "Difficulty", where it opens the wordings, is how they ask and not what about.
    if sum(clause.text.startswith(phrases[0]) for each in said for clause in each[:1]) >= _MOST_OF_THEM * len(said):
        return phrases[0], 0
    listed = series(map(quote, phrases))
    if are_agreed_with(questions):
        return tr("Agreement with statements about {phrase}", phrase=listed), len(phrases)
    if measured in _MEASURES.values() and len(phrases) == 1:
        return labelled(tr(measured), listed), 1
    is_listed = len(phrases) > 1 or measured not in ("", _RATINGS)
    is_listed = is_listed and are_names([" ".join(clause.text for clause in each) for each in items])
    return ("", 0) if is_listed else (tr("Questions about {phrase}", phrase=listed), len(phrases))


def measure_of(questions: Sequence[Question]) -> str:
    """Where the file has lost a battery's question, its steps may name what they measure. It is not translated."""
    steps = questions[0].valid_options
    if questions[0].kind is Kind.MULTIPLE and len(questions) == 1:
        return mark("Answers given together")
    if not _share_a_scale(questions):
        return ""
    if are_agreed_with(questions):
        return mark("Agreement")
    for name, measure in _MEASURES.items():
        if all(words(f"measures.{name}").search(plain(step)) for step in (steps[0], steps[-1])):
            return measure
    first, last = (re.findall(r"[^\W\d]{5,}", step.lower()) for step in (steps[0], steps[-1]))
    shared = (
        word.capitalize()
        for word in reversed(last)
        if word in first and not (is_adverb(plain(word)) or has("frequency", plain(word)))
    )
    return next(shared, mark("How often") if any(has("frequency", plain(step)) for step in steps) else _RATINGS)


def are_names(labels: Sequence[str]) -> bool:
    """Whether items are short enough to list, as statements are not."""
    return median(map(length, labels)) <= LONGEST_LABEL


def only_asks(heading: str, question: Question, questionnaire: Questionnaire) -> bool:
    """Whether a heading says no more than the map's legend does: "Do you agree with these statements?"."""
    if ends_on_subject(heading):
        return False
    telling = len(beyond_answers(heading, question, questionnaire))
    is_instruction = has("agreement", plain(heading)) or bool(words("wording.statements").search(plain(heading)))
    return telling <= (len(heading) > _LONG_HEADING) or (is_instruction and telling <= 2 * _TELLING)


def stands_alone(heading: str, labels: Sequence[str], question: Question, questionnaire: Questionnaire) -> bool:
    """Whether a heading names its subject and is whole, as "Where do you rank" is not."""
    if ends_on_subject(heading):
        return False
    # "Platforms" is all that a list needs, where "Rate" or "Trust" needs what is rated.
    needed = 1 if question.kind is Kind.MULTIPLE and " " not in heading else _TELLING
    if len(heading) <= _LONG_HEADING and len(beyond_answers(heading, question, questionnaire)) < needed:
        return False
    # The items finish the question.
    if "?" not in question.wording and question.items and all(item.endswith("?") for item in question.items):
        return False
    last = questionnaire.clauses(Wording(heading))[-1].words
    if question.kind is not Kind.MULTIPLE and last[-1].part in (Part.LINK, Part.OF):
        return False
    is_asking = last[0].part in (Part.ASKS, Part.HELPER) and (len(last) <= _SHORT_QUESTION or are_lower(labels))
    return heading.endswith("?") or not (is_asking or breaks_off(heading, questionnaire))


def ends_on_subject(text: str) -> bool:
    """Whether a stem leaves its verb to the items: "How often do you", "How do you feel when you"."""
    return bool(words("wording.ends_on_subject").search(plain(text))) and text.rstrip("?")[-1].isalpha()


def breaks_off(text: str, questionnaire: Questionnaire) -> bool:
    """Whether a text breaks off, as "Is it caused by" does and "What matters to you" does not."""
    for last in questionnaire.clauses(Wording(text))[-1:]:
        parts = [word.part for word in last.words[-2:]]
        return parts[-1] is Part.ARTICLE if last.asks else parts[-1] in SMALL and parts != [Part.LINK, Part.HELPER]
    return False


def are_lower(labels: Sequence[str]) -> bool:
    return sum(label[:1].islower() for label in labels) > len(labels) / 3


def _mapped(variables: Variables) -> Sequence[Key]:
    """Without the boxes for "Other" and "Don't know"."""
    off_topic = variables.off_topic
    return [key for key in variables.keys if key.option not in off_topic] or variables.keys


def clauses_of(question: Question, questionnaire: Questionnaire) -> tuple[Clause, ...]:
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


def beyond_answers(text: str, question: Question, questionnaire: Questionnaire) -> set[str]:
    """The roots of a text that do not recite a scale."""
    steps = question.valid_options if question.kind in (Kind.SCALE, Kind.SINGLE) else ()
    return _roots(text, questionnaire).difference(*(_roots(step, questionnaire) for step in steps))


def _share_a_scale(questions: Sequence[Question]) -> bool:
    return all(each.kind is Kind.SCALE and each.valid_options == questions[0].valid_options for each in questions)


def are_agreed_with(questions: Sequence[Question]) -> bool:
    return _share_a_scale(questions) and any(has("agreement", plain(step)) for step in questions[0].valid_options)


def _leading_grid(questions: Sequence[Question], parsed: Sequence[Sequence[Clause]]) -> int | None:
    """The place of a grid whose wording every other question repeats."""
    grids = (place for place, question in enumerate(questions) if question.is_battery and parsed[place])
    return next((place for place in grids if all(parsed[place][0] in other for other in parsed)), None)
