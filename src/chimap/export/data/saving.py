"""Put added columns beside the right rows, and write the file all at once or not at all."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Integers
from chimap.errors import ChimapError, listing
from chimap.export.data.added import derived_fields
from chimap.export.data.dataset import Dataset, Field, as_text, tell
from chimap.export.data.labelled import write_spss, write_stata
from chimap.export.data.originals import original
from chimap.export.data.plain import write_csv, write_parquet, write_xlsx
from chimap.export.data.records import as_records, stacked, with_numbers
from chimap.survey import Batches, Survey
from chimap.survey.files import is_path
from chimap.survey.origin import Row
from chimap.survey.sheet import Platform, Sheet

Added = Callable[[Survey], Iterable[Field]]
"""The columns to add for a survey or a batch of one, indexed by its respondents' places."""

_Writer = Callable[[Iterable[Dataset], Path], None]
_WRITERS: dict[str, _Writer] = {
    ".sav": write_spss,
    ".dta": write_stata,
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
    ".csv": write_csv,
}
_PLATFORMS: dict[_Writer, Platform] = {write_spss: Platform.SPSS, write_stata: Platform.STATA}


def save_data(
    survey: Survey, path: str | os.PathLike[str], columns: pd.DataFrame | Mapping[str, pd.Series] | None = None
) -> Path:
    """Save the file that a survey was read from, with its derived questions added.

    The original values, labels and rows are kept. A warning names whatever the format cannot hold.

    Parameters
    ----------
    survey : Survey
    path : path
        A .sav, .dta, .xlsx, .parquet or .csv file, other than an input. An earlier one is replaced.
    columns : DataFrame, or dict of Series, optional
        More to add, on the index of the survey's frames. Whoever is not in it is left blank.

    Returns
    -------
    Path
    """
    fields = [Field.of(str(name), pd.Series(values)) for name, values in ({} if columns is None else columns).items()]
    for each in fields:
        if not (each.values.index.is_unique and each.values.index.isin(range(survey.respondents)).all()):
            raise ChimapError(f"columns: {each.name!r} must be indexed by respondents, as the survey's frames are.")
    write_data(survey, Path(path), lambda survey: [*derived_fields(survey), *fields])
    return Path(path)


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a name that data cannot be saved under."""
    if path.suffix.lower() not in _WRITERS:
        raise ChimapError(f"Cannot save data as {path.name!r}. End its name with one of {listing(_WRITERS)}.")
    if path.is_dir():
        raise ChimapError(f"Cannot save data as {path}, which is a folder.")
    for other in inputs:
        if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
            raise ChimapError(f"Saving data as {path} would overwrite a file that this run uses. Choose another name.")


def write_data(data: Survey | Batches, path: Path, added: Added, inputs: Sequence[Path] = ()) -> None:
    """Save the source of some respondents with columns added. Neither it nor other `inputs` are overwritten."""
    sheets = [data.sheet] if isinstance(data, Batches) else data.sheets
    origins = [sheet.origin for sheet in sheets if sheet.origin]
    if not sheets or len(origins) < len(sheets):
        raise ChimapError("Only a whole survey, as read_survey gave it, can be saved with its file.")
    sources = [Path(origin.source) for origin in origins if is_path(origin.source)]
    check_target(path, [*inputs, *sources, *sheets[0].described_by])
    for origin in origins:
        origin.check_unchanged()
    write = _WRITERS[path.suffix.lower()]
    stage = path.parent / f".chimap-{secrets.token_hex(4)}.data"
    try:
        stage.mkdir(parents=True)
        write(
            _batches(data, added, write) if isinstance(data, Batches) else [_whole(data, added, write)], stage / "new"
        )
        if path.exists():
            shutil.copymode(path, stage / "new")
        (stage / "new").replace(path)
    except (OSError, ChimapError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else error
        raise ChimapError(f"Cannot save data as {path}: {cause} Nothing there was changed.") from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _whole(survey: Survey, added: Added, write: _Writer) -> Dataset:
    parts, before, several = [], 0, len(survey.sheets) > 1
    sizes = survey.samples.value_counts(sort=False)
    for sheet, origin, size in zip(survey.sheets, survey.origins, sizes, strict=True):
        assert origin
        (part,) = original(sheet, _PLATFORMS.get(write, Platform.NONE))
        people = np.where(origin.people < 0, origin.people, origin.people + before)
        parts.append(_shaped(replace(part, people=people), sheet, None if several else write))
        before += size
    whole = stacked(parts)
    if several:
        files = pd.Categorical.from_codes(
            np.repeat(np.arange(len(parts)), [len(part.people) for part in parts]), pd.Index(survey.sample_names)
        )
        whole = replace(whole, fields=[*whole.fields, *_named(whole, [Field.of("file", pd.Series(files))])])
    return _beside(whole, _named(whole, [_at(each, whole.people) for each in added(survey)]))


def _batches(batches: Batches, added: Added, write: _Writer) -> Iterator[Dataset]:
    """Part by part, unless the type of a column of text must be known first."""
    names: list[str] = []
    held: list[tuple[Dataset, Dataset]] = []
    parts = original(batches.sheet, Platform.NONE, batches.rows)
    for part, (people, batch) in zip(parts, batches.located(), strict=True):
        # A batch of nobody still needs the columns.
        part, fields = replace(part, people=people), [_at(each, people) for each in added(batch or batches.sample)]
        if part.is_grid and write is not write_csv:
            held.append((part, Dataset(fields, people)))
            continue
        names = names or [each.name for each in _named(part, fields)]
        yield _beside(part, [replace(each, name=name) for each, name in zip(fields, names, strict=True)])
    if held:
        grid, more = (stacked(side) for side in zip(*held, strict=True))
        whole = _shaped(grid, batches.sheet, write)
        rows = np.flatnonzero(whole.is_grid | (grid.people >= Row.SET_ASIDE))
        yield _beside(whole, _named(whole, [_at(each, rows) for each in more.fields]))


def _shaped(part: Dataset, sheet: Sheet, write: _Writer | None) -> Dataset:
    """A CSV file and a workbook can hold a grid as it was laid out. The other formats hold records."""
    if not part.is_grid or write is write_csv or (write is write_xlsx and part.sheets):
        return part
    return with_numbers(part, sheet) if write is write_xlsx else as_records(part, sheet)


def _at(field: Field, people: Integers) -> Field:
    return replace(field, values=field.values.reindex(people).reset_index(drop=True))


def _named(dataset: Dataset, fields: Sequence[Field]) -> list[Field]:
    """Fields under names that the dataset does not use."""
    headers = (as_text(each.values[dataset.people == Row.HEADER]) for each in dataset.fields if dataset.is_grid)
    taken = {each.name.casefold() for each in dataset.fields} | {str(c).casefold() for row in headers for c in row}
    named = []
    for each in fields:
        name, number = each.name, 1
        while name.casefold() in taken:
            name = f"{each.name}_{(number := number + 1)}"
        taken.add(name.casefold())
        named.append(replace(each, name=name))
    pairs = zip(fields, named, strict=True)
    tell("the file's own columns keep their names, so it adds", (b.name for a, b in pairs if a.name != b.name))
    return named


def _beside(dataset: Dataset, fields: Sequence[Field]) -> Dataset:
    """In a grid, an added column has its name in the first header row, and its label in the second."""
    headers = np.flatnonzero(dataset.people == Row.HEADER)[: 2 * dataset.is_grid]
    # A second header row that is mostly empty holds units, not wording.
    if len(headers) > 1 and np.mean([each.values[headers[1]] == "" for each in dataset.fields]) > 0.5:
        headers = headers[:1]
    placed = []
    for each in fields:
        if len(headers):
            is_comma = dataset.settings.get("decimal") == "," and each.values.dtype.kind == "f"
            cells = (as_text(each.values).str.replace(".", ",") if is_comma else each.values).astype(object)
            cells[headers] = [each.name, each.label or each.name][: len(headers)]
            each = replace(each, values=cells)
        placed.append(each)
    return replace(dataset, fields=[*dataset.fields, *placed])
