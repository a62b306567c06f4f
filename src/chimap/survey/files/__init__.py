"""File formats: each gives a Sheet under one header row, and knows nothing of survey platforms."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from pathlib import Path
from typing import TypeGuard

from chimap.errors import ChimapError, Note, collect_warnings, listing, warn
from chimap.survey.files import delimited, frames, labelled, workbook
from chimap.survey.files.grid import under_header, without_spare_rows
from chimap.survey.sheet import Sheet

_grids = ContextVar[dict[tuple[Path, str, str], tuple[Sheet, list[Note]]]]("grids")


class Format(Enum):
    """A kind of file, and the endings of its name."""

    TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", "")
    WORKBOOK = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
    LABELLED = (".sav", ".zsav", ".por", ".dta")
    PARQUET = (".parquet", ".pq")


def is_path(source: object) -> TypeGuard[str | Path]:
    """Whether a source is a file's name, not a frame."""
    return isinstance(source, str | os.PathLike)


def format_of(path: Path) -> Format:
    """The format that a file's name announces."""
    for known in Format:
        if path.suffix.lower() in known.value:
            return known
    endings = [suffix for known in Format for suffix in known.value if suffix]
    raise ChimapError(f"{path.suffix} is not a format that chimap reads. Use one of {listing(endings, 99)}.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Put the file's name before whatever goes wrong in reading it."""
    try:
        if not path.is_file():
            raise ChimapError("This is a folder; give the files in it." if path.is_dir() else "There is no such file.")
        if not path.stat().st_size:
            raise ChimapError("The file is empty.")
        yield
    except (ChimapError, OSError) as error:
        raise ChimapError(f"Cannot read {path}. {error}") from error


@contextmanager
def reading_once() -> Iterator[None]:
    """Meanwhile, keep the cells of each text file: one that proves to be no crosstab is then loaded as a survey."""
    token = _grids.set({})
    try:
        yield
    finally:
        _grids.reset(token)


def text_grid(path: Path, settings: Mapping[str, str]) -> Sheet:
    """Every row of a CSV file, headers and titles included."""
    kept, key = _grids.get({}), (path, settings.get("encoding") or "", settings.get("separator") or "")
    if key not in kept:
        with collect_warnings() as said:
            (grid,) = delimited.read(path, settings)
        kept[key] = grid, said
    for note in kept[key][1]:
        warn(note)
    return kept[key][0]


def load(source: object, settings: Mapping[str, str]) -> Sheet:
    """A file or frame as a Sheet. The settings may state its "encoding", "separator" and "sheet"."""
    if not is_path(source):
        return frames.from_frame(source).read_from(source)
    path = Path(source)
    with reading(path):
        match format_of(path):
            case Format.TEXT:
                return under_header(text_grid(path, settings).read_from(path))
            case Format.WORKBOOK:
                return under_header(workbook.read_largest(path, settings.get("sheet")).read_from(path))
            case Format.PARQUET:
                with frames.parquet_file(path) as file:
                    return frames.from_frame(file.read(), path.stem).read_from(path)
            case Format.LABELLED:
                return without_spare_rows(labelled.read(path, settings.get("encoding")).read_from(path))
