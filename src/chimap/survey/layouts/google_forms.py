"""Google Forms: a timestamp, then the wording as header. Numbers from 1 are a linear scale, never codes."""

from dataclasses import replace

from chimap.survey.layouts.plain import count_known, mark_known
from chimap.survey.sheet import Platform, Sheet
from chimap.variables.question import Role

NAME = Platform.GOOGLE_FORMS
_OWN = {
    Role.METADATA: "timestamp|marcatemporal|marcadetiempo|horodateur|horodatage"
    "|zeitstempel|carimbodedatahora|tijdstempel"
    "|informazionicronologiche|sygnaturaczasowa|zamandamgası|tidsstampel|отметкавремени|タイムスタンプ|时间戳记|(total)?score",
    Role.PERSONAL: "emailaddress|username|direcciondecorreoelectronico|adresseemail|emailadresse|enderecodeemail",
}


def recognises(sheet: Sheet) -> bool:
    """A timestamp in the first column."""
    return count_known(replace(sheet, columns=sheet.columns[:1]), {Role.METADATA: _OWN[Role.METADATA]}) == 1


def read(sheet: Sheet) -> Sheet:
    """Mark the columns that come before the questions."""
    own = [mark_known(column, _OWN, NAME) for column in sheet.columns[:3]]
    return replace(sheet, columns=own + sheet.columns[3:], marks_lists=not sheet.labelled)
