"""Scales and numbers, by their correlations."""

from chimap.analysis.model import Guide, MapKind
from chimap.analysis.scores import Scored
from chimap.methods.pca import PCA
from chimap.translation import mark
from chimap.variables import Kind


class Numbers(Scored):
    accepts = (Kind.SCALE, Kind.NUMBER)
    takes_categories = False
    kind = MapKind.NUMBERS
    guide = Guide(
        mark("Principal component analysis"),
        mark("Maps numbers by their correlations."),
        mark(
            "Arrows that point the same way rise and fall together, and arrows at a right angle are unrelated. A "
            "short arrow is poorly shown here."
        ),
    )

    def estimator(self, axes: int) -> PCA:
        return PCA(axes)


METHOD = Numbers
