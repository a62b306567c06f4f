"""Closed questions, with non-answers and rare categories passive."""

from chimap.analysis.categories import PASSIVE, SAME_DIRECTION, Categorical
from chimap.analysis.model import Guide
from chimap.methods.mca import MCA
from chimap.survey import Survey
from chimap.translation import mark


class Closed(Categorical):
    guide = Guide(
        mark("Multiple correspondence analysis"),
        mark(
            "Maps the answers to several closed questions by who gave them together. Adjusted percentages are "
            "Greenacre's, or Benzécri's when some answers are left out of the axes."
        ),
        SAME_DIRECTION,
    )

    def learn(self, survey: Survey) -> None:
        super().learn(survey)
        self.note_off_topic(survey, self.active, PASSIVE)

    def estimator(self, axes: int) -> MCA:
        return MCA(axes, exclude=self.chosen or None, missing="passive", min_share=self.rare)


METHOD = Closed
