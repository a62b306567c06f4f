"""How the respondents were drawn."""

from dataclasses import dataclass

from chimap.algebra.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class SampleDesign:
    """Each respondent's weight and, where the survey has them, the codes of their stratum and primary sampling unit.

    Units are nested: one code in two strata is two units.
    """

    weights: Floats
    strata: Integers | None = None
    psu: Integers | None = None
