"""The recode files of the Demographic and Health Surveys, whose design columns are known only by their numbers."""

from dataclasses import replace

import numpy as np

from chimap.survey.sheet import Column, Sheet

_DESIGN = {"005": "Sample weight", "021": "Primary sampling unit", "022": "Sample stratum"}
_UNIT = 1_000_000  # their weights have six implied decimals


def _is_weight(column: Column) -> bool:
    """Any file may have a "v005"; few of those average a million."""
    counts, numbers = column.cells.counts, column.numbers
    is_whole = counts.any() and not (numbers % 1).any()
    return bool(is_whole and _UNIT / 2 < np.average(numbers, weights=counts) < 2 * _UNIT)


def name_design(sheet: Sheet) -> Sheet:
    """Word the weight, the sampling unit and the stratum of a file of women, households or men."""
    named = {column.header.lower(): column for column in sheet.columns}
    for prefix in ("v", "hv", "mv"):
        design = {wording: named[prefix + number] for number, wording in _DESIGN.items() if prefix + number in named}
        if f"{prefix}005" in named and _is_weight(named[f"{prefix}005"]):
            return sheet.changing(replace(column, wording=wording) for wording, column in design.items())
    return sheet
