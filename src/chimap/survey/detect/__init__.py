"""Question detection, shared by all layouts: from values and structure, and from what the file states."""

from dataclasses import replace

import numpy as np

from chimap.survey.detect.blocks import find_blocks
from chimap.survey.detect.columns import read_column
from chimap.survey.detect.grids import join_grids
from chimap.survey.detect.naming import add_labels, add_names, questionnaire_of
from chimap.survey.detect.parts import add_roles
from chimap.survey.detect.roles import mark_metadata
from chimap.survey.detect.scales import complete_steps
from chimap.survey.sheet import Sheet
from chimap.variables.question import Question

DETECTION_ROWS = 30_000


def detection_sample(sheet: Sheet) -> Sheet:
    """The rows of a long sheet that detection looks at: a random draw, the same on every run."""
    if len(sheet) <= DETECTION_ROWS:
        return sheet
    return sheet.take(np.sort(np.random.default_rng(0).choice(len(sheet), DETECTION_ROWS, replace=False)))


def detect(sheet: Sheet) -> list[Question]:
    """Every column's question. Filters come later, once the user's corrections are applied."""
    sheet = replace(sheet, columns=mark_metadata(sheet.columns))
    alone = [read_column(column, sheet) for column in sheet.columns]
    blocks = find_blocks(sheet, alone)
    taken = {number for block in blocks for number in block.columns}
    questions = sorted(blocks + [q for q in alone if q.columns[0] not in taken], key=lambda q: q.columns)
    questions = add_names(complete_steps(join_grids(questions, sheet.columns), sheet.columns), sheet.columns)
    questionnaire = questionnaire_of(questions)
    return add_labels(add_roles(questions, sheet.columns, questionnaire), sheet.columns, questionnaire)
