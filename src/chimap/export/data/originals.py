"""The user's own files, read again with nothing tidied."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from chimap.export.data.dataset import Code, Dataset, Field, Measure, say
from chimap.export.data.sav_records import TEXT_SUBTYPES, Records
from chimap.survey import files
from chimap.survey.files import Format, delimited, frames, labelled, workbook
from chimap.survey.sheet import Platform, Sheet

_NOBODY = np.empty(0, np.int32)


def original(sheet: Sheet, target: Platform, rows: int | None = None) -> Iterator[Dataset]:
    """A sheet's source: whole or, for CSV and Parquet, in the parts of so many `rows` that `Batches` reads."""
    assert sheet.origin
    if not files.is_path(source := sheet.origin.source):
        yield _frame(source)
        return
    path = Path(source)
    with files.reading(path):
        match files.format_of(path):
            case Format.TEXT:
                decimal = "," if any(column.decimal_comma for column in sheet.columns) else "."
                for part in delimited.read(path, sheet.settings, rows, verbatim=True):
                    cells = (column.cells.distinct.take(column.cells.codes) for column in part.columns)
                    fields = [Field("", pd.Series(column, dtype="str")) for column in cells]
                    yield Dataset(fields, _NOBODY, is_grid=True, settings={**sheet.settings, "decimal": decimal})
            case Format.WORKBOOK:
                sheets = workbook.values(path, sheet.settings["sheet"])
                columns = zip(*sheets[sheet.settings["sheet"]], strict=True)
                fields = [Field("", pd.Series(column, dtype=object)) for column in columns]
                say(f"the cells of {path.name} keep their values, but not their formulas or formatting.")
                yield Dataset(fields, _NOBODY, is_grid=True, settings=sheet.settings, sheets=sheets)
            case Format.PARQUET:
                with frames.parquet_file(path) as file:
                    schema = pa.parquet.read_schema(path)
                    for table in frames.tables(file, rows) if rows else [file.read()]:
                        yield _frame(table.cast(schema))
            case Format.LABELLED:
                yield _labelled(path, sheet.settings.get("encoding"), target)


def _frame(frame: Any) -> Dataset:
    fields = []
    for name, array in frames.arrays(frame):
        is_ordered = pa.types.is_dictionary(array.type) and array.type.ordered
        values = array.to_pandas() if is_ordered else pd.Series(pd.arrays.ArrowExtensionArray(array))
        options = tuple(values.cat.categories) if is_ordered and values.cat.categories.dtype == "str" else ()
        fields.append(Field(name, values, options=options))
    return Dataset(fields, _NOBODY)


def _labelled(path: Path, encoding: str | None, target: Platform) -> Dataset:
    platform = labelled.platform_of(path)
    # For its own platform a date stays the number that it is stored as, which its format shows.
    frame, meta, decode = labelled.contents(path, encoding, disable_datetime_conversion=platform is target)
    fields = [_variable(name, frame[name], meta, decode, platform is target) for name in frame]
    notes = [decode(note) for note in meta.notes]
    dataset = Dataset(fields, _NOBODY, platform=platform, label=decode(meta.file_label or ""), notes=notes)
    if path.suffix.lower() not in (".sav", ".zsav"):
        return dataset
    records, encoding = Records.of(path), encoding or meta.file_encoding or "utf-8"
    places = {each.name.casefold(): place for place, each in enumerate(fields)}
    for found, members in records.sets(encoding):
        for rank, place in enumerate(places[name.casefold()] for name in members if name.casefold() in places):
            fields[place] = replace(fields[place], sets={**fields[place].sets, found: rank})
    texts = {subtype: records.content(subtype).decode(encoding, "ignore") for subtype in TEXT_SUBTYPES}
    weight = places.get((records.weight_name(encoding) or "").casefold())
    return replace(dataset, weight=weight, extensions={subtype: text for subtype, text in texts.items() if text})


def _variable(name: str, cells: Any, meta: Any, decode: Callable[[str], str], keeps_format: bool) -> Field:
    is_text = meta.readstat_variable_types[name] == "string"
    values = pd.Series(cells, dtype="str" if is_text else None)
    labels: dict[Code, str] = {code: decode(label) for code, label in meta.variable_value_labels.get(name, {}).items()}
    missing = tuple((span["lo"], span["hi"]) for span in meta.missing_ranges.get(name, []))
    letters = {*meta.missing_user_values.get(name, []), *(code for code in labels if isinstance(code, str))}
    codes: dict[Any, float] = {}
    if is_text and decode is not str:
        values = values.map(decode, na_action="ignore")
    elif letters and not is_text:
        if any(isinstance(value, datetime.date | datetime.time) for value in values.dropna().unique()):
            say(f"the dates of {name!r} lose their missing values (.a to .z), which are left blank.")
            values, labels = values.mask(values.isin(letters)), {}
        else:
            # Each of .a to .z takes a code below every value: -101 for .a, or -1001 if need be.
            numbers = [*values.mask(values.isin(letters)).dropna(), *(code for code in labels if code not in letters)]
            start = -(10.0 ** max(2, len(f"{-min([0, *map(float, numbers)]):.0f}")))
            codes = {letter: start - 1 - ascii_lowercase.index(letter) for letter in sorted(letters)}
            values = values.astype(object).replace(codes).astype(float)
            labels = {codes.get(code, code): label for code, label in labels.items()}
            missing = ((min(codes.values()), max(codes.values())),)
    shown = meta.original_variable_types.get(name) or ""
    return Field(
        name,
        values,
        decode(meta.column_names_to_labels.get(name) or ""),
        labels,
        missing,
        {code: letter for letter, code in codes.items()},
        measure=Measure(meta.variable_measure.get(name, Measure.UNKNOWN)),
        format=shown if keeps_format else "",
        width=meta.variable_display_width.get(name, 0) if keeps_format else 0,
        storage=int(shown[1:]) if shown[:1] == "A" and shown[1:].isdecimal() else 0,
    )
