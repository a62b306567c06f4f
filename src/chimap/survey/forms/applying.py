"""A form's types, labels and skip rules, stated on a sheet's columns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from chimap.errors import ChimapError
from chimap.lexicon import fold
from chimap.survey.cells import Cells
from chimap.survey.files.labelled import clean_labels, declaring_missing
from chimap.survey.forms.fields import Field, Form, in_language
from chimap.survey.forms.matching import Match, match, spelled
from chimap.survey.forms.skips import Source, with_skips
from chimap.survey.sheet import Column, Sheet
from chimap.variables import Kind, Role


def exported_language(form: Form, sheet: Sheet) -> str:
    """The language in which a sheet's headers and answers are labelled, or else the form's default."""
    if len(form.languages) < 3:
        return form.languages[0]
    texts = {fold(text) for column in sheet.columns for text in (column.header, *column.cells.values[:20])}
    labelled = [(f.name, f.labels) for f in form.fields] + [(c.code, c.labels) for f in form.fields for c in f.choices]

    def used(language: str) -> int:
        return len(texts & {fold(labels.get(language, "")) for _, labels in labelled} - codes)

    codes = {"", *(fold(code) for code, _ in labelled)}
    return max(form.languages, key=used)


def apply_form(sheet: Sheet, form: Form, language: str) -> Sheet:
    """State what the form says of each column."""
    matches = match(sheet.columns, form.fields)
    if not matches:
        raise ChimapError(f"No field of {form.name!r} is a column of {sheet.name!r}. Give that survey's own.")
    numbers = {found.field.name: number for number, found in reversed(matches.items())}
    sheet = sheet.changing(_stated(sheet.columns[number - 1], found, language) for number, found in matches.items())
    codes: dict[int, Mapping[str, str]] = {}
    # From the last, so that each list meets the plain codes of those above it.
    for number, (field, _) in reversed(matches.items()):
        sheet, codes[number] = _cascaded(sheet, number, field, numbers, language)
    sources: dict[Field, Source] = {}
    for number, (field, _) in matches.items():
        sources.setdefault(field, Source([], codes[number])).numbers.append(number)
    sheet = with_skips(sheet, sources)
    if any(field.choices for field in form.fields):
        sheet = replace(sheet, coded=True, write_ins=False)
    return sheet.noting(f"{form.name} describes {len(matches)} of the {len(sheet.columns)} columns.")


def _labels(field: Field, language: str) -> dict[str, str]:
    """Each code's label. A code that the list repeats names all that it may stand for."""
    texts: dict[str, dict[str, None]] = defaultdict(dict)
    for choice in field.choices:
        texts[choice.code][in_language(choice.labels, language) or choice.code] = None
    return clean_labels({code: " / ".join(labels) for code, labels in texts.items()})


def _stated(column: Column, found: Match, language: str) -> Column:
    field = found.field
    if column.role and field.kind is None:
        return column
    if field.kind is None:
        column = replace(column, wording=in_language(field.labels, language) or column.wording)
    else:
        wording = in_language(field.labels, language) or field.name
        wording = f"{heading} - {wording}" if (heading := in_language(field.heading, language)) else wording
        column = replace(column, wording=wording, kind=field.kind, reason=field.reason, item="")
    if field.kind is Kind.IGNORED:
        return column.ignored(field.reason, field.role or column.role or Role.METADATA)
    labels = _labels(field, language)
    translations = {text: labels[c.code] for c in field.choices for text in c.labels.values()}
    if field.kind is Kind.MULTIPLE:
        column = replace(column, role=None, group="/".join(field.path), sure=True, order=tuple(labels.values()))
    elif field.kind:
        column = replace(column, role=None, group=field.grid, sure=bool(field.grid))
    if found.option:
        options = {spelled(text): label for text, label in (*translations.items(), *labels.items())}
        return replace(column, item=options.get(spelled(found.option), found.option))
    if labels:
        held = dict(zip(column.numbers.tolist(), column.cells.values, strict=True))
        labels = {_as_held(code, held, labels): label for code, label in labels.items()}
        offered = {*labels, *labels.values()}
        foreign = {
            cell: translations[cell] for cell in column.cells.values if cell in translations and cell not in offered
        }
        column = replace(column, labels=labels | foreign)
    return (
        declaring_missing(column, field.missing, field.missing_spans)
        if field.missing or field.missing_spans
        else column
    )


def _as_held(code: str, held: Mapping[float, str], labels: Mapping[str, str]) -> str:
    """A code as the cells spell it: a spreadsheet saves "01" as 1."""
    cell = held.get(int(code), code) if code.isdecimal() else code
    return code if cell in labels else cell


def _cascaded(
    sheet: Sheet, number: int, field: Field, numbers: Mapping[str, int], language: str
) -> tuple[Sheet, dict[str, str]]:
    """Tell apart the choices that share a code, by the answers above them. Also gives each choice's code by label."""
    labels = _labels(field, language)
    parents = {attribute: numbers[name] for attribute, name in field.cascade.items() if name in numbers}
    if len(labels) == len(field.choices) or not parents or field.kind is not Kind.SINGLE:
        return sheet, {label: code for code, label in labels.items()}
    texts = {
        (*(choice.attributes.get(attribute, "") for attribute in parents), choice.code): text
        for choice in field.choices
        if (text := in_language(choice.labels, language) or choice.code)
    }
    column = replace(sheet.columns[number - 1], labels={}, order=tuple(dict.fromkeys(texts.values())))
    step = partial(_with_labels, (*parents.values(), number), texts)
    return sheet.changing([column]).after(step), {text: path[-1] for path, text in texts.items()}


def _with_labels(numbers: Sequence[int], texts: Mapping[tuple[str, ...], str], sheet: Sheet) -> Sheet:
    """The sheet with the last of some columns labelled by its cells and those of the others."""
    cells = [sheet.columns[number - 1].cells for number in numbers]
    _, firsts, codes = np.unique([part.codes for part in cells], axis=1, return_index=True, return_inverse=True)
    paths = [tuple(part.text(row) for part in cells) for row in firsts]
    labels = pa.array([texts.get(path, path[-1]) or None for path in paths], pa.large_string())
    return sheet.changing([replace(sheet.columns[numbers[-1] - 1], cells=Cells(codes.ravel(), labels).renamed(labels))])
