"""The terms that every report explains."""

from chimap.tabulation import FEWEST_NAMED

GLOSSARY = [
    (
        "Axes and inertia",
        "Inertia is the amount of pattern in the answers. Axis 1 is the direction that shows most of it, axis 2 the "
        "next, and so on. Both axes of a map have the same scale.",
    ),
    (
        "Beating chance",
        "The pattern is compared with many random versions of the same answers in which the questions are unrelated. "
        "A map beats chance if at most 5% of those versions give as much pattern; p is that share. Each axis is then "
        "tested in turn.",
    ),
    ("Ellipses", "They come from resampling the respondents, and are drawn only when both axes beat chance."),
    (
        "Percentages and marked cells",
        "Each cell is compared with the other groups of its question, allowing for the weights and for any strata "
        "and clusters. Marks hold the false-discovery rate to 5% over the table. Groups of fewer than "
        f"{FEWEST_NAMED} people are not shown, nor is a group that would give their answers away. The findings are "
        "the largest gaps, so expect them to be somewhat smaller in a new sample.",
    ),
    ("Base", "The number of people behind a percentage, before any weighting."),
]
