"""The respondents of a study: in memory, or in batches beside a subsample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from chimap.analysis.stage import Stage
from chimap.analysis.study.model import Study
from chimap.analysis.study.reading import apart_from_segments, translated
from chimap.errors import ChimapError, listing
from chimap.survey import Batches, Survey, is_large, read_batches
from chimap.survey.files import is_path
from chimap.survey.loading import is_description, load_sheets
from chimap.survey.read import assemble
from chimap.survey.sheet import Sheet
from chimap.survey.stated import FILE_SETTINGS, Reading
from chimap.translation import ENGLISH, speaking


@dataclass(frozen=True, eq=False)
class Source:
    """`survey` holds every respondent or, if there are `batches`, a subsample of them."""

    survey: Survey
    batches: Batches | None = None

    @property
    def respondents(self) -> int:
        return (self.batches or self.survey).respondents


class Data:
    """Files, frames or a Survey, to be read in one way or another. Files are loaded again only if they have changed.

    One large CSV or Parquet file is left on disk, to be read in batches; with `in_batches`, so is a small one.
    """

    def __init__(self, sources: Sequence[Any], in_batches: bool = False) -> None:
        self.sources, self.paths = sources, [Path(source) for source in sources if is_path(source)]
        self._in_batches, self._sheets, self._source = in_batches, Stage[list[Sheet]](), Stage[Source]()

    @property
    def title(self) -> str:
        """What the files' names have in common."""
        names = [path.stem.replace("_", " ").split() for path in self.paths]
        shared = takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))
        title = " ".join(words[0] for words in shared) or " ".join(names[0] if names else ["survey"])
        return title[:1].upper() + title[1:]

    @speaking(ENGLISH)  # what is read serves reports in any language
    def source(self, study: Study) -> Source:
        """The respondents, as a study reads them."""
        study = study.replace(reading=apart_from_segments(study)[0])
        codebooks = list(map(Path, study.codebook))

        def read() -> Source:
            source = self.read(study.reading, codebooks)
            if not study.translate:
                return source
            return self.read(translated(source.survey, study.reading, study.translate), codebooks)

        return self._source.get((self._version(codebooks), study.model_dump(include={"reading", "translate"})), read)

    def read(self, reading: Mapping[str, Any], codebooks: Sequence[Path]) -> Source:
        Reading.read(reading)
        if any(isinstance(source, Survey) for source in self.sources):
            return Source(self._given_survey(reading, codebooks))
        forms = [path for path in self.paths if is_description(path)]
        files = [path for path in self.paths if path not in forms]
        is_one_file = len(files) == 1 and len(self.paths) == len(self.sources)
        if self._in_batches and not is_one_file:
            raise ChimapError("A scheduler works on one CSV or Parquet file. Put the samples in one, or leave it out.")
        if is_one_file and (self._in_batches or (not any(reading.get("long", ())) and is_large(files[0]))):
            form, codebook, *others = *forms, *codebooks, None, None
            if any(others):
                raise ChimapError("A file that is read in batches takes two forms or codebooks at most.")
            path = files[0].resolve() if self._in_batches else files[0]
            batches = read_batches(path, form=form, codebook=codebook, overrides=reading)
            return Source(batches.sample, batches)
        settings = {key: reading[key] for key in FILE_SETTINGS if reading.get(key)}
        loading = self._version(codebooks), settings
        return Source(
            assemble(self._sheets.get(loading, lambda: load_sheets(self.sources, codebooks, settings)), reading)
        )

    def _version(self, codebooks: Sequence[Path]) -> object:
        """What changes when a file is saved again."""
        return [
            (path, path.is_file() and (path.stat().st_mtime_ns, path.stat().st_size))
            for path in (*self.paths, *codebooks)
        ]

    def _given_survey(self, reading: Mapping[str, Any], codebooks: Sequence[Path]) -> Survey:
        survey: Survey = self.sources[0]
        if len(self.sources) > 1 or self._in_batches:
            raise ChimapError("A Survey is analysed alone, and in memory. Give several samples to read_survey.")
        if codebooks:
            raise ChimapError("This Survey is read already. Give the codebook to read_survey.")
        changed = {key: value for key, value in reading.items() if survey.stated.get(key) != value}
        if changed and (not survey.sheets or changed.keys() & {*FILE_SETTINGS}):
            raise ChimapError(f"This Survey is read already. Give {listing(changed)} to read_survey, in its overrides.")
        return assemble(survey.sheets, {**survey.stated, **changed}) if changed else survey
