"""Questions, and the typed answers to them. Nothing here knows a file."""

from chimap.variables.answers import Breakdown, Grid, Multiple, Number, Ranking, Scale, Single, Status, Text, Variable
from chimap.variables.design import SampleDesign
from chimap.variables.question import WRITE_IN, Filter, Key, Kind, Question, Role

__all__ = [
    "WRITE_IN",
    "Breakdown",
    "Filter",
    "Grid",
    "Key",
    "Kind",
    "Multiple",
    "Number",
    "Question",
    "Ranking",
    "Role",
    "SampleDesign",
    "Scale",
    "Single",
    "Status",
    "Text",
    "Variable",
]
