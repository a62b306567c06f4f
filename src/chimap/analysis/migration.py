"""A study that was made otherwise: in format 1, or for another wave of the survey."""

from collections.abc import Iterable
from pathlib import Path

from chimap.analysis.source import Data
from chimap.analysis.study.model import FORMAT, Study
from chimap.analysis.study.reading import by_name, differences
from chimap.errors import Note, Topic, collect_warnings, warn
from chimap.survey import Survey
from chimap.survey.stated import FILE_SETTINGS

_MOST_TOLD = 8


def adapted(study: Study, data: Data) -> Study:
    """The study in today's format, for these data. Whatever is now read differently is told.

    Format 1 holds every guess of its day, and numbers its columns. All of it is taken as stated.
    """
    files, given = [Path(name).resolve() for name in study.files], [path.resolve() for path in data.paths]
    is_new_wave = bool(files) and files != given and all(map(Path.is_file, files))
    if study.format == FORMAT and not is_new_wave:
        return study
    original = Data(files) if is_new_wave else data
    with collect_warnings():
        survey = original.source(study).survey
    if study.format != FORMAT:
        _tell(
            "This study states how each question is read. Unaided, chimap would now find that ",
            differences(survey, _detected(original, study)),
            "To accept one, delete that question's entry; to accept all, analyse the data file itself.",
        )
    if not is_new_wave:
        return study.replace(format=FORMAT)
    study = study.replace(format=FORMAT, reading=by_name(study.reading, survey))
    _tell(
        f"Compared with {files[0].name}, ",
        differences(survey, _detected(data, study)),
        "Match answers that mean the same with --translate FROM=TO, or state the reading in the study.",
    )
    return study


def _detected(data: Data, study: Study) -> Survey:
    with collect_warnings():
        return data.read({key: value for key, value in study.reading.items() if key in FILE_SETTINGS}).survey


def _tell(opening: str, changes: Iterable[str], remedy: str) -> None:
    if told := list(changes):
        more = f"; and {len(told) - _MOST_TOLD:,} more" if len(told) > _MOST_TOLD else ""
        warn(Note(f"{opening}{'; '.join(told[:_MOST_TOLD])}{more}. {remedy}", Topic.READING))
