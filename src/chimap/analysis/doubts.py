"""What the analyst should check in the reading, and how to change it."""

from textwrap import shorten
from typing import TYPE_CHECKING

from chimap.errors import Note, Topic
from chimap.survey import Survey
from chimap.tabulation.disclosure import masked, own_words
from chimap.variables import Kind, Question, Role

if TYPE_CHECKING:
    from chimap.analysis.model import Report

_LONGEST_NAME, _LONGEST_DOUBT = 60, 240
_MOSTLY, _FEWEST_CODED, _FEWEST_WORDS = 0.75, 3, 4
_CODES = (
    "The answers are bare codes, with no labels. Name them with --codebook FILE: a data dictionary, SPSS syntax, or "
    "the workbook that chimap codebook writes. For KoBo or ODK, give the form beside the data."
)


def bare_codes(survey: Survey) -> list[Note]:
    """A note, if nearly all closed questions, or most of the unordered ones, have numbers for answers."""

    def count_coded(questions: list[Question]) -> int:
        numbered = filter(_is_numbered, questions)
        # Under a wording, a rating is plain to read, and so is a count from 0.
        return sum(not ((q.kind is Kind.SCALE or _is_count(q)) and _is_worded(survey, q)) for q in numbered)

    closed = survey.select(Kind.SINGLE, Kind.SCALE, Kind.MULTIPLE)
    unordered = [question for question in closed if question.kind is not Kind.SCALE and len(question.options) > 2]
    shares = ((closed, _MOSTLY), (unordered, 0.5))
    is_coded = any(count_coded(some) >= max(share * len(some), _FEWEST_CODED) for some, share in shares)
    is_labelled = sum(not _is_numbered(question) for question in closed) > _MOSTLY * len(closed)
    return [Note(_CODES, Topic.BARE_CODES)] if is_coded and not is_labelled else []


def _is_numbered(question: Question) -> bool:
    return all(option.lstrip("-").isdecimal() for option in question.valid_options)


def _is_count(question: Question) -> bool:
    return question.valid_options[:1] == ("0",)


def _is_worded(survey: Survey, question: Question) -> bool:
    """Whether more is known of a question than a column's name."""
    texts = [f"{question.wording} {item}" for item in question.items or [""]]
    headers = [survey.headers[number - 1] for number in question.columns]
    is_described = bool(headers) and not question.items and question.wording not in ("", *headers)
    return is_described or max(len(text.split()) for text in texts) >= _FEWEST_WORDS


def doubt_on(survey: Survey, question: Question) -> str:
    """What to check in a question's reading, fit to be written to a file; or ""."""
    remedy = f' If so, set its kind to "{question.alternative}".' if question.alternative else ""
    return masked(question.doubt, own_words(survey, question)) + remedy if question.doubt else ""


def doubts(report: "Report", most: int) -> list[str]:
    """The first few doubts, with their remedy. Those about the weight and the mapped questions come first."""
    if (survey := report.survey) is None:
        return []
    mapped = {key.variable for analysis in report.analyses for key in (*analysis.active, *analysis.profiled)}
    doubtful = [
        question
        for question in survey.questions
        if question.doubt
        and (question.kind is not Kind.IGNORED or question.role is Role.WEIGHT or question.alternative)
    ]
    doubtful.sort(key=lambda q: (q.role is not Role.WEIGHT, q.name not in mapped, q.kind is Kind.IGNORED))
    alike: dict[str, list[Question]] = {}
    for question in doubtful:
        alike.setdefault(doubt_on(survey, question), []).append(question)
    lines = []
    for doubt, (first, *others) in list(alike.items())[:most]:
        names = shorten(first.name, _LONGEST_NAME, placeholder="…") + (f" and {len(others):,} more" if others else "")
        lines.append(f"{names}: {shorten(doubt, _LONGEST_DOUBT, placeholder='…')}")
    if untold := sum(map(len, list(alike.values())[most:])):
        lines.append(f"{untold:,} more questions have a doubt: chimap inspect lists them.")
    return lines
