"""What simplemma's dictionaries know of a form."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial

from chimap.lexicon import unaccented
from chimap.workers import Task

#: Longer forms are never respelled.
LONGEST_WORD = 40

_MOST_KEPT = 8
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
    """Have a worker, if there is one, decode some dictionaries: each takes up to a second."""
    for code in dict.fromkeys(map(_code, languages)):
        _loading(code)


def _code(language: str | None) -> str:
    return _SHARED_DICTIONARIES.get(language or "", language or "")


@lru_cache(_MOST_KEPT)
def _loading(code: str) -> Task[Mapping[str, str]]:
    return Task(partial(_decoded, code))


def _decoded(code: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES, DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}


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
        return bool(self._lemmas)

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
        return form in self._lemmas and form.capitalize() not in self._lemmas

    def accented(self, form: str) -> Iterator[str]:
        """The known forms that have one accent more."""
        for bare, letter in self._accents if len(form) < LONGEST_WORD else ():
            at = form.find(bare)
            while at >= 0:
                candidate = form[:at] + letter + form[at + len(bare) :]
                if self.lemma(candidate):
                    yield candidate
                at = form.find(bare, at + 1)
