import zlib

import numpy as np
import pytest
from synthetic_answers import WORDS

from chimap.themes import meaning

_THEME_OF = {word: n for n, lists in enumerate(WORDS.values()) for words in lists.values() for word in words}
_THEME_OF |= {"clean": 4, "tidy": 4, "dirty": 5}


class KnownMeanings:
    """Stands in for a model: the words of a theme lie together, and "not" moves a word only a little."""

    def encode(self, texts, **_):
        return np.array([sum(map(self._vector, text.split())) for text in texts])

    @staticmethod
    def _vector(word):
        vector = np.random.default_rng(zlib.crc32(word.encode())).normal(size=200) / 40
        if word in _THEME_OF:
            vector[_THEME_OF[word]] += 1
        return vector


@pytest.fixture
def known_meanings(monkeypatch):
    monkeypatch.setattr(meaning, "find_spec", lambda name: name)
    monkeypatch.setattr(meaning, "_load", lambda name: KnownMeanings())


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr(meaning, "find_spec", lambda name: None)
