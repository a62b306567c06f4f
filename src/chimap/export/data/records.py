"""From a file as it was laid out to one record a row, and from several files to one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.export.data.dataset import Code, Dataset, Field, as_text, say, simplified, tell
from chimap.lexicon import leading_number
from chimap.lexicon.unique import distinct
from chimap.survey.origin import Row
from chimap.survey.sheet import Column, Sheet

# A leading zero or a sixteenth digit makes a code of it, which a number would change.
_NUMBER = r"-?((0|[1-9]\d{0,14})(\.\d+)?|\.\d+)([eE][-+]?\d{1,2})?"


def with_numbers(grid: Dataset, sheet: Sheet) -> Dataset:
    """A CSV file as it was laid out, with its columns of numbers as numbers."""
    rows = grid.people >= Row.SET_ASIDE
    fields = []
    for each, column in zip(grid.fields, _columns(grid, sheet), strict=True):
        cells = each.values.to_numpy(object, copy=True)
        cells[rows] = _typed(each.values[rows], column).to_numpy(object)
        fields.append(replace(each, values=pd.Series(cells, dtype=object)))
    return replace(grid, fields=fields)


def as_records(grid: Dataset, sheet: Sheet) -> Dataset:
    """A grid's records, under the names and the wording that its header rows give."""
    rows, fields = grid.people >= Row.SET_ASIDE, []
    margins = (as_text(each.values[grid.people == Row.MARGIN]).str.strip().ne("") for each in grid.fields)
    if count := np.count_nonzero(np.any(list(margins), axis=0)):
        say(f"{count} row(s) of {sheet.name} are left out: titles, totals, footnotes or repeated headers.")
    for each, column in zip(grid.fields, _columns(grid, sheet), strict=True):
        headers = [str(cell).strip() for cell in as_text(each.values[grid.people == Row.HEADER])]
        name, values = column.header if column else headers[0], _typed(each.values[rows], column)
        # Qualtrics' third row is JSON.
        label = " - ".join(cell for cell in headers if cell and cell != name and not cell.startswith("{"))
        labels: dict[Code, str] = {}
        if column and values.dtype.kind == "f":
            labels = {n: text for code, text in column.labels.items() if (n := leading_number(code)) is not None}
        if name or label or values.notna().any():
            fields.append(Field(name, values, label or (column.wording if column else ""), labels))
    return replace(grid, fields=fields, people=grid.people[rows], is_grid=False, sheets={})


def _columns(grid: Dataset, sheet: Sheet) -> list[Column | None]:
    """How each of a grid's columns was read. Those of a long file may have been made into others."""
    if not sheet.folded:
        return [*sheet.columns, *[None] * (len(grid.fields) - len(sheet.columns))]
    named, top = {column.header: column for column in sheet.columns}, int(np.argmax(grid.people == Row.HEADER))
    return [named.get(str(each.values[top]).strip()) for each in grid.fields]


def _typed(cells: pd.Series, column: Column | None) -> pd.Series:
    """Cells of one type: numbers if every one is a number or a blank, and is the same once written again."""
    cells = cells.mask(cells == "").reset_index(drop=True)
    if cells.dtype == object and (values := simplified(cells)).dtype != "str":
        return values
    codes, found = as_text(cells).factorize()
    text = pd.Series(found, dtype="str").str.strip()
    text = text.mask(text.isin(["", *(column.blanks if column else ())]))
    if column and column.decimal_comma:
        text = text.str.translate(str.maketrans(",.", ".,"))
    if not text.dropna().str.fullmatch(_NUMBER).all():
        return as_text(cells)
    return pd.Series(np.append(text.astype(float), np.nan)[codes])


def stacked(parts: Sequence[Dataset]) -> Dataset:
    """Datasets one below the other. Fields of one name are one, unless a code would then change its meaning."""
    if len(parts) == 1:
        return parts[0]
    columns: dict[str, list[dict[int, Field]]] = {}
    for number, part in enumerate(parts):
        for key, each in zip(distinct([each.name for each in part.fields]), part.fields, strict=True):
            versions = columns.setdefault(key, [])
            same = next((found for found in versions if all(_agree(each, other) for other in found.values())), {})
            versions += [] if same else [same]
            same[number] = each
    apart = [name for name, versions in columns.items() if len(versions) > 1]
    tell("where the files give a code different meanings, each has a column of its own:", apart)
    sizes = [len(part.people) for part in parts]
    fields = [_joined(version, sizes) for versions in columns.values() for version in versions]
    people = np.concatenate([part.people for part in parts])
    first = parts[0]
    name = None if first.weight is None else first.fields[first.weight].name
    is_shared = all(part.weight is not None and part.fields[part.weight].name == name for part in parts)
    weight = [each.name for each in fields].index(name) if name and is_shared else None
    return replace(first, fields=fields, people=people, weight=weight)


def _agree(one: Field, other: Field) -> bool:
    shared = one.labels.keys() & other.labels.keys()
    if any(one.labels[code].casefold() != other.labels[code].casefold() for code in shared):
        return False
    if not any(each.labels or each.missing for each in (one, other)):
        return True
    if (one.values.dtype == "str") != (other.values.dtype == "str"):
        return False
    declared = [set(each.missing) for each in (one, other)]
    if declared[0] == declared[1]:
        return True
    # The longer list of missing codes will serve both, if it hides no answer of the other.
    fewer, more = sorted((one, other), key=lambda each: len(each.missing))
    further = set(more.missing) - set(fewer.missing)
    return set(fewer.missing) <= set(more.missing) and not any(fewer.values.between(*span).any() for span in further)


def _joined(version: dict[int, Field], sizes: list[int]) -> Field:
    fields = list(version.values())
    values = [each.values for each in fields]
    if len({part.dtype for part in values}) > 1:
        values = [simplified(part) for part in values]
    if len({part.dtype for part in values}) > 1:
        values = [as_text(part) for part in values]
    starts = np.cumsum([0, *sizes])
    placed = [part.set_axis(range(starts[n], starts[n + 1])) for n, part in zip(version, values, strict=True)]
    return replace(
        fields[0],
        values=pd.concat(placed).reindex(range(starts[-1])),
        labels={code: label for each in fields for code, label in each.labels.items()},
        missing=max((each.missing for each in fields), key=len),
        tags={code: letter for each in fields for code, letter in each.tags.items()},
        options=tuple(dict.fromkeys(option for each in fields for option in each.options)),
        format=fields[0].format if values[0].dtype == fields[0].values.dtype else "",
        storage=max(each.storage for each in fields),
    )
