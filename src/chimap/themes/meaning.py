"""The meaning of words and answers as vectors, from a model that runs on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from chimap.algebra.arrays import Floats, ratio
from chimap.errors import ChimapError

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_MODEL = "none"
INSTALL = 'pip install "chimap[themes]"'
_SIZES = {ENGLISH: " (90 MB)", MULTILINGUAL: " (480 MB)"}


@dataclass(frozen=True)
class Meaning:
    """A model, by its hub name or its folder. It is loaded when first needed."""

    model: str

    @classmethod
    def chosen(cls, model: str | None, default: str) -> "Meaning | None":
        """None for "none", and when none is named and the extra is not installed."""
        is_installed = find_spec("sentence_transformers") is not None
        if model == NO_MODEL or not (model or is_installed):
            return None
        if not is_installed:
            raise ChimapError(f"The model {model!r} needs the extra 'themes': {INSTALL}")
        return cls(model or default)

    @property
    def name(self) -> str:
        """Without the folders above it, which are nobody else's business."""
        return Path(self.model).resolve().name if Path(self.model).is_dir() else self.model

    def vectors(self, texts: Sequence[str]) -> Floats:
        """One row of length 1 for each text."""
        encoded = _load(self.model).encode(list(texts), batch_size=64, show_progress_bar=False)
        return unit_rows(np.asarray(encoded, float))


def unit_rows(vectors: Floats) -> Floats:
    return ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True), 0.0)


@lru_cache(maxsize=2)
def _load(model: str) -> Any:
    from rich.console import Console
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    has_bars = logging.is_progress_bar_enabled()
    try:
        try:
            logging.disable_progress_bar()
            return SentenceTransformer(model, local_files_only=True)
        except OSError:
            if Path(model).is_absolute() or Path(model).exists() or model.startswith("."):
                raise
        finally:
            if has_bars:
                logging.enable_progress_bar()
        notice = f"Downloading the model {model}{_SIZES.get(model, '')} from Hugging Face, once. No answer is sent."
        Console(stderr=True).print(notice, markup=False, highlight=False, soft_wrap=True)
        return SentenceTransformer(model)
    except Exception as error:  # each library under the loader has errors of its own
        raise ChimapError(
            f"The model {model!r} could not be loaded: it is not a model's folder, not on the hub, or the network is "
            f"down. Give another, or {NO_MODEL!r} for themes from terms alone."
        ) from error
