"""Each question's unique name, and a label short enough for a map."""

from collections.abc import Sequence
from dataclasses import replace

from chimap.lexicon.shortening import LONGEST_NAME, abbreviations, without_markup
from chimap.lexicon.unique import distinct
from chimap.survey.detect.runs import name_stem
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question


def add_names(questions: Sequence[Question], columns: Sequence[Column]) -> list[Question]:
    """Name each question after its header, or after its label where the header is a sentence."""
    codes = [_code([columns[number - 1] for number in question.columns]) for question in questions]
    wordings = [
        without_markup(question.wording) or code or f"Column {question.columns[0]}"
        for question, code in zip(questions, codes, strict=True)
    ]
    labels = abbreviations(wordings)
    names = distinct([code or label for code, label in zip(codes, labels, strict=True)])
    return [
        replace(question, name=name, wording=wording, label=label)
        for question, name, wording, label in zip(questions, names, wordings, distinct(labels), strict=True)
    ]


def _code(columns: Sequence[Column]) -> str:
    """The name that the file gives a question, if it is short."""
    first = columns[0]
    header = first.header
    if len(columns) > 1 and first.kind == Kind.MULTIPLE and first.group:
        header = first.group
    elif len(columns) > 1 and not first.item:
        header = header.partition("[")[0].strip() if "[" in header else name_stem(header) or ""
    elif len(columns) == 1 and first.item:
        return ""
    return " ".join(header.split()) if len(header) <= LONGEST_NAME or " " not in header else ""
