"""Several files as samples of one questionnaire."""

from chimap.survey.samples.answers import not_compared, unmatched_answers
from chimap.survey.samples.rewordings import Rewording
from chimap.survey.samples.stacking import stack

__all__ = ["Rewording", "not_compared", "stack", "unmatched_answers"]
