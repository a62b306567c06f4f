"""Open answers that people have coded, to learn their frame from."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from chimap.errors import ChimapError, listing
from chimap.lexicon import fold, is_no, is_yes
from chimap.survey import files
from chimap.survey.sheet import Column
from chimap.survey.survey import Survey
from chimap.variables import Kind, Question

_ANSWER, _LANGUAGE = re.compile(r"answers?|text|verbatims?"), "language"
_NAMES = re.compile(r"(?:theme|code)s?[ _]?\d*")
_TICKED, _UNTICKED = re.compile(r"1([.,]0+)?(e\+0+)?|x|true"), re.compile(r"0([.,]0+)?(e\+0+)?|false|")
_MOST_STRAYS = 0.1


class Examples(NamedTuple):
    """Answers, their language where it is stated, and their themes as booleans."""

    answers: "pd.Series[str]"
    languages: "pd.Series[str]"
    themes: pd.DataFrame


def coded_in_survey(survey: Survey, question: Question) -> pd.DataFrame:
    """The themes that a closed question gives to some respondents."""
    if question.kind not in (Kind.SINGLE, Kind.MULTIPLE):
        raise ChimapError(f"{question.name!r} is read as {question.kind}, and codes are single or multiple answers.")
    ticks = survey.ticks(question).droplevel(0, axis=1)
    return ticks.loc[ticks.any(axis=1), ticks.columns.isin(question.valid_options) & ticks.any()]


def read_examples(path: Path, survey: Survey, question: Question) -> Examples:
    """A table with a column of answers, and either a column of ticks for each theme or columns that name themes."""
    columns = files.load(path, {}).columns
    own = {fold(name) for name in (question.name, question.wording, survey.headers[question.columns[0] - 1])}
    named = [c for c in columns if fold(c.header) in own] or [c for c in columns if _ANSWER.fullmatch(fold(c.header))]
    if not named or not named[0].tally:
        raise ChimapError(f"{path.name} needs the answers under the header {question.name!r} or 'answer'.")
    stated = [column for column in columns if fold(column.header) == _LANGUAGE]
    others = [column for column in columns if column is not named[0] and fold(column.header) != _LANGUAGE]
    boxes = {column.header: ticks for column in others if (ticks := _ticks(column)) is not None}
    naming = [column for column in others if _NAMES.fullmatch(fold(column.header)) and column.header not in boxes]
    themes = _named_themes(naming) if naming else pd.DataFrame(boxes)
    if themes.empty:
        raise ChimapError(
            f"{path.name} has no codes among {listing(column.header for column in others)}. Give a column of 1 and 0 "
            "for each theme, or the themes' names under the header 'themes', as in: Price | Service"
        )
    answers = _texts(named[0])
    # A row with a 0 was read and given no theme. A row of blanks was not coded.
    marks = naming or [column for column in others if column.header in boxes]
    kept = answers.notna() & np.any([_texts(column).notna() for column in marks], axis=0)
    languages = _texts(stated[0]) if stated else answers.where(pd.Series(False, answers.index))
    return Examples(answers[kept], languages[kept], themes[kept])


def _texts(column: Column) -> "pd.Series[str]":
    distinct = pd.array([answer or None for answer in column.answers], dtype="str")
    return pd.Series(distinct.take(column.cells.codes, allow_fill=True))


def _ticks(column: Column) -> "pd.Series[bool] | None":
    """None unless the cells are yes and no, and some but not all are yes."""
    cells, distinct = _texts(column), set(column.answers)
    ticks = cells.isin([cell for cell in distinct if _TICKED.fullmatch(fold(cell)) or is_yes(cell)])
    odd = cells[cells.notna() & ~ticks & ~cells.isin([c for c in distinct if _UNTICKED.fullmatch(fold(c)) or is_no(c)])]
    if not ticks.any() or ticks.all() or len(odd) > _MOST_STRAYS * cells.count():
        return None
    if len(odd):
        raise ChimapError(f"The codes under {column.header!r} hold {listing(odd.unique())}. Write 1, 0 or nothing.")
    return ticks


def _named_themes(columns: Sequence[Column]) -> pd.DataFrame:
    """Names that differ only by case are one."""
    cells = pd.concat(map(_texts, columns))
    names = cells.dropna().str.split(r"[|;\n]", regex=True).explode().str.strip().replace("", None).dropna()
    spelled = names.groupby(names.map(fold).to_numpy()).transform("first")
    ticks = pd.get_dummies(spelled).groupby(level=0).any()
    return ticks.reindex(cells.index.unique(), fill_value=False)
