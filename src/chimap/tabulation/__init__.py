"""Percentages and means by groups, with their tests under the sample design. No model is needed."""

from chimap.tables.limits import LEVEL
from chimap.tabulation.comparison import SMALL_BASE, Comparison, compare, compare_counts, share_test
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.tabulation.independence import RaoScott, rao_scott
from chimap.tabulation.measures import RARE, Answer, Score, answers_of, bottom_steps, scores_of, top_steps

__all__ = [
    "FEWEST_NAMED",
    "LEVEL",
    "RARE",
    "SMALL_BASE",
    "Answer",
    "Comparison",
    "RaoScott",
    "Score",
    "answers_of",
    "bottom_steps",
    "compare",
    "compare_counts",
    "rao_scott",
    "scores_of",
    "share_test",
    "top_steps",
]
