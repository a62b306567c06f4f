"""Platforms' layouts. Each module `recognises` a sheet, and `read`s from it what its platform states."""

from dataclasses import replace

from chimap.survey.layouts import (
    google_forms,
    kobo,
    limesurvey,
    microsoft_forms,
    plain,
    qualtrics,
    redcap,
    surveymonkey,
)
from chimap.survey.layouts.brackets import mark_items, without_tags
from chimap.survey.layouts.decipher import mark_records
from chimap.survey.layouts.dhs import name_design
from chimap.survey.sheet import Sheet


def apply_layout(sheet: Sheet) -> Sheet:
    """Take further header rows off a sheet, and mark its columns as its platform has them."""
    for layout in (qualtrics, surveymonkey, kobo, limesurvey, redcap, google_forms, microsoft_forms):
        if layout.recognises(sheet):
            sheet = replace(layout.read(sheet), platform=layout.PLATFORM)
            return mark_items(sheet.noting(f"The layout is that of {layout.PLATFORM}."))
    return mark_items(mark_records(name_design(without_tags(plain.read(sheet)))))
