"""Percentages and means by groups, with their tests under the sample design. No model is needed."""

from chimap.tables.limits import LEVEL
from chimap.tabulation.census import Census, Population, count
from chimap.tabulation.comparison import SMALL_BASE, Columns, Comparison, compare, share_test
from chimap.tabulation.counts import compare_counts
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.tabulation.independence import RaoScott, rao_scott
from chimap.tabulation.letters import Letters, letter
from chimap.tabulation.measures import RARE, Answer, Score, answers_of, bottom_steps, scores_of, top_steps

__all__ = [
    "FEWEST_NAMED",
    "LEVEL",
    "RARE",
    "SMALL_BASE",
    "Answer",
    "Census",
    "Columns",
    "Comparison",
    "Letters",
    "Population",
    "RaoScott",
    "Score",
    "answers_of",
    "bottom_steps",
    "compare",
    "compare_counts",
    "count",
    "letter",
    "rao_scott",
    "scores_of",
    "share_test",
    "top_steps",
]
