"""The sheet Themes: one row for each theme and language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chimap.survey.codebook.layout import Head, Line, flat, key, listed
from chimap.survey.codebook.tables import Row
from chimap.survey.survey import Survey
from chimap.text.languages import ANY_LANGUAGE, language_code, language_key
from chimap.themes.frame import NO_THEME, Frame
from chimap.variables import Key, Question
from chimap.variables.coded import Coded

SEEN = "(seen before)"
_SCORES = {Head.EXAMPLES: "examples", Head.PRECISION: "precision", Head.RECALL: "recall"}
# A comma parts words too, unless it is in a number.
_BETWEEN = re.compile(r"[|;\n]|,(?!\d)")


def theme_lines(survey: Survey, question: Question) -> Iterator[Line]:
    """The lines of a question's frame, if it has one."""
    if not isinstance(recipe := question.recipe, Coded) or not recipe.is_stated:
        return
    shared, breakdowns = (
        {Head.NAME: question.name, Head.OF: str(recipe.sources[0])},
        survey.variable(question).breakdowns,
    )
    for name, theme in recipe.frame.themes.items():
        people = breakdowns[box := Key(question.name, option=name)].gave(box).sum()
        once = {Head.COUNT: str(people), Head.WHOLE_ANSWERS: "\n".join(map(flat, theme.answers))}
        once |= {head: str(value) for head, field in _SCORES.items() if (value := getattr(theme, field)) is not None}
        for language, words in (theme.words or {ANY_LANGUAGE: {}}).items():
            yield shared | {Head.THEME: name, Head.LANGUAGE: language, Head.WORDS: _cell(words)} | once
            once = {}
    for language, words in recipe.frame.seen.items():
        yield shared | {Head.THEME: SEEN, Head.LANGUAGE: language, Head.WORDS: _cell(words)}


def _cell(words: Mapping[str, float]) -> str:
    return listed(word if weight == 1 else f"{word} = {weight:g}" for word, weight in words.items())


def frames_in(rows: Sequence[Row]) -> Iterator[tuple[Row, dict[str, Any]]]:
    """The first row of each question's frame, and that frame. A further row may leave the question blank."""
    by_question, name = defaultdict(list), ""
    for row in rows:
        if not (name := flat(row[Head.NAME]) or name):
            raise row.mistake(Head.NAME, "the question that the themes make needs a name.")
        by_question[name].append(row)
    return ((own[0], _frame(own)) for own in by_question.values())


def _frame(rows: Sequence[Row]) -> dict[str, Any]:
    """Rows with the same theme are one theme, which is how two are merged."""
    by_theme, names = defaultdict(list), {key(name): name for name in (SEEN, NO_THEME)}
    for row in rows:
        if not (name := flat(row[Head.THEME])):
            raise row.mistake(Head.THEME, f"name the theme, or write {NO_THEME}.")
        by_theme[names.setdefault(key(name), name)].append(row)
    themes = {name: _theme(own) for name, own in by_theme.items()}
    seen = themes.pop(SEEN, {}).get("words", {})
    if not themes.keys() - {NO_THEME}:
        raise rows[0].mistake(Head.THEME, "a frame needs at least one theme.")
    return Frame.read({"themes": themes, "seen": seen}, f"{rows[0].place()}: frame").to_dict()


def _theme(rows: Sequence[Row]) -> dict[str, Any]:
    words: dict[str, dict[str, float]] = {}
    for row in rows:
        language = language_key(row[Head.LANGUAGE] or ANY_LANGUAGE)
        if len(language) > len(ANY_LANGUAGE) and not language_code(language) and language != row[Head.LANGUAGE]:
            raise row.mistake(Head.LANGUAGE, f"give a language's code, such as en, or {ANY_LANGUAGE}.")
        known = words.setdefault(language, {})
        for word, weight in _words(row):
            known[word] = max(weight, known.get(word, weight))
    theme = {"words": words, "answers": [line for row in rows for line in row[Head.WHOLE_ANSWERS].splitlines()]}
    # The scores of two themes say nothing of their union.
    scored = [row for row in rows if row[Head.EXAMPLES]]
    scores = {
        field: _number(scored[0], head) for head, field in _SCORES.items() if len(scored) == 1 and scored[0][head]
    }
    return theme | scores


def _words(row: Row) -> Iterator[tuple[str, float]]:
    for entry in _BETWEEN.split(row[Head.WORDS]):
        word, _, weight = (part.strip() for part in entry.partition("="))
        if word:
            yield word, _number(row, Head.WORDS, weight) if weight else 1


def _number(row: Row, head: Head, text: str = "") -> float:
    try:
        return float((text or row[head]).replace(",", "."))
    except ValueError:
        raise row.mistake(head, f"{text or row[head]!r} is not a number.") from None
