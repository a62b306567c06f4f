"""An open question's themes, as a multiple-response question."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.errors import ChimapError
from chimap.text import find_non_answers
from chimap.text.languages import UNKNOWN
from chimap.themes.frame import NO_THEME, Frame
from chimap.translation import phrase, placeholder
from chimap.variables.answers import Multiple, Status, Variable
from chimap.variables.question import Derivation, Key, Kind, Question

NOTHING_SAID = placeholder("(don’t know or no comment)")
_STATUSES = Status.NON_ANSWER, Status.ANSWERED, Status.NOT_ASKED


def check_open(question: Question) -> None:
    """Typed answers that often recur may have been read as options, and can be coded all the same."""
    is_typed = question.kind in (Kind.SINGLE, Kind.MULTIPLE) and len(question.columns) == 1
    if question.kind is not Kind.TEXT and not is_typed:
        raise ChimapError(f"needs an open question, and {question.name!r} is read as {question.kind}.")


@dataclass(frozen=True, eq=False)
class Themes(Multiple):
    """Each respondent's themes, with their answer and its language. `users` counts who used each word of the frame."""

    frame: Frame
    answers: "pd.Series[str]"
    languages: "pd.Series[str]"
    users: Mapping[str, Mapping[str, int]]


@dataclass(frozen=True)
class Coded(Derivation):
    """Codes an open question by a frame.

    `guessed` is each file's language where none is stated. A frame that nobody asked for is not `is_stated`: it is
    made anew on each run.
    """

    frame: Frame = field(hash=False)
    guessed: tuple[str, ...]
    is_stated: bool = True
    reads_text = True

    def describe(self, blank: Question, source: Question) -> Question:
        check_open(source)
        others = NO_THEME, NOTHING_SAID
        label = blank.label if blank.label != blank.name else phrase("{question} (themes)", question=source.caption)
        named = replace(blank, label=label, wording=source.wording, role=None)
        return replace(named, kind=Kind.MULTIPLE, options=(*self.frame.names, *others), non_answers=others)

    def apply(
        self, question: Question, source: Variable, answers: "pd.Series[str]", languages: "pd.Series[str]"
    ) -> Themes:
        """The base of a theme is all who wrote, in the languages that it lists."""
        languages = languages.replace(UNKNOWN, next(iter(self.frame.languages), UNKNOWN))
        coded, users = self.frame.code(answers, languages)
        wrote, (codes, spoken) = source.status <= Status.NON_ANSWER, pd.factorize(languages)
        covered = {name: [*map(self.frame.themes[name].covers, spoken)] for name in self.frame.names}
        shown: dict[str, Booleans] = {name: wrote & np.array(flags, np.bool_)[codes] for name, flags in covered.items()}
        ticks: dict[str, Booleans] = {name: coded[name].to_numpy() & rows for name, rows in shown.items()}
        base, has_theme = (np.logical_or.reduce(list(boxes.values())) for boxes in (shown, ticks))
        is_silent = find_non_answers(answers)
        ticks |= {NO_THEME: base & ~has_theme & ~is_silent, NOTHING_SAID: base & ~has_theme & is_silent}
        shown[NO_THEME] = shown[NOTHING_SAID] = base
        status = np.select([ticks[NOTHING_SAID], base, wrote], _STATUSES, source.status)
        keys = {name: Key(question.name, option=name) for name in ticks}
        return Themes(
            question,
            status.astype(np.int8),
            {key: ticks[name] for name, key in keys.items()},
            {key: shown[name] for name, key in keys.items()},
            self.frame,
            answers,
            languages,
            users,
        )
