"""What was not compared between the waves, and why."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from chimap.analysis.wording import counted, quote, series
from chimap.narrative.document import Finding, Listing, Point
from chimap.narrative.tracking import Tracker
from chimap.tabulation import SMALL_BASE
from chimap.tabulation.comparability import Obstacle, Skipped
from chimap.translation import mark, tr
from chimap.variables import Key

_MOST_NAMED = 4
_REASONS = {
    Obstacle.NOT_OFFERED: mark(
        "Next to nobody gave this answer in all or part of {waves}: it may not have been offered."
    ),
    Obstacle.OTHER_OPTIONS: mark("The answers on offer seem to differ in {waves}."),
    Obstacle.OTHER_PEOPLE: mark("A clearly different share of people was asked it, or answered it, in {waves}."),
    Obstacle.OTHER_WORDS: mark("Its answers are worded differently in {waves}."),
    Obstacle.NOT_ASKED: mark("It was not asked, in these words and with these answers, in {waves}."),
    Obstacle.FEW: mark("Fewer than {count} people answered it in {waves}."),
}
_LONE_ANSWERS = mark("Not all of {waves} seem to have offered {answers}, which moves the other answers too.")
_FILES = mark("It is compared without {files}: the answers there are in other words, or have no like in every wave.")
_REWORDED = mark("It may have become {later}, but the wording or the answers differ.")


def uncompared(tracker: Tracker) -> Listing:
    """Changes of the questionnaire come first."""
    rows = pd.DataFrame(
        [*_rows(tracker), *_files_left_out(tracker)], columns=[tr("Question"), tr("Items or answers"), tr("Why")]
    )
    return Listing(
        tr("Not compared"),
        rows,
        tr("Nor are the words of open answers, calendar years, or the records of the interview."),
    )


def _rows(tracker: Tracker) -> Iterator[tuple[str, str, str]]:
    source, names, reworded = tracker.source, tracker.names, tracker.rewordings
    for old, new in reworded.items():
        yield source.names.subject(old), "", tr(_REWORDED, later=quote(source.names.subject(new)))
    alike: dict[tuple[str, Obstacle, tuple[int, ...]], list[Skipped]] = {}
    for skip in sorted(tracker.found.skipped, key=lambda skip: list(_REASONS).index(skip.obstacle)):
        if skip.obstacle is not Obstacle.NOT_ASKED or skip.part not in (*reworded, *reworded.values()):
            alike.setdefault((skip.part.variable, skip.obstacle, skip.waves), []).append(skip)
    for (name, obstacle, waves), skips in alike.items():
        question, answers = source.survey[name], [key for skip in skips for key in skip.answers]
        parts = answers if obstacle is Obstacle.NOT_OFFERED else [skip.part for skip in skips]
        is_whole = obstacle is not Obstacle.NOT_OFFERED and len(parts) >= len(question.keys)
        lone = some(list(dict.fromkeys(quote(key.option) for key in answers)))
        is_lone = obstacle is Obstacle.OTHER_OPTIONS and bool(answers)
        reason = _LONE_ANSWERS if is_lone else _REASONS[obstacle]
        listed = series(names[wave] for wave in (range(len(names)) if is_lone else waves))
        whole_items = {item for item, n in Counter(key.item for key in parts).items() if n == len(question.options) > 1}
        shown = (Key("", key.item, "" if key.item in whole_items else key.option) for key in parts)
        named = "" if is_whole else some(list(dict.fromkeys(map(quote, shown))))
        yield source.names.title(question), named, tr(reason, waves=listed, answers=lone, count=SMALL_BASE)


def _files_left_out(tracker: Tracker) -> Iterator[tuple[str, str, str]]:
    """The questions that are compared without some of a wave's files, such as a translation."""
    survey = tracker.source.survey
    if len(survey.sample_names) < 2:
        return
    waves, files = survey.lone_answers(tracker.wave).cat.codes.to_numpy(), survey.samples
    for question, first in {each.part.question: each for each in tracker.found.tested}.items():
        replied = survey.variable(question).answered & np.isin(waves, first.waves) & tracker.among
        kept = set(files[first.answer.base])
        if others := [file for file in files[replied].unique() if file not in kept]:
            yield tracker.source.names.title(question), "", tr(_FILES, files=series(others))


def some(names: list[str]) -> str:
    """The first few of some names, and how many more there are."""
    return series(
        names
        if len(names) <= _MOST_NAMED + 1
        else [*names[:_MOST_NAMED], tr("{count:,} more", count=len(names) - _MOST_NAMED)]
    )


def caution(listed: Listing) -> list[Finding]:
    """The word among the main findings that not everything was compared."""
    if listed.frame.empty:
        return []
    heading = tr("Not everything could be compared between the waves")
    text = tr(
        "In {questions}, some or all answers were not asked for in the same way in every wave, or too few people "
        "answered. “Waves” lists them.",
        questions=counted(listed.frame.iloc[:, 0].nunique(), "question"),
    )
    return [Finding(Point.CAUTION, heading, text)]
