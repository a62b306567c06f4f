"""From a recipe and a batch of respondents to what an estimator is fitted on."""

from chimap.analysis.kinds.base import Preparation
from chimap.analysis.kinds.closed import ClassSpecific, Closed, Crossed, Ticks
from chimap.analysis.kinds.scores import Doubled, Mixed
from chimap.analysis.kinds.words import OpenQuestion

PREPARATIONS: dict[str, type[Preparation]] = {
    "mca": Closed,
    "jca": Closed,
    "class-specific": ClassSpecific,
    "imposed-margin": Ticks,
    "ca": Crossed,
    "doubling": Doubled,
    "pca": Mixed,
    "famd": Mixed,
    "mfa": Mixed,
    "galt": OpenQuestion,
}
