"""A study that is saved at each change, and can go back and forth."""

import hashlib
import os
import secrets
from itertools import count
from pathlib import Path

from chimap.analysis.study.file import is_edited, read_study, study_text
from chimap.analysis.study.model import Study
from chimap.errors import ChimapError
from chimap.survey.files import reading


def save(study: Study, path: Path) -> bytes:
    """Replace the file all at once. It is not sealed, so that `analyze` never overwrites it."""
    content = study_text(study, path.parent, [], sealed=False).encode()
    _overwrite(path, content)
    return content


def _overwrite(path: Path, content: bytes) -> None:
    stage = path.with_name(f".chimap-{secrets.token_hex(4)}.toml")
    try:
        with stage.open("xb") as file:
            if path.exists():
                stage.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        stage.replace(path)
    except OSError as error:
        raise ChimapError(f"Cannot save {path}: {error.strerror}. The study is as it was.") from None
    finally:
        stage.unlink(missing_ok=True)


class History:
    """The file is the truth: whatever another program writes there is one more change, which can be undone."""

    study: Study

    def __init__(self, path: Path) -> None:
        self.path, self.past, self.future = path.resolve(), list[Study](), list[Study]()
        self._content: bytes | None = None
        self._by_hand = False
        self.reload()

    @property
    def version(self) -> str:
        return hashlib.sha256(bytes(self.path) + (self._content or b"")).hexdigest()[:16]

    def reload(self) -> bool:
        """Take up the file if it has changed, and tell whether it had."""
        with reading(self.path):
            content = self.path.read_bytes()
        if content == self._content:
            return False
        study = read_study(self.path)
        if not study.files:
            raise ChimapError(f"{self.path.name} names no data. Add them under files.")
        if self._content is not None:
            self.past, self.future = [*self.past, self.study], []
        self.study, self._content = study, content
        self._by_hand = is_edited(self.path) and content != study_text(study, self.path.parent, [], False).encode()
        return True

    def change(self, study: Study) -> None:
        if study != (earlier := self.study):
            self._save(study)
            self.past, self.future = [*self.past, earlier], []

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def _step(self, source: list[Study], target: list[Study]) -> None:
        if source:
            left = self.study
            self._save(source[-1])
            source.pop()
            target.append(left)

    def _save(self, study: Study) -> None:
        if self._by_hand and self._content:
            # Saving would lose its comments and its layout.
            names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
            _overwrite(next(name for name in names if not name.exists()), self._content)
            self._by_hand = False
        self._content, self.study = save(study, self.path), study
