"""Files that describe a survey's columns: XLSForms, REDCap dictionaries, SPSS syntax and sheets of wording."""

from collections.abc import Sequence
from pathlib import Path

from chimap.errors import ChimapError
from chimap.survey import files
from chimap.survey.forms import redcap, spss_syntax, wording, xlsform
from chimap.survey.forms.applying import apply_form, exported_language
from chimap.survey.forms.fields import Form
from chimap.survey.sheet import Sheet

__all__ = ["Form", "apply_form", "exported_language", "is_dictionary", "is_form", "read_form"]


def _is_syntax(path: Path) -> bool:
    return path.suffix.lower() == ".sps"


def is_form(path: Path) -> bool:
    """Whether a file is an XLSForm or SPSS syntax."""
    with files.reading(path):
        return _is_syntax(path) or (files.format_of(path) is files.Format.WORKBOOK and xlsform.recognises(path))


def is_dictionary(sheet: Sheet, headers: Sequence[str]) -> bool:
    """Whether a table describes the columns with these headers, and holds no respondents."""
    return redcap.recognises(sheet) or (bool(headers) and wording.recognises(sheet, headers))


def read_form(source: Path | Sheet, headers: Sequence[str]) -> Form:
    """What a file or table states of the columns with these headers."""
    if isinstance(source, Path) and is_form(source):
        with files.reading(source):
            return spss_syntax.read(source, headers) if _is_syntax(source) else xlsform.read(source)
    sheet = source if isinstance(source, Sheet) else files.load(source, {})
    if form := redcap.read(sheet) if redcap.recognises(sheet) else wording.read(sheet, headers):
        return form
    raise ChimapError(
        f"{sheet.name!r} does not describe this survey. Give a workbook from `chimap codebook`, an XLSForm, a REDCap "
        f"dictionary, SPSS syntax (.sps), or a sheet of wording beside the columns' names, such as {headers[0]!r}."
    )
