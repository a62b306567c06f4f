"""The terms that every report explains."""

from chimap.tabulation import FEWEST_NAMED
from chimap.translation import tr


def glossary() -> list[tuple[str, str]]:
    return [
        (
            tr("Axes and inertia"),
            tr(
                "Inertia is the amount of pattern in the answers. Axis 1 is the direction that shows most of it, axis "
                "2 the next, and so on. Both axes of a map have the same scale."
            ),
        ),
        (
            tr("Beating chance"),
            tr(
                "The pattern is compared with many random versions of the same answers in which the questions are "
                "unrelated. A map beats chance if at most 5% of those versions give as much pattern; p is that share. "
                "Each axis is then tested in turn."
            ),
        ),
        (
            tr("Ellipses"),
            tr("They come from resampling the respondents, and are drawn only when both axes beat chance."),
        ),
        (
            tr("Percentages and marked cells"),
            tr(
                "Each cell is compared with the other groups of its question, allowing for the weights and for any "
                "strata and clusters. Marks hold the false-discovery rate to 5% over the table. Groups of fewer than "
                "{fewest_named} people are not shown, nor is a group that would give their answers away. The findings "
                "are the largest gaps, so expect them to be somewhat smaller in a new sample.",
                fewest_named=FEWEST_NAMED,
            ),
        ),
        (tr("Base"), tr("The number of people behind a percentage, before any weighting.")),
    ]
