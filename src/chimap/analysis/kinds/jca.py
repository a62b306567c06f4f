"""Closed questions, fitted on the crosstabs between them. It has no passive categories, so rare ones are pooled."""

from chimap.analysis.base import Base, Inputs
from chimap.analysis.categories import SAME_DIRECTION, Categorical, Pooling
from chimap.analysis.model import Guide
from chimap.methods.jca import JCA
from chimap.survey import Survey
from chimap.translation import mark


class Joint(Categorical):
    guide = Guide(
        mark("Joint correspondence analysis"),
        mark("Maps the answers to several closed questions, fitting only the crosstabs between different questions."),
        SAME_DIRECTION,
    )

    def learn(self, survey: Survey) -> None:
        super().learn(survey)
        self.answered(base := self.base(survey))
        self.pooling = Pooling(self.active, base, self.rare)
        self.notes += self.pooling.notes()

    def estimator(self, axes: int) -> JCA:
        return JCA(self.recipe.axes or 2)

    def prepare(self, base: Base) -> Inputs:
        self.answered(base)
        return base.inputs(base.of(self.pooling.categories(base)))


METHOD = Joint
