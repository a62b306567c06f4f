"""Which language a name, a tag or a set of answers stands for."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice

import regex

from chimap.lexicon import fold, unaccented
from chimap.text.grammars import GRAMMARS
from chimap.text.tokens import normalise, tokenise
from chimap.translation import ENGLISH, current_language, tr

UNKNOWN = "unknown"
ANY_LANGUAGE = "all"
_NAMES = """
    en eng english inglés anglais englisch inglese engels anglès
    es spa esp spanish español castellano espagnol spanisch spagnolo espanhol spaans castellà espanyol
    fr fra fre french français francés französisch francese frans
    de deu ger german deutsch alemán allemand tedesco alemão duits alemany
    it ita italian italiano italien italienisch italiaans italià
    pt por portuguese português portugais portugiesisch portoghese portugees
    nl nld dut dutch nederlands flemish neerlandés holandés néerlandais niederländisch olandese
    ca cat catalan català katalanisch catalano catalão valencià valenciano
    ar ara arabic العربية árabe arabe; bg bulgarian български; bn bengali বাংলা; cs ces cze czech čeština
    cy welsh cymraeg
    da dan danish dansk; el greek ελληνικά; et estonian eesti; eu basque euskara euskera; fa persian farsi فارسی
    fi fin finnish suomi; ga irish gaeilge; gl galician galego gallego; he hebrew עברית; hi hin hindi हिन्दी हिंदी
    hr croatian hrvatski; hu hun hungarian magyar; hy armenian; id indonesian indonesia; is icelandic íslenska
    ja jpn japanese 日本語 japonés japonais; ka georgian; km khmer; ko kor korean 한국어; lo lao; lt lithuanian lietuvių
    lv latvian latviešu; mk macedonian; ms malay melayu; my burmese; nb no nor norwegian norsk bokmål; nn nynorsk
    pl pol polish polski; ro romanian română; ru rus russian русский ruso russe; sk slovak slovenčina
    sl slovenian slovene slovenščina; sq albanian shqip; sr serbian srpski српски; sv swe swedish svenska
    sw swahili kiswahili; ta tamil தமிழ்; th tha thai ไทย ภาษาไทย; tl fil tagalog filipino
    tr tur turkish türkçe; ht creole; so somali; uk ukrainian українська; ur urdu اردو; vi vietnamese việt
    zh zho chi chinese mandarin cantonese 中文 简体中文 繁體中文 chino
"""
_QUALIFIERS = {"bahasa", "tiếng", "simplified", "traditional", "brazilian", "british", "american"}
# Kana comes before Han, which Japanese uses too.
_SCRIPTS = {"ja": r"\p{Hiragana}\p{Katakana}", "zh": r"\p{Han}", "th": r"\p{Thai}", "ko": r"\p{Hangul}"}
_ANSWERS_READ = 2_000
# Of function words, among all. Finnish and Turkish use endings where others use such words.
_LEAST_SHARE = 0.1


def language_code(name: object) -> str | None:
    """The ISO 639-1 code for a language's name or tag, or None if it is not known.

    Examples
    --------
    >>> [language_code(name) for name in ("Spanish", "Español", "ES", "es-MX", "English (UK)", "Blue")]
    ['es', 'es', 'es', 'es', 'en', None]
    """
    head = re.split(r"[-_(,/:–]", normalise(str(name)))[0]
    return _codes().get(unaccented(" ".join(word for word in head.split() if word not in _QUALIFIERS)))


def language_key(name: object) -> str:
    """A language's code or, for one that is not known, its name in one spelling."""
    return language_code(name) or fold(str(name))


def language_name(code: object) -> str:
    """A language's name for its code, in the report's language; anything else as it is."""
    if (language := current_language()) != ENGLISH:
        from babel import Locale

        if code == UNKNOWN:
            return tr("unknown")
        if code in _codes().values() and (name := Locale.parse(language).languages.get(str(code))):
            return str(name)
    names = (name.title() for name, known in _codes().items() if known == code and len(name) > 3 and name.isascii())
    return next(names, str(code))


@cache
def _codes() -> dict[str, str]:
    languages = [entry.split() for entry in re.split(r"[;\n]", normalise(_NAMES))]
    return {unaccented(name): names[0] for names in languages for name in names}


def guess_language(answers: Iterable[object]) -> str | None:
    """Guess the language of some answers from their function words, or None if unsure.

    It knows the languages that have a list of function words, and Japanese, Chinese, Thai and Korean by their
    script. The first 2,000 answers are read.

    Examples
    --------
    >>> guess_language(["las camas son muy duras", "el ruido y los baños"])
    'es'
    """
    texts = (answer if isinstance(answer, str) else getattr(answer, "as_py", str)() for answer in answers)
    return _language_of(" ".join(islice(filter(None, texts), _ANSWERS_READ)))


@lru_cache(32)  # each step of a report asks anew
def _language_of(text: str) -> str | None:
    letters = sum(map(str.isalpha, text))
    for code, script in _SCRIPTS.items():
        if len(regex.findall(f"[{script}]", text)) > 0.2 * letters:
            return code
    counts = Counter(form for form in tokenise(text) if form[0].isalpha())
    found = {code: _function_words(code) & counts.keys() for code in GRAMMARS}

    def uses(forms: Iterable[str]) -> int:
        return sum(counts[form] for form in forms)

    best = max(found, key=lambda code: uses(found[code]))
    if len(found[best]) < 3 or uses(found[best]) < _LEAST_SHARE * counts.total():
        return None
    # Neighbouring languages share many function words: only those that tell two apart are evidence.
    for code, forms in found.items():
        evidence = found[best] - forms
        if code != best and (len(evidence) < 2 or uses(evidence) < 3 * uses(forms - found[best])):
            return None
    return best


def stray_function_words(answers: Iterable[str], language: str) -> set[str]:
    """The function words of English that come mostly with others of their kind, in answers taken for another language.

    Examples
    --------
    >>> sorted(stray_function_words(["le but", "un but clair", "the best of all", "but the price"], "fr"))
    ['all', 'of', 'the']
    """
    if language not in GRAMMARS or not (foreign := _function_words(ENGLISH) - _function_words(language)):
        return set()
    used = [foreign.intersection(regex.findall(r"\w+", answer.lower())) for answer in islice(answers, _ANSWERS_READ)]
    alone, together = (Counter(form for forms in used if (len(forms) > 1) == flag for form in forms) for flag in (0, 1))
    return set(together - alone)


def _function_words(code: str) -> set[str]:
    grammar = GRAMMARS[code]
    lists = [grammar.function_words, grammar.clause_words, *(forms for _, forms in grammar.negations)]
    return set(" ".join(lists).split())
