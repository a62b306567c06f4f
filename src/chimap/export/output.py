"""Write a report's folder all at once or not at all, and touch no file that is not the report's."""

import filecmp
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from chimap.analysis.model import Report
from chimap.analysis.study.file import is_edited
from chimap.errors import ChimapError, warn
from chimap.export.results import results_text, write_respondents
from chimap.narrative.compose import compose
from chimap.narrative.document import Document

PAGE, WORKBOOK, RESULTS, STUDY, RESPONDENTS = (
    "report.html",
    "tables.xlsx",
    "results.json",
    "study.toml",
    "respondents.csv",
)
_OURS = re.compile(rf"maps/[^/\\]+\.(?:png|svg|pdf)|{PAGE}|{WORKBOOK}|{RESULTS}|{RESPONDENTS}")


def earlier_files(folder: Path) -> list[str]:
    """The files of the report that a folder holds, as its results.json lists them."""
    try:
        listed = json.loads((folder / RESULTS).read_bytes())["files"]
        return [name for name in listed if _OURS.fullmatch(name)] if PAGE in listed else []
    except (OSError, ValueError, LookupError, TypeError):
        return []


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A hidden folder in which to build the report. It is made first, so that an unwritable folder fails at once."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    stage = None
    try:
        _refuse_foreign(folder, [PAGE, WORKBOOK, RESULTS], earlier_files(folder))
        folder.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=".chimap-", dir=folder))
        yield stage
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror or error
        raise ChimapError(f"Cannot write the report in {folder}: {cause}. Nothing there was changed.") from error
    finally:
        if stage:
            shutil.rmtree(stage, ignore_errors=True)
        for path in made:
            with suppress(OSError):
                path.rmdir()


def write_report(
    report: Report, stage: Path, study: str | None, inputs: Sequence[Path], attachments: Mapping[str, Path]
) -> None:
    """Build every file in `stage`, then move them into its parent in place of the earlier report."""
    folder, new = stage.parent, stage / "new"
    (new / "maps").mkdir(parents=True)
    document = compose(report)
    present(document, new)
    if report.respondent_rows:
        write_respondents(report, new / RESPONDENTS)
    names = [*sorted(path.relative_to(new).as_posix() for path in new.rglob("*") if path.is_file()), RESULTS]
    _write(new / RESULTS, results_text(report, document, names))
    for name, path in attachments.items():
        if not ((folder / name).is_file() and filecmp.cmp(path, folder / name, shallow=False)):
            names.append(shutil.copyfile(path, new / name).name)

    def is_free(name: str) -> bool:
        return not ((folder / name).exists() and any((folder / name).samefile(path) for path in inputs))

    ours = list(filter(is_free, earlier_files(folder)))
    study_name = next(name for name in _study_names() if is_free(name) and not _is_users(folder / name))
    if study is not None:
        _write(new / study_name, study)
        names.append(study_name)
        ours.append(study_name)
    elif report.survey is None and study_name == STUDY and ours:
        ours.append(STUDY)
    _refuse_foreign(folder, names, ours)
    _swap(folder, stage, [name for name in ours if (folder / name).is_file()], names)
    if study is not None and study_name != STUDY:
        warn(f"{STUDY} is yours, so it was kept as it is. The study of this report is in {study_name}.")


def present(document: Document, folder: Path) -> None:
    """Write what people read: the page, the maps and the workbook."""
    from xlsxwriter.exceptions import FileCreateError

    from chimap.export.html import render_page, save_maps
    from chimap.export.workbook import write_workbook

    _write(folder / PAGE, render_page(document))
    save_maps(document, folder / "maps")
    try:
        write_workbook(document, folder / WORKBOOK)
    except FileCreateError as error:
        raise error.args[0] from None


def _study_names() -> Iterator[str]:
    yield STUDY
    yield from (f"study-{number}.toml" for number in count(2))


def _is_users(study: Path) -> bool:
    return study.is_symlink() or (study.exists() and (not study.is_file() or is_edited(study)))


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def _refuse_foreign(folder: Path, names: Sequence[str], ours: Sequence[str]) -> None:
    for name in names:
        if (folder / name).exists() and (name not in ours or (folder / name).is_dir()):
            raise ChimapError(
                f"{folder / name} is not part of an earlier report, and would be overwritten. "
                "Move it, or choose another folder."
            )


def _swap(folder: Path, stage: Path, old: Sequence[str], new: Sequence[str]) -> None:
    """Renames take no room, so a full disk stops none. If one fails all the same, or on Ctrl-C, all are undone."""
    (stage / "old" / "maps").mkdir(parents=True)
    (folder / "maps").mkdir(exist_ok=True)
    moves = [(folder / name, stage / "old" / name) for name in old]
    moves += [(stage / "new" / name, folder / name) for name in new]
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        with suppress(OSError):
            (folder / "maps").rmdir()
        raise
