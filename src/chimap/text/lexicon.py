"""Group forms into words: corrections, elisions, accents, compounds, spelling, lemmas and synonyms, in that order."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum

from chimap.lexicon import unaccented
from chimap.text.dictionary import Dictionary
from chimap.text.rules import Role, Rules
from chimap.text.spelling import correct_slips, join_variants, restore_accents
from chimap.text.tokens import VOWELS

_PLURALS_IN_S = {"en", "es", "fr", "pt", "ca", "nl"}
_GENDERS_IN_O_AND_A = {"es", "pt"}


class Action(StrEnum):
    """What became of a form that is not counted as it was written."""

    CORRECTION = "correction"
    ACCENTS = "accents"
    ELISION = "elision"
    SPELLING = "spelling"
    COMPOUND = "compound"
    LEMMA = "lemma"
    SYNONYM = "synonym"
    PHRASE = "phrase"
    NEGATION = "negation"
    STOP_WORD = "stop word"
    FUNCTION_WORD = "function word"
    NUMBER = "number"
    NON_ANSWER = "non-answer"
    RARE = "rare"


class Lexicon:
    """The word that each form stands for.

    Parameters
    ----------
    uses : dict
        How often each content form was written.
    function_uses : dict
        The same for function words, which slips may be corrected to.

    Attributes
    ----------
    respelled : dict
        For each form that was changed, its new spelling and why.
    words : dict
        For each content form, the key of its word: as a rule its lemma.
    dropped : dict
        The keys of the words that are never counted, and why.
    names : dict
        The keys of the words that the user has named, and those names.
    """

    def __init__(self, uses: Mapping[str, int], function_uses: Mapping[str, int], rules: Rules) -> None:
        self.rules = rules
        dictionary = Dictionary(rules.language)
        lemmas = {form: dictionary.lemma(form) for form in uses}
        self.respelled = {form: (right, Action.CORRECTION) for form, right in rules.corrections.items()}
        self._lemmas, self._heads = dict[str, str](), dict[str, str]()
        if dictionary:
            accented = restore_accents(uses, lemmas, dictionary)
            if rules.elided:
                # "Tete" is "tête", not "t'été".
                glued = self._glued_elisions(lemmas, function_uses).items()
                self._respell(
                    {f: word for f, word in glued if not dictionary.lemma(accented.get(f, f))}, Action.ELISION
                )
            self._respell(join_variants(uses, accented), Action.COMPOUND)
            self._respell(accented, Action.ACCENTS)
            self._lemmas = _unlisted_plurals(lemmas) if rules.language in _PLURALS_IN_S else {}
            pooled = Counter({**uses, **function_uses})
            for form, (right, _) in self.respelled.items():
                pooled[right] += pooled.pop(form, 0)
            unknown = (f for f in uses if not (lemmas[f] or f in self.respelled or f in self._lemmas))
            self._respell(correct_slips(unknown, pooled, lemmas, rules.language), Action.SPELLING)
        self._lemmas |= {form: lemma for form, lemma in lemmas.items() if lemma}
        self._lemmas |= {form: form for form in uses if form not in self._lemmas}
        if rules.language in _GENDERS_IN_O_AND_A:
            self._lemmas |= _feminines(lemmas)

        self.synonyms: dict[str, str] = {}
        self.synonyms = {self.word(form, dictionary): self.word(to, dictionary) for form, to in rules.synonyms.items()}
        self.names = {self.word(name, dictionary): name for name in rules.synonyms.values()}
        self.dropped = {self.word(form, dictionary): Action.STOP_WORD for form in rules.stop_words}
        # A form that is its own lemma, as most are, is its own key.
        changed = (f for f in uses if self._lemmas[f] != f or f in self.respelled or f in self.synonyms)
        self.words = dict(zip(uses, uses, strict=True)) | {form: self.word(form, dictionary) for form in changed}
        for form, (right, _) in self.respelled.items():
            if form in uses and right in function_uses:
                self.dropped[self.words[form]] = Action.FUNCTION_WORD

    def word(self, form: str, dictionary: Dictionary) -> str:
        """The key of a form's word, also for a form that was not seen before."""
        lemma = self.lemma(form, dictionary)
        return self.synonyms.get(lemma, lemma)

    def lemma(self, form: str, dictionary: Dictionary) -> str:
        """The same, before synonyms."""
        if form in self.respelled:
            form = self.respelled[form][0]
        elif form not in self._lemmas and not dictionary.lemma(form):
            form = next(dictionary.accented(form), form)
        lemma = self._lemmas.get(form) or dictionary.lemma(form) or form
        if lemma == form:
            return form
        if (key := self._heads.get(lemma)) is None:
            key = self._heads[lemma] = self._head(lemma, dictionary)
        return key or form

    def _head(self, lemma: str, dictionary: Dictionary) -> str:
        # "Meetings" goes wherever "meeting" went. "Estado" is no form of the function word "estar".
        for key in (self._lemmas.get(lemma) or dictionary.lemma(lemma) or lemma, lemma):
            if self.rules.role(key) == Role.CONTENT and key not in self.rules.weak_words:
                return key
        return ""

    def shown(self, form: str) -> str:
        """The user's name for a form's word, or else its right spelling if anyone wrote that."""
        right, why = self.respelled.get(form, (form, None))
        is_better = why is Action.CORRECTION or (right in self.words and why is not Action.COMPOUND)
        return self.names.get(self.words[form], right if is_better else form)

    def _glued_elisions(self, lemmas: Mapping[str, str | None], function_uses: Mapping[str, int]) -> dict[str, str]:
        """Unknown forms such as "leau", which are an elided word and a known one that was written too."""
        written = [*function_uses, *(form for form, lemma in lemmas.items() if lemma and len(form) > 2)]
        on_vowel = sorted(form for form in written if form and form[0] in VOWELS)
        known = {bare: form for form in on_vowel for bare in (unaccented(form), form)}
        elided = tuple(sorted(self.rules.elided, key=len))
        unknown = (form for form, lemma in lemmas.items() if not lemma and form.startswith(elided))
        cuts = ((form, form[len(start) :]) for form in unknown for start in elided if form.startswith(start))
        return {form: known[rest] for form, rest in cuts if rest in known}

    def _respell(self, changes: Mapping[str, str], why: Action) -> None:
        for form, right in changes.items():
            if form not in self.respelled and not (why in (Action.SPELLING, Action.ELISION) and self.rules.names(form)):
                self.respelled[form] = (self.rules.corrections.get(right, right), why)


def _unlisted_plurals(lemmas: Mapping[str, str | None]) -> dict[str, str]:
    """The plural "dataframes" is in no dictionary, but joins "dataframe" if that was written too."""
    return {
        form: form[:-1]
        for form, lemma in lemmas.items()
        if lemma is None and form[-1] == "s" and len(form) > 4 and form[:-1] in lemmas
    }


def _feminines(lemmas: Mapping[str, str | None]) -> dict[str, str]:
    """The dictionary files "dura" under the verb "durar"; where "duro" was written too, it goes there."""
    written = set(lemmas.values())
    return {
        form: f"{lemma[:-2]}o"
        for form, lemma in lemmas.items()
        if lemma and lemma == f"{form.removesuffix('s')}r" and lemma.endswith("ar")
        if lemma not in lemmas and f"{lemma[:-2]}o" in written
    }
