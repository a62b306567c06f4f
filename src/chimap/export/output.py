"""Write a report's folder all at once or not at all, and lose nothing that is the user's."""

import filecmp
import hashlib
import json
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from chimap.analysis.model import Report
from chimap.analysis.segments.file import SEGMENTS, segments_text
from chimap.analysis.study.file import is_edited
from chimap.analysis.study.model import Slides
from chimap.errors import ChimapError, listing, warn
from chimap.export.html import compile_page, render_page
from chimap.export.maps import Drawings
from chimap.export.results import results_text, write_respondents
from chimap.export.workbook import workbook_maker
from chimap.narrative.colours import unknown_groups
from chimap.narrative.compose import compose
from chimap.narrative.deck import slides_of
from chimap.narrative.document import Document
from chimap.translation import speaking
from chimap.workers import Task

PAGE, WORKBOOK, RESULTS, STUDY = "report.html", "tables.xlsx", "results.json", "study.toml"
RESPONDENTS, CHECKSUMS, SLIDES, _KEPT = "respondents.csv", ".checksums", "slides.pptx", "earlier"
_OURS = re.compile(rf"maps/[^/\\]+\.(?:png|svg|pdf)|{PAGE}|{WORKBOOK}|{RESULTS}|{SLIDES}|{RESPONDENTS}|{SEGMENTS}")
_STAGES = ".chimap-" + "[a-z0-9_]" * 8
# A worker with more maps than this left to draw would finish the workbook later than its caller.
_FEW_MAPS_LEFT = 1


def earlier_files(folder: Path) -> list[str]:
    """The files of the report that a folder holds, as its checksums and its results.json list them."""
    names = [name for _, name in _checksums(folder)]
    with suppress(OSError, ValueError, LookupError, TypeError):
        listed = json.loads((folder / RESULTS).read_bytes())["files"]
        names += map(str, listed) if PAGE in listed else []
    return sorted({name for name in names if _OURS.fullmatch(name) and (folder / name).is_file()})


def _checksums(folder: Path) -> set[tuple[str, str]]:
    """Each digest that chimap wrote, and its file. A run that was killed has left its own in its stage."""
    lists = [path for path in (folder / CHECKSUMS, *folder.glob(f"{_STAGES}/*/{CHECKSUMS}")) if path.is_file()]
    lines = (line.partition("  ") for path in lists for line in path.read_text("utf-8", "replace").splitlines())
    return {(digest, name) for digest, _, name in lines}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A hidden folder in which to build the report. It is made first, so that an unwritable folder fails at once."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    # Not tempfile's: Windows would keep the files of such a folder to their owner, even once they are moved.
    stage, abandoned = folder / f".chimap-{secrets.token_hex(4)}", list(folder.glob(_STAGES))
    spent = [stage]
    try:
        _refuse_foreign(folder, [PAGE, WORKBOOK, RESULTS], earlier_files(folder))
        folder.mkdir(parents=True, exist_ok=True)
        stage.mkdir()
        yield stage
        spent += abandoned
    except OSError as error:
        cause = _cause(error)
        raise ChimapError(f"Cannot write the report in {folder}: {cause}. Nothing there was changed.") from error
    finally:
        for path in spent:
            shutil.rmtree(path, ignore_errors=True)
        for path in made:
            with suppress(OSError):
                path.rmdir()


def _cause(error: OSError) -> str:
    if isinstance(error, FileExistsError):
        return f"{error.filename} is a file, not a folder"
    named = (Path(name) for name in (error.filename, error.filename2) if isinstance(name, str | Path))
    if isinstance(error, PermissionError) and (locked := next(filter(Path.is_file, named), None)):
        return f"{locked.name} is protected, or open in another program. Close it, and run chimap again"
    return str(error.strerror or error)


def write_report(
    report: Report, stage: Path, study: str | None, inputs: Sequence[Path], attachments: Mapping[str, Path]
) -> None:
    """Build every file in `stage`, then move them into its parent in place of the earlier report."""
    folder, new = stage.parent, stage / "new"
    listed, written = earlier_files(folder), _checksums(folder)
    with speaking(report.language):
        names = _build(report, new)
    for name, path in attachments.items():
        if not ((folder / name).is_file() and filecmp.cmp(path, folder / name, shallow=False)):
            names.append(shutil.copyfile(path, new / name).name)

    def is_free(name: str) -> bool:
        return not ((folder / name).exists() and any((folder / name).samefile(path) for path in inputs))

    earlier = list(filter(is_free, listed))
    edited = [name for name in earlier if (_digest(folder / name), name) not in written]
    replaced = [CHECKSUMS, *(name for name in earlier if name not in edited)]
    study_name = next(name for name in _numbered("study", ".toml") if is_free(name) and not _is_users(folder / name))
    if study is not None:
        _write(new / study_name, study)
        names.append(study_name)
        replaced.append(study_name)
    elif report.survey is None and study_name == STUDY and earlier:
        replaced.append(STUDY)
    _refuse_foreign(folder, names, replaced + edited)
    kept = next(folder / name for name in _numbered(_KEPT) if not (folder / name).exists())
    _move(
        [(folder / name, kept / name) for name in edited]
        + [(folder / name, stage / "old" / name) for name in replaced if (folder / name).is_file()]
        + [(new / name, folder / name) for name in names]
    )
    if edited:
        what = f"what you edited ({listing(edited, 4)})" if written else "the earlier report, in case you edited it,"
        warn(f"Moved {what} to {kept}.")
    if study is not None and study_name != STUDY:
        warn(f"{STUDY} is yours, so it was kept as it is. The study of this report is in {study_name}.")


def _build(report: Report, new: Path) -> list[str]:
    (new / "maps").mkdir(parents=True)
    drawings = Drawings()
    document = compose(report, drawings.begin)
    if unknown := unknown_groups(document, report.figures.colours):
        warn(f"figures.colours: no map or chart has {listing(unknown)}. Write each as its legend or label does.")
    if report.slides:
        write_deck(report, document, report.slides, new / SLIDES)
    with presenting(document, new, drawings) as presented:
        if report.segments:
            _write(new / SEGMENTS, segments_text(report.segments))
        if report.respondent_rows:
            write_respondents(report, new / RESPONDENTS)
        names = [*sorted([*presented, *(path.name for path in new.iterdir() if path.is_file())]), RESULTS]
        _write(new / RESULTS, results_text(report, document, names))
    _write(new / CHECKSUMS, "".join(f"{_digest(new / name)}  {name}\n" for name in names))
    return [*names, CHECKSUMS]


def write_deck(report: Report, document: Document, asked: Slides, path: Path) -> None:
    from chimap.export.slides import open_template, write_slides

    survey = report.survey
    slides = slides_of(document, asked, lambda typed: survey[typed].name if survey else typed)
    write_slides(slides, open_template(asked.template, report.figures.colours), report.title, path)


@contextmanager
def presenting(document: Document, folder: Path, drawings: Drawings) -> Iterator[list[str]]:
    """Name the files that people read, and write them after the block. Workers make what they can meanwhile."""
    maps = {f"maps/{name}": drawn for name, drawn in drawings.files(document).items()}
    workbook = Task(workbook_maker(document), drawings.n_under_way <= _FEW_MAPS_LEFT)
    yield [PAGE, WORKBOOK, *maps]
    # All that needs no map comes before the first wait for one.
    if not workbook.is_under_way:
        workbook.result()
    compile_page()
    _write(folder / PAGE, render_page(document, drawings))
    for name, (figure, suffix) in maps.items():
        (folder / name).write_bytes(drawings[figure].files[suffix])
    (folder / WORKBOOK).write_bytes(workbook.result())


def _numbered(stem: str, suffix: str = "") -> Iterator[str]:
    return chain([stem + suffix], (f"{stem}-{number}{suffix}" for number in count(2)))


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


def _move(moves: Sequence[tuple[Path, Path]]) -> None:
    """Renames take no room, so a full disk stops none. If one fails all the same, or on Ctrl-C, all are undone."""
    made = sorted({parent for _, target in moves for parent in target.parents if not parent.is_dir()})
    begun = []
    try:
        for folder in made:
            folder.mkdir()
        for source, target in moves:
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        for folder in reversed(made):
            with suppress(OSError):
                folder.rmdir()
        raise
