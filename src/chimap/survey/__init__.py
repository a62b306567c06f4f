"""Files in, a Survey out: readers, platform layouts and question detection."""

from chimap.survey.batches import Batches, is_large, read_batches
from chimap.survey.codebook import write_codebook
from chimap.survey.crosstabs import Crosstab, is_crosstab, read_crosstabs
from chimap.survey.read import read_survey
from chimap.survey.survey import Survey
from chimap.variables.question import WRITE_IN, Filter, Question

__all__ = [
    "WRITE_IN",
    "Batches",
    "Crosstab",
    "Filter",
    "Question",
    "Survey",
    "is_crosstab",
    "is_large",
    "read_batches",
    "read_crosstabs",
    "read_survey",
    "write_codebook",
]
