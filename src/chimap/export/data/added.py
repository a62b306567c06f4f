"""What is added to the user's file: derived questions, and each respondent's place on the maps."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from chimap.analysis.model import Analysis, Report
from chimap.export.data.dataset import Field, Measure, ResponseSet
from chimap.lexicon import plain
from chimap.survey import Survey
from chimap.variables import Multiple, Question, Single


def derived_fields(survey: Survey) -> Iterator[Field]:
    """Every derived question: recodes, segments and themes."""
    for question in survey.questions:
        yield from question_fields(survey, question) if question.recipe else ()


def question_fields(survey: Survey, question: Question) -> Iterator[Field]:
    """A question's answer, its score, or 1 and 0 for each of its boxes. Whoever is outside its base is blank."""
    variable, label = survey.variable(question), question.caption or question.name
    if isinstance(variable, Single):
        yield from (Field.of(str(key), pd.Series(chosen), label) for key, chosen in variable.choices.items())
    elif isinstance(variable, Multiple):
        boxes = ResponseSet(re.sub("[^a-z0-9]+", "_", plain(question.name))[:50].strip("_") or "set", label)
        for rank, (key, box) in enumerate(variable.breakdowns.items()):
            ticks = pd.Series(np.where(box.base, box.codes == 0, np.nan))
            name, wording = f"{question.name}_{key.option}", f"{label}: {key.option}"
            yield Field(name, ticks, wording, {0: "No", 1: "Yes"}, measure=Measure.NOMINAL, sets={boxes: rank})
    else:
        yield from (Field.of(str(key), pd.Series(scores), label) for key, scores in variable.scores.items())


def map_fields(report: Report, place: Callable[[Analysis], pd.DataFrame] | None = None) -> Iterator[Field]:
    """The coordinates and the cluster in each analysis that places respondents, numbered as in results.json.

    `place` gives the coordinates of other respondents than the report's, who have no clusters.
    """
    for number, analysis in enumerate(report.analyses, 1):
        if analysis.respondent_cloud is not None:
            for axis, column in (place(analysis) if place else analysis.respondent_cloud.coordinates).items():
                yield Field.of(f"analysis{number}_axis{axis}", column, f"Axis {axis} of {analysis.title}")
        if analysis.clusters and not place:
            clusters = analysis.clusters.labels.astype("Int64")
            yield Field.of(f"analysis{number}_cluster", clusters, f"Cluster in {analysis.title}")
