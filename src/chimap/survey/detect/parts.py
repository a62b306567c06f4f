"""The part that a question plays: a box to specify "other", a demographic, paradata or a recode."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

import numpy as np

from chimap.algebra.arrays import Integers
from chimap.lexicon import is_non_answer
from chimap.lexicon.shortening import Questionnaire, asking, unnumbered
from chimap.lexicon.vocabulary import entries, words
from chimap.survey.cells import look_up
from chimap.survey.detect import cues
from chimap.survey.detect.computed import computed_scores, is_display_order, is_random_draw
from chimap.survey.detect.demographics import demographic_subject, is_rated_like, known_by_answers
from chimap.survey.detect.profile import MOST_STEPS
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question, Role

FILE_END = 0.2
"""The share of a file's questions, at either end, that may be the interviewer's own notes."""
CLOSING_GAP = 12
"""The most questions that may stand between two records after the interview."""
ROWS_FOR_AN_ANSWER = 5
"""With fewer respondents for each answer, one column may follow from another by chance."""


def add_roles(questions: Sequence[Question], columns: Sequence[Column], questionnaire: Questionnaire) -> list[Question]:
    """Give each question the first role that fits it."""
    recodes = {*_recodes(questions, columns), *computed_scores(questions, columns)}
    marked = []
    for place, question in enumerate(questions):
        role = question.role
        if role is None and question.kind is not Kind.IGNORED:
            neighbours = [*questions[max(place - 1, 0) : place], *questions[place + 1 : place + 2]]
            if _is_other_box(question):
                role = Role.OTHER_SPECIFY
            elif _is_paradata(question) or is_display_order(question, columns) or is_random_draw(question, columns):
                role = Role.PARADATA
            elif (subject := demographic_subject(question, questionnaire)) and not is_rated_like(
                question, subject, neighbours
            ):
                role = Role.DEMOGRAPHIC
            elif question.name in recodes or any(map(words("roles.recode").search, cues.texts_of(question))):
                role = Role.RECODE
        marked.append(replace(question, role=role))
    for place in known_by_answers(marked, questionnaire):
        marked[place] = replace(marked[place], role=Role.DEMOGRAPHIC)
    records = {*_interviewers_notes(marked), *_listed_members(marked, columns, questionnaire)}
    return [
        replace(question, role=Role.PARADATA) if place in records else question for place, question in enumerate(marked)
    ]


def _is_other_box(question: Question) -> bool:
    texts = *cues.texts_of(question), cues.words_of(question.wording.partition(":")[0])
    is_named = any(cues.SPECIFY.search(text) and words("roles.other").search(text) for text in texts)
    return question.kind is Kind.TEXT and is_named


def _is_paradata(question: Question) -> bool:
    name, wording = cues.texts_of(replace(question, wording=_without_instructions(question.wording)))
    record = words("roles.paradata")
    if len(question.items) > 1 and all(record.search(cues.words_of(_without_instructions(i))) for i in question.items):
        return True
    if "?" in question.wording and words("roles.opinion").search(wording):
        return False
    is_brief = "?" not in question.wording and len(wording.split()) <= cues.BRIEF_WORDS
    if is_brief and any(
        words("roles.outcome").search(cues.words_of(option)) for option in question.options[:MOST_STEPS]
    ):
        return True
    return bool(
        record.search(wording) or (is_brief and any(map(words("roles.brief_paradata").search, (name, wording))))
    )


def _without_instructions(wording: str) -> str:
    """A real question may tell the interviewer to "read out and randomize"."""
    bare = re.sub(r"\[[^\]]*\]*|\([^()]*\)", " ", wording)
    return asking(bare) if "?" in bare else bare


def _interviewers_notes(questions: Sequence[Question]) -> Iterator[int]:
    """The places of what is filled in before the interview starts, or among the records after it."""
    records = (Role.PARADATA, Role.FIELDWORK, Role.METADATA, Role.LANGUAGE)
    marked = [place for place, question in enumerate(questions) if question.role in records]
    opening = (place for place in marked if place < FILE_END * len(questions))
    stretches = [range(place) for place in opening if words("roles.time").search(cues.texts_of(questions[place])[1])]
    for first, last in pairwise(marked):
        is_closing = first > (1 - FILE_END) * len(questions) and last - first - 1 <= CLOSING_GAP
        if is_closing and questions[last].role in (Role.PARADATA, Role.FIELDWORK):
            stretches.append(range(first + 1, last))
    closing = (place for place in marked if place > (1 - FILE_END) * len(questions))
    stretches += [_section_after(place, questions) for place in closing if questions[place].role is Role.PARADATA]
    for stretch in stretches:
        unmarked = [place for place in stretch if questions[place].role is None]
        if not any("?" in questions[place].wording for place in unmarked):
            yield from unmarked


def _listed_members(questions: Sequence[Question], columns: Sequence[Column], asked: Questionnaire) -> Iterator[int]:
    """The places of "Age 1", "Age 2" and so on, which ever fewer have, if the respondent's own is asked apart."""
    series: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, question in enumerate(questions):
        if question.role is Role.DEMOGRAPHIC and question.columns:
            series[demographic_subject(question, asked), re.sub(r"\d+$", "#", question.name)].append(place)
    for (subject, _), places in series.items():
        sizes = [columns[questions[place].columns[0] - 1].filled.sum() for place in places]
        is_listing = len(sizes) > 2 and sizes == sorted(sizes, reverse=True) and 2 * sizes[-1] < sizes[0]
        if is_listing and any(other == subject and len(own) == 1 for (other, _), own in series.items()):
            yield from places


def _section_after(place: int, questions: Sequence[Question]) -> range:
    """After a question put to the interviewer, those numbered in a series that no earlier question belongs to."""

    def series(question: Question) -> str:
        return re.split(r"\d", question.name)[0].lower() if re.search(r"\d", question.name) else ""

    later = [series(question) for question in questions[place + 1 : place + 1 + CLOSING_GAP]]
    is_addressed = re.search(rf"\b(?:{'|'.join(entries('roles.interviewer'))})", cues.texts_of(questions[place])[1])
    if not (is_addressed and later and later[0]) or later[0] in map(series, questions[:place]):
        return range(0)
    return range(place + 1, place + 1 + len(list(takewhile(later[0].__eq__, later))))


def follows_from(codes: Integers, source: Integers) -> bool:
    """Whether each answer in `source` always goes with the same one in `codes`. Negative codes are blank."""
    both = (codes >= 0) & (source >= 0)
    codes, source = codes[both].astype(np.intp), source[both].astype(np.intp)
    if not both.any() or both.sum() < ROWS_FOR_AN_ANSWER * np.count_nonzero(np.bincount(source)):
        return False
    last = np.zeros(source.max() + 1, dtype=np.intp)
    last[source] = codes
    return bool((last[source] == codes).all() and np.bincount(codes).max() < len(codes) - ROWS_FOR_AN_ANSWER)


def _recodes(questions: Sequence[Question], columns: Sequence[Column]) -> Iterator[str]:
    """The questions whose every column follows from an earlier one that has its wording, or that it names."""
    worded: dict[str, list[Column]] = defaultdict(list)
    named: dict[str, Column] = {}
    for question in questions:
        if question.kind in (Kind.IGNORED, Kind.TEXT):
            continue
        held = [columns[number - 1] for number in question.columns]
        found = []
        for column in held:
            header = column.header.lower()
            mentions = [*(header[:end] for end in range(len(header))), *re.findall(r"\w+", column.wording.lower())]
            sources = [*worded[_wording(column)][-2:], *(named[name] for name in mentions if name in named)]
            found.append(any(follows_from(_codes(column), _codes(source)) for source in sources))
        if all(found):
            yield question.name
        for column in held:
            worded[_wording(column)].append(column)
            named[column.header.lower()] = column


def _wording(column: Column) -> str:
    return cues.words_of(unnumbered(column.title, column.header), column.item)


def _codes(column: Column) -> Integers:
    is_answer = column.valid & ~np.array([is_non_answer(answer) for answer in column.answers], dtype=bool)
    return look_up(np.where(is_answer, np.arange(len(is_answer)), -1), column.cells.codes, -1)
