"""From files or frames to sheets, with all that their platform and their forms state."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from chimap.errors import ChimapError
from chimap.survey import files, forms, spelling
from chimap.survey.codebook import is_codebook
from chimap.survey.layouts import apply_layout, redcap
from chimap.survey.sheet import Platform, Sheet

Description = Path | Sheet
"""A form, a dictionary or a codebook: its file, or its table once loaded."""


def is_description(path: Path) -> bool:
    """Whether a file is an XLSForm, SPSS syntax or a codebook workbook. Other dictionaries show once loaded."""
    return forms.is_form(path) or is_codebook(path)


def load_sheets(
    sources: Sequence[object], described_by: Sequence[str | Path | None], settings: Mapping[str, str]
) -> list[Sheet]:
    """The cells of each sample. A source that describes the others counts as one more of `described_by`."""
    descriptions: list[Description] = [Path(path) for path in described_by if path]
    tables = []
    for source in sources:
        if (files.is_path(source) and is_description(Path(source))) or (
            is_codebook(table := files.load(source, settings)) and files.is_path(source)
        ):
            descriptions.append(Path(source))
        else:
            tables.append(table)
    sheets = []
    for table in tables:
        headers = [header for other in tables if other is not table for header in other.headers]
        if forms.is_dictionary(table, headers):
            descriptions.append(table)
        else:
            sheets.append(table)
    if not sheets and descriptions:
        raise ChimapError(f"{descriptions[0].name} is a form or a codebook. Give the exported answers with it.")
    if not sheets:
        raise ChimapError("Give a file or a frame.")
    return interpret(sheets, descriptions)


def interpret(tables: Sequence[Sheet], descriptions: Sequence[Description]) -> list[Sheet]:
    """Apply each table's layout, then the forms in their order. A codebook waits until the questions are detected."""
    sheets = [_laid_out(table) for table in tables]
    headers = [header for sheet in sheets for header in sheet.headers]
    codebooks = []
    for description in dict.fromkeys(descriptions):
        if isinstance(description, Path) and _holds_corrections(description):
            codebooks.append(description)
        else:
            form = forms.read_form(description, headers)
            language = forms.exported_language(form, sheets[0])
            sheets = [forms.apply_form(sheet, form, language) for sheet in sheets]
    folded = (redcap.fold_records(sheet) if sheet.platform is Platform.REDCAP else sheet for sheet in sheets)
    sources = (each if isinstance(each, Path) else each.origin and each.origin.source for each in descriptions)
    paths = tuple(source for source in sources if isinstance(source, Path))
    return [replace(sheet, codebooks=tuple(codebooks), described_by=paths) for sheet in folded]


def _holds_corrections(path: Path) -> bool:
    return not forms.is_form(path) and (is_codebook(path) or is_codebook(files.load(path, {})))


def _laid_out(table: Sheet) -> Sheet:
    sheet = apply_layout(table) if len(table) else table
    if not len(sheet):
        raise ChimapError(f"{sheet.name!r} has a header but no respondent. Export it again with the answers.")
    return spelling.settle(sheet)
