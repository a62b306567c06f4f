"""Several files as samples of one questionnaire."""

from chimap.survey.samples.answers import not_compared, unmatched_answers
from chimap.survey.samples.rewordings import Rewording
from chimap.survey.samples.stacking import on_one_scale, stack, with_every_weight

__all__ = ["Rewording", "not_compared", "on_one_scale", "stack", "unmatched_answers", "with_every_weight"]
