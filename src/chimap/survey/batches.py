"""Files larger than memory: the questions from a sample, then the respondents in batches."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from chimap.algebra.arrays import Integers
from chimap.errors import ChimapError
from chimap.survey import files
from chimap.survey.cells import Cells
from chimap.survey.detect import DETECTION_ROWS
from chimap.survey.detect.long_form import find_long_form
from chimap.survey.files import Format, delimited, frames
from chimap.survey.files.grid import header_rows, respondent_rows, under_header
from chimap.survey.limits import LARGE_CSV_BYTES, LARGE_PARQUET_CELLS
from chimap.survey.loading import interpret
from chimap.survey.origin import Origin, Row
from chimap.survey.read import assemble
from chimap.survey.sheet import Sheet
from chimap.survey.stated import Reading
from chimap.survey.survey import Survey

_BATCH_CELLS, _TOP_ROWS = 8_000_000, 1_000


def is_large(path: str | Path) -> bool:
    """Whether a CSV or Parquet file should be read in batches. Only its size or footer is looked at."""
    path = Path(path)
    with files.reading(path):
        if files.format_of(path) is not Format.PARQUET:
            return files.format_of(path) is Format.TEXT and path.stat().st_size > LARGE_CSV_BYTES
        with frames.parquet_file(path) as file:
            return bool(file.metadata.num_rows * file.metadata.num_columns > LARGE_PARQUET_CELLS)


class Batches:
    """A file's respondents, as Surveys that share one reading. It can be iterated over any number of times.

    Attributes
    ----------
    sample : Survey
        Rows from all over the file, on which the questions were detected.
    respondents : int
        The number in the whole file.
    n_groups : int
        How many row groups `read_group` can read apart, as a cluster's workers do; 0 for CSV.
    sheet, rows : the sample as it was loaded, and the most rows in a part
    """

    def __init__(self, path: Path, rows: int | None, descriptions: list[Path], overrides: Mapping[str, Any]) -> None:
        self._path, self.n_groups = path, 0
        with files.reading(path):
            if files.format_of(path) not in (Format.TEXT, Format.PARQUET):
                raise ChimapError("Only CSV and Parquet files are read in batches.")
            self._is_text = files.format_of(path) is Format.TEXT
            sample, size = self._sample_text(overrides) if self._is_text else self._sample_parquet()
        (sheet,) = interpret([sample], descriptions)
        self.sheet = replace(sheet, origin=Origin.of(path, 0))
        self.rows = rows or max(1_000, _BATCH_CELLS // len(sample.columns) // (4 if self._is_text else 1))
        self.rows = max(self.rows, 100) if self._is_text else self.rows
        if self.sheet.folded:
            raise ChimapError(f"{path} is too large to join each record's rows. Export one event or form at a time.")
        self.sample = assemble([sheet], overrides)
        stated = overrides.get("long")
        is_long = len(sample) < size and self._starts_long() if stated is None else any(stated)
        if is_long or self.sample.respondents < len(sheet):
            raise ChimapError(
                f"{path} has several rows for each person, which cannot be joined in batches. Name the person's and "
                'the product\'s column with --long to read it whole, or give --long "" to count each row.'
            )
        headers = self.sheet.skipped - sample.skipped
        has_tests = len(self.sheet) + headers < len(sample)
        self.respondents = sum(batch.respondents for batch in self) if has_tests else size - headers

    def __iter__(self) -> Iterator[Survey]:
        return (survey for _, survey in self.located() if survey)

    def located(self) -> Iterator[tuple[Integers, Survey | None]]:
        """For each part of the file: the respondent of each of its rows, or its `Row`; and its respondents, if any."""
        with files.reading(self._path):
            for part in self._parts(self.sheet, self.rows):
                part = self._read_alike(part) if len(part) else part
                assert part.origin
                yield part.origin.people, self.sample.of_columns(part.columns) if len(part) else None

    def without_sample(self) -> Self:
        """The same reader, light to send to a worker, whose threads then share nothing that changes."""
        reader, nobody = copy(self), np.arange(0)
        reader.sample = self.sample.of_columns([column.take(nobody) for column in self.sample.columns])
        reader.sheet = self.sheet.take(nobody)
        return reader

    def read_group(self, group: int) -> Survey:
        """The respondents of one row group of a Parquet file, counted from 0."""
        with files.reading(self._path), frames.parquet_file(self._path) as file:
            before = sum(file.metadata.row_group(other).num_rows for other in range(group))
            rows = file.read_row_group(group).slice(max(self.sheet.skipped - before, 0))
            if not len(rows):
                return self.sample.take(np.arange(0))
            return self.sample.of_columns(self._read_alike(frames.from_frame(rows)).columns)

    def _starts_long(self) -> bool:
        """Whether the first rows are each of a person and a product. A random sample parts a person's rows."""
        with files.reading(self._path):
            top = self._read_alike(next(self._parts(self.sheet, _TOP_ROWS)))
        found = find_long_form(top.columns, np.zeros(len(top), np.int8))
        return bool(found and found[1])

    def _read_alike(self, part: Sheet) -> Sheet:
        pairs = zip(self.sheet.columns, part.columns, strict=False)
        columns = [replace(column, cells=other.cells, absent=None) for column, other in pairs]
        part = replace(self.sheet, columns=columns, origin=part.origin)
        for step in self.sheet.steps:
            part = step(part)
        return part

    def _parts(self, like: Sheet, rows: int) -> Iterator[Sheet]:
        """The rows below the headers, in parts."""
        skip = like.skipped
        if not self._is_text:
            with frames.parquet_file(self._path) as file:
                for batch in frames.tables(file, rows):
                    yield frames.from_frame(batch).read_from(self._path).below(skip)
                    skip = max(0, skip - len(batch))
            return
        parts = delimited.read(self._path, like.settings, rows)
        following = next(parts, None)
        while (grid := following) is not None:
            following = next(parts, None)
            kept, part = respondent_rows(grid, like.headers, skip, ends=following is None), grid.read_from(self._path)
            part = part if len(kept) == len(grid) else part.take(kept, Row.MARGIN)
            if skip and part.origin:
                part.origin.people[header_rows(grid, skip)], skip = Row.HEADER, 0
            yield part

    def _sample_parquet(self) -> tuple[Sheet, int]:
        with frames.parquet_file(self._path) as file:
            size, self.n_groups = file.metadata.num_rows, file.num_row_groups
            # The top rows may be further headers.
            chosen = np.union1d(range(3), np.random.default_rng(0).choice(size, min(size, DETECTION_ROWS - 3), False))
            start, drawn = 0, []
            tables = frames.tables(file, _BATCH_CELLS // len(file.schema_arrow))
            for batch in (batch for table in tables for batch in table.to_batches()):
                drawn.append(batch.take(chosen[(chosen >= start) & (chosen < start + len(batch))] - start))
                start += len(batch)
            return frames.from_frame(pa.Table.from_batches(drawn, file.schema_arrow), self._path.stem), size

    def _sample_text(self, settings: Mapping[str, Any]) -> tuple[Sheet, int]:
        top = under_header(next(delimited.read(self._path, settings, _TOP_ROWS)))
        draw, size = np.random.default_rng(0), 0
        # Each row draws a lot, and the lowest lots so far are kept.
        lots, kept = np.empty(0), [column.cells.take(slice(0)) for column in top.columns]
        for part in self._parts(top, max(1_000, _BATCH_CELLS // 4 // len(top.columns))):
            new = np.where(np.arange(size, size + len(part)) < 3, 0, draw.random(len(part)))
            size, lots = size + len(part), np.concatenate([lots, new])
            chosen, old = np.sort(np.argsort(lots)[:DETECTION_ROWS]), len(lots) - len(new)
            stay, come, lots = chosen[chosen < old], chosen[chosen >= old] - old, lots[chosen]
            pairs = zip(kept, part.columns, strict=False)
            kept = [Cells.joined([cells.take(stay), column.cells.take(come)]) for cells, column in pairs]
        columns = [replace(column, cells=cells) for column, cells in zip(top.columns, kept, strict=True)]
        return replace(top, columns=columns), size


def read_batches(
    path: str | Path,
    *,
    rows: int | None = None,
    form: str | Path | None = None,
    codebook: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Batches:
    """Read a CSV or Parquet file in batches, in bounded memory.

    The questions are detected once, on a sample. An answer that the sample lacks is kept as a further category
    of the batches that hold it, so match categories across batches by name.

    Parameters
    ----------
    path : path
    rows : int, optional
        The most respondents in a batch; by default as many as fill a few million cells.
    form, codebook, overrides
        As for `read_survey`.

    Returns
    -------
    Batches
        An iterable of Surveys, with `sample` and `respondents`.
    """
    Reading.read(overrides or {})
    if rows is not None and rows < 1:
        raise ChimapError(f"rows must be 1 or more, not {rows}.")
    return Batches(Path(path), rows, [Path(file) for file in (form, codebook) if file], overrides or {})
