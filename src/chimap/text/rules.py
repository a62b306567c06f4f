"""What is known before any answer is read: the language's grammar and the user's own lists."""

from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum

from chimap.errors import ChimapError
from chimap.lexicon import unaccented
from chimap.text.grammars import GRAMMARS, Grammar
from chimap.text.tokens import NUMBER, tokenise


class Role(IntEnum):
    """The part that a form plays in a clause."""

    CONTENT = 0
    FUNCTION = 1
    BREAK = 2
    NEGATION = 3


#: Links that are written without spaces, and so make a phrase wherever they are frequent.
JOINTS = ("-", ".")


class Rules:
    """The settings of a WordCounter, with every word spelled as the tokeniser would.

    Attributes
    ----------
    negations, links : list of str
        How each is shown. The first of each is "": no negation, and two words side by side.
    expressions : list of lists of forms
        Idioms and the user's entries of several forms, longest first. Each is read as one form.
    """

    def __init__(self, language: str | None, stop_words: object, corrections: object, synonyms: object) -> None:
        grammar = GRAMMARS.get(language or "", Grammar())
        self.language = language
        self.negates_backwards = grammar.negates_backwards
        self.negations = ["", *(shown for shown, _ in grammar.negations)]
        self.links = ["", *JOINTS, *grammar.links.split()]
        self.weak_words = _spellings(grammar.weak_words)
        self.negation_of = {
            form: number for number, (_, forms) in enumerate(grammar.negations, 1) for form in _spellings(forms)
        }
        self._roles = (
            dict.fromkeys([*_spellings(grammar.function_words), NUMBER, "-", ""], Role.FUNCTION)
            | dict.fromkeys(_spellings(grammar.clause_words), Role.BREAK)
            | dict.fromkeys(self.negation_of, Role.NEGATION)
        )

        self._entries: dict[str, list[str]] = {}
        for idioms, like in grammar.idioms:
            for idiom in map(self._enter, _expressions(idioms)):
                self._roles[idiom], self.negation_of[idiom] = self._roles[like], self.negation_of.get(like, 0)
        for first, second in _expressions(grammar.compounds):
            self._roles[self._enter([first, second])] = self._roles[self._enter([first, "-", second])] = Role.CONTENT
        self.elided = set(grammar.elided.split())
        self.stop_words = {self._read(word) for word in _words("stop_words", stop_words)}
        self.corrections = self._read_mapping("corrections", corrections)
        self.synonyms = self._read_mapping("synonyms", synonyms)
        self.elided -= {*self.corrections, *self.synonyms}
        self.expressions = sorted((forms for forms in self._entries.values() if len(forms) > 1), key=len, reverse=True)
        for form, right in self.corrections.items():
            self._roles[form] = Role.CONTENT if form == right else self._corrected_role(right)
            self.negation_of[form] = self.negation_of.get(right, 0)

    def role(self, form: str) -> Role:
        """The part that a form plays."""
        if form in self._roles:
            return self._roles[form]
        if form[0] == "'" or form[-1] == "'":
            return Role.FUNCTION
        return Role.CONTENT if form[0].isalnum() else Role.BREAK

    def names(self, form: str) -> bool:
        """Whether one of the user's lists holds the form."""
        return form in self._entries

    def _corrected_role(self, right: str) -> Role:
        return min((self.role(form) for form in self._entries[right]), default=Role.FUNCTION)

    def _read(self, entry: str) -> str:
        return self._enter(tokenise(" ".join(entry.split())))

    def _enter(self, forms: list[str]) -> str:
        self._entries[spelled := spell(forms)] = forms
        return spelled

    def _read_mapping(self, name: str, mapping: object) -> dict[str, str]:
        """Take {word: replacement} or {replacement: [words]}."""
        if mapping is not None and not isinstance(mapping, Mapping):
            raise ChimapError(f"{name} must map each word to its replacement, as in {{'loo': 'toilet'}}.")
        pairs: list[tuple[str, str]] = []
        for key, value in (mapping or {}).items():
            pairs += [(key, value)] if isinstance(value, str) else [(word, key) for word in _words(name, value)]
        return {self._read(word): self._read(right) for word, right in (_words(name, pair) for pair in pairs)}


def spell(forms: Iterable[str]) -> str:
    """Write forms as one text, with no space around a joint or an apostrophe."""
    text = " ".join(form for form in forms if form)
    for joint in JOINTS:
        text = text.replace(f" {joint} ", joint)
    return text.replace("' ", "'").replace(" '", "'")


def _expressions(listed: str) -> list[list[str]]:
    return [entry.split() for entry in dict.fromkeys(f"{listed},{unaccented(listed)}".split(",")) if entry]


def _spellings(words: str) -> set[str]:
    return {*words.split(), *unaccented(words).split()}


def _words(name: str, words: object) -> list[str]:
    if words is None:
        return []
    if not isinstance(words, str) and isinstance(words, Collection):
        listed = list(words)
        if all(isinstance(word, str) for word in listed):
            return listed
    raise ChimapError(f"{name} takes a list of words, not {words!r}. The language's function words are always dropped.")
