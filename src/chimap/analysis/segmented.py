"""A segmentation with all that is known of its worth."""

from dataclasses import dataclass

from chimap.algebra.arrays import Floats
from chimap.interpret.segments.solutions import Solution
from chimap.survey.frozen import FrozenReading
from chimap.variables import Key
from chimap.variables.segments import Segmentation


@dataclass(frozen=True, eq=False)
class Segmented:
    """The segments of a report.

    Attributes
    ----------
    rule : Segmentation
        What places a person, and the segments' names.
    reading : FrozenReading
        How its questions were read.
    solution, suggested, solutions : Solution
        The one in use, the one that fits best, and all that were compared.
    shares : array
        Each segment's share of the weight of those placed.
    placed, eligible : int
        How many people have a segment, and how many could have had one.
    best_items, accuracy : tuple of Key, and array
        The items that best recover the segments, and the cross-validated accuracy with the first 1, 2, ... of them.
    level : float
        The share of what parts the segments that is only rating higher, ticking more, or keeping to one answer.
    is_arch : bool
        Whether the segments are the two ends and the middle of one order, bent into a curve.
    is_narrow : bool
        Whether two of the items make the segments nearly alone.
    name : str
        Of the question that holds the segments, in the report's survey.
    """

    rule: Segmentation
    reading: FrozenReading
    solution: Solution
    suggested: Solution
    solutions: tuple[Solution, ...]
    shares: Floats
    placed: int
    eligible: int
    best_items: tuple[Key, ...]
    accuracy: Floats
    level: float
    is_arch: bool
    is_narrow: bool
    name: str = ""

    @property
    def keys(self) -> tuple[Key, ...]:
        """The items that make the segments."""
        return tuple(item.key for item in self.rule.space.items)
