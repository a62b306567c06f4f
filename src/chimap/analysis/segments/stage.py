"""The segments of a study, added to its survey as one more question."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from chimap.analysis.model import Analysis
from chimap.analysis.plan.choose import plan
from chimap.analysis.plan.requests import keyed
from chimap.analysis.segmented import Segmented
from chimap.analysis.segments.fit import fit_segments
from chimap.analysis.segments.items import best_recipe
from chimap.analysis.segments.names import renamed
from chimap.analysis.source import Source
from chimap.analysis.stage import Stage
from chimap.analysis.study.model import Segments, Study
from chimap.analysis.study.options import Options
from chimap.analysis.study.reading import apart_from_segments
from chimap.analysis.variables import canonical_names
from chimap.errors import ChimapError, collect_warnings, warn
from chimap.lexicon import fold
from chimap.survey import Survey
from chimap.survey.derived import with_derived
from chimap.translation import current_language, phrase, spoken
from chimap.variables import Key, Kind, Question, Role

_REASON = "the segments, made from other questions"


class Segmenter:
    """Fits again only when the questions or the number change, and not when a segment is renamed."""

    def __init__(self) -> None:
        self._fit = Stage[Segmented]()

    def apply(self, study: Study, options: Options, source: Source) -> tuple[Study, Source, Segmented | None]:
        """The study with its segments in full, and the respondents with theirs."""
        if (settings := study.segmenting) is None:
            return study, source, None
        survey, late = source.survey, apart_from_segments(study)[1]
        try:
            settings = _completed(settings, study, options, survey, [settings.name, *(each.name for each in late)])
            count = (study.clusters or 0) if settings.count is None else settings.count
            inputs = source, settings.replace(names={}, count=count), current_language()
            fitted = self._fit.get(inputs, partial(fit_segments, survey, settings, count))
        except ChimapError as error:
            if study.segments is not None:
                raise ChimapError(f"segments: {error}") from None
            warn(f"The maps have their clusters, but there are no segments to assign people to. {error}")
            return study, source, None
        firsts = tuple(map(str, fitted.rule.names))
        chosen = renamed(firsts, settings.names)
        shown = (
            str(spoken(first)) if name == first else name for first, name in zip(fitted.rule.names, chosen, strict=True)
        )
        rule = replace(fitted.rule, names=tuple(shown))
        label = phrase("Segment") if settings.name == Segments().name else settings.name[:1].upper() + settings.name[1:]
        blank = Question(settings.name, (), Kind.IGNORED, label, label, role=Role.RECODE, reason=_REASON, recipe=rule)
        late = [each if each.role else each.model_copy(update={"role": Role.RECODE}) for each in late]
        survey = with_derived(replace(survey, questions=(*survey.questions, rule.describe(blank))), late)
        if batches := copy.copy(source.batches):
            batches.sample = survey
        settings = settings.replace(names=dict(zip(firsts, chosen, strict=True)))
        return study.replace(segments=settings), Source(survey, batches), replace(fitted, rule=rule, name=settings.name)


def _completed(settings: Segments, study: Study, options: Options, survey: Survey, added: Sequence[str]) -> Segments:
    """With the questions of the best analysis, unless it has its own; and with a name that no column has."""
    taken = {*map(fold, survey.headers), *(fold(question.name) for question in survey.questions)}
    names = (settings.name, *(f"{settings.name}_{number}" for number in range(2, len(taken) + 2)))
    among = {name: answers for name, answers in options.among.items() if name not in added} or settings.among
    if not (questions := settings.questions):
        unsegmented = study.replace(by=tuple(name for name in study.by if name not in added))
        with collect_warnings():  # the report's own plan tells them
            recipe = best_recipe(plan(unsegmented, options.replace(supplementary=()), survey)[0].analyses, survey)
        questions, among = recipe.active, among or recipe.among
    return settings.replace(
        name=next(name for name in names if fold(name) not in taken),
        questions=keyed("questions", canonical_names, survey, questions),
        among={keyed("among", canonical_names, survey, [name])[0]: answers for name, answers in among.items()},
    )


def is_their_map(analysis: Analysis, segments: Segmented) -> bool:
    """Whether an analysis maps respondents by the questions that make the segments."""
    is_same = {key.variable for key in analysis.active} == {key.variable for key in segments.keys}
    return is_same and {*segments.keys} <= {*analysis.active} and not analysis.text and bool(analysis.respondent_cloud)


def with_segments(analysis: Analysis, segments: Segmented, survey: Survey) -> Analysis:
    """The clusters of the segments' own map are the segments, so that a report never has two rival sets of them."""
    if analysis.clusters is None or analysis.respondent_cloud is None or not is_their_map(analysis, segments):
        return analysis
    members = pd.Series(survey.variable(segments.name).breakdowns[Key(segments.name)].codes)[analysis.rows]
    if members[members >= 0].nunique() < segments.solution.count:
        return analysis
    return replace(analysis, clusters=analysis.clusters.regrouped(analysis.respondent_cloud, members.to_numpy(int)))
