"""The folder of the studies that the app starts, each with any files that were dropped for it."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from chimap.analysis.source import Data
from chimap.analysis.study.file import is_study, read_study
from chimap.analysis.study.model import Study
from chimap.app.history import save
from chimap.app.session import Session
from chimap.errors import ChimapError
from chimap.export.maps import file_stem
from chimap.export.output import STUDY
from chimap.survey import is_crosstab
from chimap.survey.files import reading

FOLDER, _DEMO = "chimap-studies", "synthetic-night-train.csv"


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def studies(self) -> dict[str, Study]:
        """By the name of their folder, the latest first."""
        found = {}
        for path in sorted(self.folder.glob(f"*/{STUDY}"), key=lambda path: -path.stat().st_mtime):
            with suppress(ChimapError):
                found[path.parent.name] = read_study(path)
        return found

    def resume(self, name: str) -> Session:
        if name not in self.studies():
            raise ChimapError(f"There is no study {name!r} in {self.folder}.")
        return Session(self.folder / name / STUDY)

    def open(self, paths: Sequence[Path]) -> Session:
        """A study; or some files, with the study that was last made of them. They are read when first shown."""
        if any(map(is_study, paths)):
            if len(paths) > 1:
                raise ChimapError("Open a study alone. To give it other data, use chimap analyze.")
            return Session(paths[0])
        for path in paths:
            with reading(path):
                pass
        files = [path.resolve() for path in paths]
        for name, study in self.studies().items():
            if [Path(file).resolve() for file in study.files] == files:
                return self.resume(name)
        return self._start(Study(title=Data(files).title), lambda _: files, is_checked=False)

    def drop(self, uploads: Sequence[tuple[str, BinaryIO]]) -> Session:
        """A new study, with its own copies of some files."""
        names = [PureWindowsPath(name).name for name, _ in uploads]
        if not names or not all(name.strip(". ") and "\0" not in name for name in names):
            raise ChimapError("Choose the file of a survey.")
        if len({name.casefold() for name in names}) < len(names):
            raise ChimapError("Two of these files have the same name. Rename one.")
        if any(map(is_study, names)):
            raise ChimapError("A study finds its data from its own folder, so open it with: chimap open study.toml")

        def copy(folder: Path) -> list[Path]:
            for name, (_, content) in zip(names, uploads, strict=True):
                with (folder / name).open("xb") as file:
                    shutil.copyfileobj(content, file)
            return [folder / name for name in names]

        return self._start(Study(title=Data(names).title), copy)

    def demo(self) -> Session:
        from chimap.demo import demo_survey

        def write(folder: Path) -> list[Path]:
            demo_survey().to_csv(folder / _DEMO, index=False, lineterminator="\n", float_format="%g")
            return [folder / _DEMO]

        return self._start(Study(title="Night-train passengers", synthetic=True), write)

    def _start(self, study: Study, files_in: Callable[[Path], list[Path]], is_checked: bool = True) -> Session:
        stem = file_stem(study.title)
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        folder = next(self.folder / name for name in names if not (self.folder / name).exists())
        self.folder.mkdir(exist_ok=True)
        folder.mkdir(mode=0o700)
        try:
            files = files_in(folder)
            if len(files) == 1 and is_crosstab(files[0]):
                raise ChimapError(f"{files[0].name} holds tables, not a row for each respondent. Use: chimap ca FILE")
            save(study.replace(files=tuple(map(str, files))), folder / STUDY)
            session = Session(folder / STUDY)
            if is_checked:
                session.state()
        except BaseException:
            shutil.rmtree(folder)
            raise
        return session
