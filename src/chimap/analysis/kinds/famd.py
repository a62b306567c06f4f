"""Scores and closed questions together."""

from chimap.analysis.model import Guide
from chimap.analysis.scores import ANSWERS_AND_ARROWS, Scored
from chimap.methods.famd import FAMD
from chimap.translation import mark
from chimap.variables import Kind


class Mixed(Scored):
    accepts = (Kind.SINGLE, Kind.SCALE, Kind.NUMBER)
    guide = Guide(
        mark("Factor analysis of mixed data"),
        mark("Maps numbers and closed questions together, on an equal footing."),
        ANSWERS_AND_ARROWS,
    )

    def estimator(self, axes: int) -> FAMD:
        return FAMD(axes)


METHOD = Mixed
