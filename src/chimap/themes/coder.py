"""ThemeCoder: open answers to a table of answers by themes."""

from collections.abc import Collection, Mapping
from os import PathLike, fspath
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from chimap.errors import ChimapError, listing, warn
from chimap.tables.inputs import Data
from chimap.tables.limits import check_count
from chimap.text import WordCounter
from chimap.text.answers import joined_boxes
from chimap.text.languages import language_key, language_name
from chimap.themes.frame import Frame
from chimap.themes.meaning import ENGLISH, INSTALL, MULTILINGUAL, Meaning
from chimap.themes.proposal import propose
from chimap.themes.terms import Terms

N_THEMES = 25


class ThemeCoder(BaseEstimator):
    """Propose the themes of open answers, or learn them from coded ones, and give each answer its themes.

    Fitting makes a code frame: each theme's words in each language. Coding needs only that frame.

    Parameters
    ----------
    n_themes : int
        The most themes to propose.
    language : str, or one for each answer
    model : str or path, optional
        A sentence-transformers model, by hub name or folder, or "none". By default a small one if the extra `themes`
        is installed; without a model, only words that are spelled alike are grouped.
    stop_words : list of str, optional
        Words to keep out of the frame.

    Attributes
    ----------
    frame_ : dict
        The code frame as plain data. Edit it, and give it to `from_frame`.
    themes_ : DataFrame
        Each theme's ``words`` and, if it was learnt, its ``examples`` and cross-validated ``precision`` and ``recall``.

    Examples
    --------
    >>> answers = ["Clean beds", "The bed wasn't clean", "Not clean at all", "So clean!"]
    >>> ThemeCoder(model="none").fit(answers).transform(answers).astype(int)
    theme  Bed  Clean  Not clean
    0        1      1          0
    1        1      0          1
    2        0      0          1
    3        0      1          0
    """

    def __init__(
        self,
        n_themes: int = N_THEMES,
        language: str | Collection[str] = "en",
        model: str | PathLike[str] | None = None,
        stop_words: Collection[str] | None = None,
    ) -> None:
        self.n_themes = n_themes
        self.language = language
        self.model = model
        self.stop_words = stop_words

    @classmethod
    def from_frame(cls, frame: Mapping[str, Any], language: str | Collection[str] = "en") -> Self:
        """A coder that applies a stored or edited `frame_`. It needs no model."""
        coder = cls(language=language)
        coder.frame_ = Frame.read(frame, "frame").to_dict()
        return coder

    def fit(self, answers: Data, coded: Data = None) -> Self:
        """Propose themes or, given `coded`, learn its columns.

        `coded` is a DataFrame of booleans with a row for some of the answers, under their index. A blank row is not
        coded.
        """
        check_count("n_themes", self.n_themes)
        texts = joined_boxes(answers)
        terms = Terms.of(texts, _languages(self.language, texts), lambda name: WordCounter(name, None, self.stop_words))
        frame = make_frame(texts, terms, coded, self.n_themes, fspath(self.model or ""))
        self.frame_: dict[str, Any] = frame.to_dict()
        return self

    def transform(self, answers: Data, language: str | Collection[str] | None = None) -> pd.DataFrame:
        """Answers by themes, as booleans. `language` is that of these answers, if it is not the coder's."""
        frame, texts = self._frame, joined_boxes(answers)
        languages = _languages(self.language if language is None else language, texts)
        spoken = languages[texts.notna()].unique()
        if lacking := [name for name in spoken if not frame.covers(name)]:
            warn(f"The frame has no words in {listing(map(language_name, lacking))}, so those answers have no theme.")
        return frame.code(texts, languages)[0]

    def fit_transform(self, answers: Data, coded: Data = None) -> pd.DataFrame:
        """Fit, and code the same answers."""
        return self.fit(answers, coded).transform(answers)

    @property
    def themes_(self) -> pd.DataFrame:
        frame = self._frame
        rows = {
            name: theme.model_dump(include={"examples", "precision", "recall"}, exclude_none=True)
            | {"words": ", ".join(w for words in theme.words.values() for w, weight in words.items() if weight > 0)}
            for name, theme in frame.themes.items()
        }
        return pd.DataFrame([rows[name] for name in frame.names], pd.Index(frame.names, name="theme"))

    @property
    def _frame(self) -> Frame:
        check_is_fitted(self, "frame_")
        return Frame.read(self.frame_, "frame")


def make_frame(answers: "pd.Series[str]", terms: Terms, coded: Data, n_themes: int, model: str) -> Frame:
    """Propose a frame, or learn one from `coded`, with the model that suits the task unless one is named."""
    is_english = set(terms.spoken) == {"en"}
    meaning = Meaning.chosen(model, ENGLISH if is_english and coded is None else MULTILINGUAL)
    if not (meaning or model):
        warn(f"These themes are from terms alone. To group words by their meaning, and across languages: {INSTALL}")
    if coded is None:
        return propose(terms, n_themes, meaning)
    from chimap.themes.learning import learn

    return learn(answers, terms, _examples(coded, answers), meaning)


def _languages(given: str | Collection[str], answers: "pd.Series[str]") -> "pd.Series[str]":
    if isinstance(given, str):
        return pd.Series(language_key(given), answers.index, dtype="str")
    if not isinstance(given, Collection) or len(given) != len(answers):
        raise ChimapError(
            f"language must be one code, such as 'en', or one for each of the {len(answers):,} answers. For other "
            "answers than those of the fit, give theirs to transform."
        )
    is_labelled = isinstance(given, pd.Series) and given.index.is_unique and answers.index.isin(given.index).all()
    stated = given[answers.index] if is_labelled and isinstance(given, pd.Series) else pd.Series(list(given))
    codes, names = pd.factorize(stated)
    if (missing := int((answers.notna().to_numpy() & (codes < 0)).sum())) > 0:
        raise ChimapError(f"language is blank for {missing:,} answer(s). Give each answer's language.")
    return pd.Series(np.array([*map(language_key, names), ""])[codes], answers.index, dtype="str")


def _examples(coded: Data, answers: "pd.Series[str]") -> pd.DataFrame:
    """The codes as booleans, under the places of their answers."""
    if not isinstance(coded, pd.DataFrame) or coded.empty:
        raise ChimapError("coded must be a DataFrame with a column for each theme, and a row for each coded answer.")
    if not answers.index.is_unique or not coded.index.is_unique or not coded.index.isin(answers.index).all():
        raise ChimapError("Each row of coded needs the index of one answer, and no two answers may share an index.")
    names = coded.columns.map(str)
    if names.has_duplicates:
        raise ChimapError(f"coded has several columns named {listing(names[names.duplicated()])}.")
    if odd := [name for name, column in coded.items() if not column.dropna().isin([0, 1]).all()]:
        raise ChimapError(f"coded must hold only true and false, or 1 and 0, unlike {listing(odd)}.")
    coded = coded[coded.notna().any(axis=1) & answers[coded.index].notna()]
    return pd.DataFrame(coded.eq(1).fillna(False).to_numpy(bool), answers.index.get_indexer(coded.index), names)
