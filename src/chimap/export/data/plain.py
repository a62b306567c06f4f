"""CSV files, workbooks and Parquet files, written."""

import datetime
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from chimap.errors import ChimapError
from chimap.export.data.dataset import Code, Dataset, Field, as_text, say, simplified, tell
from chimap.export.data.labelled import spss_only
from chimap.export.data.records import stacked
from chimap.lexicon.unique import distinct
from chimap.survey.files.frames import to_arrow

if TYPE_CHECKING:
    from xlsxwriter import Workbook

# What a spreadsheet would run, unless it is a number or mere signs, such as "--".
_FORMULA, _HARMLESS = r"\s*[=+\-@]", r"\s*([-+]?[\d.,\s]*([eE][-+]?\d+)?%?|[-+\s]+)"
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_575, 16_384, 32_767
_MOMENTS = {datetime.date: "yyyy-mm-dd", datetime.time: "hh:mm:ss", datetime.timedelta: "[h]:mm:ss"}


def inert(cells: pd.Series) -> pd.Series:
    """Text for a CSV file. An apostrophe keeps a spreadsheet from running a cell as a formula."""
    runs = cells.str.match(_FORMULA)
    return cells.mask(runs & ~cells.str.fullmatch(_HARMLESS), "'" + cells) if runs.any() else cells


def write_csv(parts: Iterable[Dataset], path: Path) -> None:
    marked = 0
    for number, part in enumerate(parts):
        columns = []
        for each in part.fields:
            cells = as_text(each.spelled())
            if each.values.dtype.kind == "f":
                cells = cells.str.replace(".", ",") if part.settings.get("decimal") == "," else cells
            if not number and not part.is_grid:
                cells = pd.concat([pd.Series([each.name], dtype="str"), cells], ignore_index=True)
            columns.append(inert(cells))
            marked += 0 if columns[-1] is cells else int((columns[-1].str.len() > cells.str.len()).sum())
        # Excel needs the mark to see UTF-8. A file that did without it stays so.
        is_bare = number or part.settings.get("encoding") == "utf-8"
        separator = part.settings.get("separator", ",").replace("\x1f", ",")
        with path.open("a", encoding="utf-8" if is_bare else "utf-8-sig", newline="") as file:
            pd.concat(columns, axis=1).to_csv(file, sep=separator, header=False, index=False, lineterminator="\r\n")
        if not number and not part.is_grid:
            described = (each.name for each in part.fields if each.labels or each.missing or each.label)
            tell("CSV holds the codes, but not the labels or which codes are missing, of", described)
            spss_only(part, "CSV")
    if marked:
        say(f"{marked:,} cell(s) that a spreadsheet would run as a formula start with an apostrophe.")


def write_parquet(parts: Iterable[Dataset], path: Path) -> None:
    with ExitStack() as stack:
        writer = None
        for part in parts:
            arrays = [to_arrow(each.values) for each in part.fields]
            if writer is None:
                names = distinct([each.name or f"v{number}" for number, each in enumerate(part.fields, 1)])
                named = zip(names, arrays, part.fields, strict=True)
                schema = pa.schema([pa.field(name, array.type, metadata=_about(each)) for name, array, each in named])
                from pyarrow.parquet import ParquetWriter

                writer = stack.enter_context(ParquetWriter(path, schema))
                tagged = (each.name for each in part.fields if each.tags)
                tell("Parquet has no .a to .z, so they are negative codes (-101 for .a) in", tagged)
                spss_only(part, "Parquet")
            writer.write_table(pa.table(arrays, schema=schema))


def _about(field: Field) -> dict[str, str]:
    missing = [[_code(low), _code(high)] for low, high in field.missing]
    about = {"value_labels": {_code(code): label for code, label in field.labels.items()}, "missing": missing}
    texts = {key: json.dumps(value, ensure_ascii=False) for key, value in about.items() if value}
    return texts | {"label": field.label} if field.label else texts


def _code(code: Code) -> str:
    return code if isinstance(code, str) else f"{code:.15g}"


def write_xlsx(parts: Iterable[Dataset], path: Path) -> None:
    import xlsxwriter

    dataset = stacked(list(parts))
    if len(dataset.people) > _MOST_ROWS or len(dataset.fields) > _MOST_COLUMNS:
        raise ChimapError(f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. Choose another format.")
    columns = [each.spelled() for each in dataset.fields]
    cells = [(column if column.dtype == object else simplified(column)).tolist() for column in columns]
    rows: list[Sequence[object]] = [] if dataset.is_grid else [[each.name for each in dataset.fields]]
    sheets = {**dataset.sheets, dataset.settings.get("sheet", "Data"): [*rows, *zip(*cells, strict=True)]}
    if not dataset.is_grid and len(dictionary := list(_dictionary(dataset.fields))) > 1:
        sheets[distinct([*sheets, "Labels"], str.casefold)[-1]] = dictionary
    spss_only(dataset, "A workbook")
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        for name, content in sheets.items():
            _write_sheet(book, name, content)


def _dictionary(fields: Sequence[Field]) -> Iterator[Sequence[object]]:
    yield "Variable", "Code", "Label", "Missing"
    for each in fields:
        yield from [(each.name, "", each.label)] if each.label else []
        spans = {low if low == high else f"{_code(low)} to {_code(high)}" for low, high in each.missing}
        for code in dict.fromkeys([*each.labels, *(each.tags or sorted(spans, key=str))]):
            ranges = [span for span in each.missing if not isinstance(code, str) and not isinstance(span[0], str)]
            is_missing = code in spans or any(float(low) <= float(code) <= float(high) for low, high in ranges)
            shown = f".{each.tags[code]}" if code in each.tags else code
            yield each.name, shown, each.labels.get(code, ""), "missing" * is_missing


def _write_sheet(book: "Workbook", name: str, rows: Iterable[Sequence[Any]]) -> None:
    sheet = book.add_worksheet(name[:31])
    formats = {kind: book.add_format({"num_format": shown}) for kind, shown in _MOMENTS.items()}
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if type(cell) is float and cell - cell == 0:
                sheet.write_number(row, column, cell)
            elif isinstance(cell, bool | np.bool_):
                sheet.write_boolean(row, column, cell)
            elif isinstance(cell, int):
                sheet.write_number(row, column, cell)
            elif pd.isna(cell) or cell == "":
                continue
            elif isinstance(cell, tuple(_MOMENTS)):
                sheet.write_datetime(row, column, cell, formats.get(type(cell), moment))
            elif len(text := str(cell)) > _LONGEST_CELL:
                say(f"a workbook keeps {_LONGEST_CELL:,} characters of a cell, which cuts some of column {column + 1}.")
                sheet.write_string(row, column, text[: _LONGEST_CELL - 1] + "…")
            elif text.endswith("</r>"):
                # XlsxWriter takes a string that looks like its rich-text markup for XML, unescaped.
                sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
            else:
                sheet.write_string(row, column, text)
