"""The respondents of a study: in memory, or in batches beside a subsample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chimap.analysis.study.file import read_study
from chimap.analysis.study.model import Study
from chimap.errors import ChimapError
from chimap.survey import Batches, Survey, is_large, read_batches, read_survey
from chimap.survey.files import is_path
from chimap.survey.layouts.xlsform import is_form


@dataclass(frozen=True, eq=False)
class Source:
    """`survey` holds every respondent or, if there are `batches`, a subsample of them."""

    survey: Survey
    batches: Batches | None = None

    @property
    def respondents(self) -> int:
        return (self.batches or self.survey).respondents


def is_study(source: Any) -> bool:
    return is_path(source) and Path(source).suffix.lower() == ".toml"


def split_study(sources: Sequence[Any]) -> tuple[Path | None, Study, list[Any]]:
    """The study among the sources, if any, and the data: the other sources, or else the study's files."""
    paths = [Path(source) for source in sources if is_study(source)]
    path = next(iter(paths), None)
    if len(paths) > 1:
        raise ChimapError("Give one study at a time.")
    study = read_study(path) if path else Study()
    if not (data := [source for source in sources if not is_study(source)] or list(study.files)):
        raise ChimapError("files is empty: give the data beside the study." if path else "Give a file or a frame.")
    return path, study, data


def open_source(sources: Sequence[Any], overrides: Mapping[str, Any], in_batches: bool = False) -> Source:
    """Read files or frames. One large CSV or Parquet file is left on disk, to be read in batches."""
    forms = [source for source in sources if is_path(source) and is_form(Path(source))]
    data = [source for source in sources if not any(source is form for form in forms)]
    one_file = len(data) == 1 and is_path(data[0])
    if in_batches and not one_file:
        raise ChimapError("A scheduler works on one CSV or Parquet file. Put the samples in one, or leave it out.")
    if one_file and (in_batches or is_large(data[0])):
        batches = read_batches(
            Path(data[0]).resolve() if in_batches else data[0], form=next(iter(forms), None), overrides=overrides
        )
        return Source(batches.sample, batches)
    return Source(read_survey(*sources, overrides=overrides))
