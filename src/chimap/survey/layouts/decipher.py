"""Forsta Surveys, formerly Decipher: the variables that it adds to an export of any format."""

import re

from chimap.survey.sheet import Column, Sheet

_OWN = {"markers", "vlist", "qtime", "vos", "vbrowser", "vmobiledevice", "vmobileos", "vdropout", "vterm", "declang"}
_FEWEST_OWN = 3
# Quota tables, the conditions that route people, and what was read from the link or the browser.
_FURTHER = re.compile(r"vqtable\d.*|conditions\w+|fp_\w+|useragent|dcua|source|list|url|session")


def mark_records(sheet: Sheet) -> Sheet:
    """Set those variables aside, if the file has several that no other platform writes."""

    def is_added(column: Column) -> bool:
        name = column.header.lower()
        return name in _OWN or bool(_FURTHER.fullmatch(name) and "?" not in column.title)

    if len(_OWN.intersection(map(str.lower, sheet.headers))) < _FEWEST_OWN:
        return sheet
    return sheet.changing(column.ignored("Forsta adds this column") for column in filter(is_added, sheet.columns))
