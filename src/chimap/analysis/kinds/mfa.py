"""Blocks of questions: those that the recipe groups, and one for each other question."""

from chimap.analysis.model import Guide
from chimap.analysis.scores import ANSWERS_AND_ARROWS, Scored
from chimap.analysis.variables import find_variables
from chimap.methods.mfa import MFA
from chimap.survey import Survey
from chimap.translation import mark
from chimap.variables import Kind


class Blocks(Scored):
    accepts = (Kind.SCALE, Kind.NUMBER, Kind.MULTIPLE)
    guide = Guide(
        mark("Multiple factor analysis"),
        mark("Maps several blocks of questions, balanced so that none makes the map alone."),
        ANSWERS_AND_ARROWS,
    )

    def learn(self, survey: Survey) -> None:
        super().learn(survey)
        labels = {key: label for variables in self.active for key, label in variables.labelled}
        blocks = {name: find_variables(survey, names) for name, names in self.recipe.groups.items()}
        blocks |= {variables.title: [variables] for variables in find_variables(survey, self.recipe.questions)}
        keys = {name: [key for part in block for key in part.keys if key in labels] for name, block in blocks.items()}
        self.groups = {name: [labels[key] for key in kept] for name, kept in keys.items() if kept}

    def estimator(self, axes: int) -> MFA:
        return MFA(axes, groups=self.groups)


METHOD = Blocks
