"""Google Forms: a timestamp, then the wording as header. Numbers from 1 are a linear scale, never codes."""

from dataclasses import replace

from chimap.survey.layouts.plain import added_role, mark_added
from chimap.survey.sheet import Platform, Sheet
from chimap.variables.question import Role

PLATFORM = Platform.GOOGLE_FORMS
_ADDED = {
    Role.METADATA: "timestamp|marcatemporal|marcadetiempo|horodateur|horodatage"
    "|zeitstempel|carimbodedatahora|tijdstempel"
    "|informazionicronologiche|sygnaturaczasowa|zamandamgası|tidsstampel|отметкавремени|タイムスタンプ|时间戳记|(total)?score",
    Role.PERSONAL: "emailaddress|username|direcciondecorreoelectronico|adresseemail|emailadresse|enderecodeemail",
}


def recognises(sheet: Sheet) -> bool:
    """A timestamp in the first column."""
    return added_role(sheet.headers[0], _ADDED) is Role.METADATA


def read(sheet: Sheet) -> Sheet:
    """Mark the columns that come before the questions."""
    leading = [mark_added(column, _ADDED, PLATFORM) for column in sheet.columns[:3]]
    return replace(sheet, columns=leading + sheet.columns[3:], marks_lists=not sheet.labelled)
