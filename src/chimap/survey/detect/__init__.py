"""Question detection, shared by all layouts: from values and structure, and from what the file states."""

from dataclasses import replace

import numpy as np

from chimap.survey.detect.blocks import find_blocks
from chimap.survey.detect.columns import read_column
from chimap.survey.detect.filters import add_filters
from chimap.survey.detect.naming import add_names
from chimap.survey.detect.roles import add_roles, mark_metadata
from chimap.survey.detect.scales import complete_steps
from chimap.survey.sheet import Codes, Sheet
from chimap.variables.question import Question

DETECTION_ROWS = 30_000


def detection_rows(size: int) -> Codes:
    """The rows of a long sheet that detection looks at: a random draw, the same on every run."""
    return np.sort(np.random.default_rng(0).choice(size, min(size, DETECTION_ROWS), replace=False))


def detect(sheet: Sheet, first_sample: int) -> list[Question]:
    """Every column's question. Filters are sought in the first `first_sample` rows."""
    if len(sheet) > DETECTION_ROWS:
        rows = detection_rows(len(sheet))
        sheet, first_sample = sheet.take(rows), int(np.searchsorted(rows, first_sample))
    sheet = replace(sheet, columns=mark_metadata(sheet.columns))
    alone = [read_column(column, sheet) for column in sheet.columns]
    blocks = find_blocks(sheet, alone)
    taken = {number for block in blocks for number in block.columns}
    questions = sorted(blocks + [q for q in alone if q.columns[0] not in taken], key=lambda q: q.columns)
    questions = add_roles(add_names(complete_steps(questions, sheet.columns), sheet.columns))
    return add_filters(questions, sheet if first_sample == len(sheet) else sheet.take(slice(first_sample)))
