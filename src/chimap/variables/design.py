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

    def of_rows(self, people: Integers) -> "SampleDesign":
        """The design of rows of which a respondent may have several. Those are never independent units."""
        strata, psu = (None if codes is None else codes[people] for codes in (self.strata, self.psu))
        return SampleDesign(self.weights[people], strata, people if psu is None else psu)
