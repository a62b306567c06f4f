"""What simplemma's dictionaries know of a form."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

from chimap.lexicon import unaccented
from chimap.workers import Task

#: Longer forms are never respelled.
LONGEST_WORD = 40

_MOST_KEPT = 8
# So many look-ups in a packed dictionary take about as long as unpacking it. Most surveys need far fewer.
_MOST_PACKED_LOOK_UPS = 25_000
_SHARED_DICTIONARIES = {"hr": "hbs", "sr": "hbs"}
_ACCENTED = {
    "es": "áéíóúñü",
    "fr": "éèêàâîôûçëïœ",
    "de": "äöüß",
    "it": "àèéìòù",
    "pt": "áâãéêíóôõúç",
    "nl": "ëïé",
    "ca": "àèéíïòóúüç",
}
_TYPED_UMLAUTS = [("ae", "ä"), ("oe", "ö"), ("ue", "ü")]
# The dictionary files these under "wrong".
_OWN_LEMMAS = {"worse", "worst"}


def load_ahead(languages: Iterable[str]) -> None:
    """Have a worker, if there is one, load some dictionaries: each takes tenths of a second."""
    for code in dict.fromkeys(map(_code, languages)):
        _loading(code, is_for_workers=True)


def _code(language: str | None) -> str:
    return _SHARED_DICTIONARIES.get(language or "", language or "")


class _Lemmas:
    """A dictionary that stays packed until it is much used. It then loads sooner, and passes between processes."""

    def __init__(self, code: str) -> None:
        from simplemma.strategies.dictionaries import StreamDictionaryFactory
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        self._code, self._found = code, dict[str, str | None]()
        self.packed = StreamDictionaryFactory().get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}
        self.get: Callable[[str], str | None] = self._look_up if self.packed else self.packed.get

    def _look_up(self, form: str) -> str | None:
        if form not in self._found:
            self._found[form] = self.packed.get(form)
            if len(self._found) == _MOST_PACKED_LOOK_UPS:
                from simplemma.strategies import DefaultDictionaryFactory

                self.get = DefaultDictionaryFactory().get_dictionary(self._code).get
        return self._found[form]


def _loading(code: str, is_for_workers: bool = False) -> Task[_Lemmas]:
    """One that is wanted now is loaded here, since a worker may have many maps to draw first."""
    if not (kept := _kept(code)):
        kept.append(Task(partial(_Lemmas, code), is_for_workers))
    return kept[0]


@lru_cache(_MOST_KEPT)
def _kept(code: str) -> list[Task[_Lemmas]]:
    """Holds a language's task, once it has one."""
    return []


class Dictionary:
    """The forms and lemmas of one language; empty, and false, where there is none.

    Only listed forms count: simplemma's guesses at unlisted ones would rewrite product names.
    """

    def __init__(self, language: str | None) -> None:
        code = _code(language)
        self._lemmas = _loading(code).result()
        self._nouns_first = code == "de"
        self._accents = [(unaccented(letter), letter) for letter in _ACCENTED.get(code, "")]
        self._accents += _TYPED_UMLAUTS if code == "de" else []

    def __bool__(self) -> bool:
        return bool(self._lemmas.packed)

    def lemma(self, form: str) -> str | None:
        """The lemma in lower case, or None for an unknown form. "Better" is not filed under "good"."""
        find = self._lemmas.get
        lemma = (self._nouns_first and find(form.capitalize())) or find(form) or find(form.capitalize())
        if lemma is None or lemma == form:
            return lemma
        lemma = lemma.lower()
        related = lemma[0] == form[0] or unaccented(lemma[0]) == unaccented(form[0]) or form.startswith("ge")
        return lemma if related and form not in _OWN_LEMMAS else form

    def is_common_word(self, form: str) -> bool:
        """Whether a form is known in lower case only, and so is hardly a name."""
        return self._lemmas.get(form) is not None and self._lemmas.get(form.capitalize()) is None

    def accented(self, form: str) -> Iterator[str]:
        """The known forms that have one accent more."""
        find = self._lemmas.get
        for bare, letter in self._accents if len(form) < LONGEST_WORD else ():
            at = form.find(bare) if bare in form else -1
            while at >= 0:
                candidate = form[:at] + letter + form[at + len(bare) :]
                if find(candidate) or find(candidate.capitalize()):
                    yield candidate
                at = form.find(bare, at + 1)
