"""study.toml, read and written."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import InvalidCharInStringError, TOMLKitError

from chimap.analysis.study.model import FORMAT, Section, Study
from chimap.errors import ChimapError
from chimap.survey.files import is_path, reading

_SEAL = "# chimap never overwrites this file once it is edited, which it tells by this checksum: "
_INTRODUCTION = (
    "What you stated, and the analyses. Edit it, then run: chimap analyze study.toml",
    "The rest is detected on each run: chimap inspect study.toml shows how.",
)
_LONGEST_LIST = 90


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


def read_study(path: Path) -> Study:
    """A study, with its files found from the folder that it is in."""
    with reading(path):
        try:
            plain = tomlkit.parse(path.read_text(encoding="utf-8-sig")).unwrap()
        except UnicodeDecodeError:
            raise ChimapError("It is not UTF-8 text. Save it again with that encoding.") from None
        except (TOMLKitError, RecursionError) as error:
            hint = " In a path, write / for \\." * isinstance(error, InvalidCharInStringError)
            raise ChimapError(f"It is not valid TOML: {error}.{hint}") from None
        if type(version := plain.get("format")) is not int or not 1 <= version <= FORMAT:
            found = "is missing" if version is None else f"is {version!r}"
            raise ChimapError(f"format {found}. Start the study with format = {FORMAT}; format 1 is read too.")
        study = Study.read(plain)
    return _with_paths(study, lambda name: str(path.resolve().parent / name))


def is_edited(path: Path) -> bool:
    """Whether a study file is not, or no longer, as chimap wrote it."""
    body, _, seal = path.read_text(encoding="utf-8", errors="replace").rpartition(_SEAL)
    return seal.strip() != _checksum(body)


def study_text(study: Study, folder: Path, doubts: Sequence[str], sealed: bool = True) -> str:
    """The study as TOML, for a file in `folder`. Unless it is `sealed`, it counts as edited."""
    stated = _with_paths(study, lambda name: _relative(name, folder)).stated
    comments = [*_INTRODUCTION, *(["", "Doubts, to check first:"] if doubts else []), *(f"- {d}" for d in doubts)]
    lines = [f"# {''.join(c if c.isprintable() else ' ' for c in line)}".rstrip() for line in comments]
    body = "\n".join([*lines, tomlkit.dumps(_plain({"format": FORMAT} | stated)), ""])
    body = body.encode(errors="replace").decode()
    return f"{body}{_SEAL}{_checksum(body)}\n" if sealed else body


def _plain(value: object) -> Any:
    """Settings as TOML can hold them, with a long list on several lines. It has no None: "" stands for it."""
    if isinstance(value, Section | Mapping):
        pairs = (value.stated if isinstance(value, Section) else value).items()
        return {str(key): _plain(item) for key, item in pairs}
    if isinstance(value, str) or not isinstance(value, Iterable):
        return "" if value is None else value.value if isinstance(value, Enum) else value
    items = list(map(_plain, value))
    if any(isinstance(item, dict) for item in items):
        return items
    return tomlkit.item(items).multiline(len(str(items)) > _LONGEST_LIST)


def _with_paths(study: Study, spelled: Callable[[str], str]) -> Study:
    if study.slides and study.slides.template:
        study = study.replace(slides=study.slides.replace(template=spelled(study.slides.template)))
    return study.replace(files=tuple(map(spelled, study.files)), codebook=tuple(map(spelled, study.codebook)))


def _relative(name: str, folder: Path) -> str:
    path = Path(name).resolve()
    # No relative path leads to another drive.
    return Path(os.path.relpath(path, folder.resolve()) if path.drive == folder.resolve().drive else path).as_posix()


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]
