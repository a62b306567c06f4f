"""What `analyze` is asked for. It imports no estimator, so a worker reads the files while those are loaded."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from chimap.analysis.migration import adapted
from chimap.analysis.source import Data
from chimap.analysis.study.file import split_study
from chimap.analysis.study.model import Study
from chimap.analysis.study.options import Options
from chimap.errors import ChimapError, Note, collect_warnings, listing
from chimap.survey import is_crosstab
from chimap.survey.files import reading_once
from chimap.survey.open_answers import first_languages
from chimap.workers import Task

_TABLE_OPTIONS = {"tables", "banners", "distances", "supplementary_rows", "supplementary_columns"}
_ANY_FILE_OPTIONS = {"method", "title", "synthetic", "sheet", "encoding", "axes", "permutations", "replicates"}
_ANY_FILE_OPTIONS |= {"slides", "template", "figures", "report_language"}
# Beyond so many bytes, handing the respondents over would double the memory, and Ctrl-C would wait for the worker.
_LARGEST_READ_AHEAD = 30_000_000


class Opened(NamedTuple):
    """The data, and the study as it suits them, with the `changes` that this took. A table is not read yet.

    The dictionaries of the `languages` will soon be needed.
    """

    data: Data
    study: Study
    is_table: bool
    changes: Sequence[Note] = ()
    languages: Sequence[str] = ()


class Request:
    """The sources and options of one run."""

    def __init__(self, sources: Sequence[Any], given: Mapping[str, Any], scheduler: str | None) -> None:
        given = {key: value for key, value in given.items() if value is not None}
        # Like the folder, it says where to write, which a study from elsewhere must not.
        self.data_file = Path(given.pop("save_data")) if "save_data" in given else None
        self.options, self.scheduler = Options.read(given), scheduler
        self.study_path, self.stated, samples = split_study(sources)
        self.is_rerun = len(sources) == 1 and not self.options.stated
        data = Data(samples, scheduler is not None)
        self.paths = data.paths
        may_be_table = not self.study_path and len(self.paths) == len(samples) == 1
        is_small = sum(path.stat().st_size for path in self.paths if path.is_file()) < _LARGEST_READ_AHEAD
        self.opened = Task(partial(_opened, data, self.stated, self.options, may_be_table), is_small and not scheduler)

    @property
    def inputs(self) -> list[Path]:
        """Every file that the run reads, and so must not overwrite."""
        slides = self.options.applied_to(self.stated).slides
        others = [*self.stated.codebook, *(self.options.codebook or ()), self.study_path, self.options.coded]
        return [*self.paths, *map(Path, filter(None, [*others, slides.template if slides else ""]))]


@reading_once()
def _opened(data: Data, stated: Study, options: Options, may_be_table: bool) -> Opened:
    if may_be_table and _is_table(data.paths[0], options):
        return Opened(data, options.applied_to(Study(title=data.title)), True)
    with collect_warnings() as changes:
        study = options.applied_to(adapted(stated, data))
    with collect_warnings():  # the data keep them, and repeat them
        return Opened(data, study, False, changes, first_languages(data.source(study).survey))


def _is_table(path: Path, options: Options) -> bool:
    given = set(options.stated)
    for_surveys = given - _TABLE_OPTIONS - _ANY_FILE_OPTIONS
    if given & _TABLE_OPTIONS and for_surveys:
        raise ChimapError(f"{listing(sorted(for_surveys))} need one row per respondent, not a table.")
    if options.method == "ca" or given & _TABLE_OPTIONS:
        return not for_surveys
    return not for_surveys and not options.method and is_crosstab(path)
