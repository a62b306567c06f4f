"""What a label means beside its neighbours. The words themselves are data: one file for each language."""

from chimap.lexicon.amounts import amounts, frequencies, spelled_number
from chimap.lexicon.steps import is_aside, is_off_scale, places
from chimap.lexicon.words import (
    fold,
    is_catch_all,
    is_missing_code,
    is_no,
    is_non_answer,
    is_none_of_these,
    is_not_asked,
    is_nothing,
    is_other,
    is_reserved_code,
    is_stock_non_answer,
    is_total,
    is_yes,
    leading_number,
    non_answers_among,
    plain,
    unaccented,
)

__all__ = [
    "amounts",
    "fold",
    "frequencies",
    "is_aside",
    "is_catch_all",
    "is_missing_code",
    "is_no",
    "is_non_answer",
    "is_none_of_these",
    "is_not_asked",
    "is_nothing",
    "is_off_scale",
    "is_other",
    "is_reserved_code",
    "is_stock_non_answer",
    "is_total",
    "is_yes",
    "leading_number",
    "non_answers_among",
    "places",
    "plain",
    "spelled_number",
    "unaccented",
]
