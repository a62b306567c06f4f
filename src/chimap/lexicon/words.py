"""What answers mean, in the languages that surveys most often use: yes, no and non-answers."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache

from chimap.text.non_answers import spellings
from chimap.text.tokens import unaccented

_SAME = str.maketrans("’‘´`–—", "''''--", "\u200b\u200e\u200f\ufeff\u00ad")
_LEADING = re.compile(r"^\(?([-+]?\d+(?:\.\d+)?)(?![\d,])")
_CODE = re.compile(r"^[(\[]?-?\d+\s*[)\].:=-]?\s+|^[(\[]-?\d+[)\]]")


@lru_cache(maxsize=65_536)
def fold(text: str) -> str:
    """The form under which spellings of one answer are equal: no case, stray spaces or full stop."""
    folded = " ".join(unicodedata.normalize("NFKC", text.translate(_SAME)).casefold().split())
    return folded.removesuffix(".") or folded


@lru_cache(maxsize=65_536)
def plain(text: str) -> str:
    """The form in which vocabulary is matched: no case, Latin accents, apostrophes or punctuation."""
    return " ".join(re.sub(r"[\W_]+", " ", unaccented(fold(text)).replace("'", "")).split())


def pattern(words: str) -> re.Pattern[str]:
    """Match any of some alternatives as whole words of plain text. Line breaks part them as "|" does."""
    return re.compile(r"\b(?:" + "|".join(line.strip() for line in words.strip().splitlines()) + r")\b")


def is_missing_code(answer: str) -> bool:
    """Whether a number is written as missing-value codes are: -9, 77, 98, 999."""
    return bool(re.fullmatch(r"-(?:[1-9]|([6-9])\1+|9+[6-8])|([789])\2+|9+[6-8]", answer))


def leading_number(text: str) -> float | None:
    """The number that an answer such as "10 - Extremely likely" starts with."""
    found = _LEADING.match(text)
    return float(found[1]) if found else None


_YES = pattern("""
    1|y|yes|true|t|x|checked|selected|ticked|mentioned|marked|chosen|quoted|on|si|sim|oui|ja|tak|da|evet|ya|kylla|ano
    igen|vrai|wahr|verdadero|verdadeiro|vero|genannt|ausgewahlt|gewahlt|(?:men|selec)cionad[oa]|menciona|cite|да|はい|是
    genoemd|geselecteerd|selezionato|menzionato|ho esmenta
    نعم
""")
_NO = pattern("""
    0|n|no|false|f|unchecked|unselected|unticked|off|non|nao|nein|nee|nej|nei|nie|ne|nem|ei|hayir|hayır|tidak|faux
    falsch|falso|not (?:checked|selected|ticked|mentioned|marked|chosen|quoted)|nicht (?:genannt|ausgewahlt|gewahlt)
    (?:no|nao) (?:men|selec)cionad[oa]|no menciona|non (?:cite|selectionne)|нет|いいえ|否|لا
    niet (?:genoemd|geselecteerd)|non (?:selezionato|menzionato)|no ho esmenta
""")
_NOT_ASKED = pattern(r"""
    n a|n v|n ap|iap|inap(?:plicable)?(?: .*)?|not applicable(?: .*)?|does(?: not|nt) apply(?: .*)?|not asked(?: .*)?
    not shown|not displayed|(?:legitimate|valid|logical|appropriate) skip\w*|(?:item|question) not \w+|not in universe
    niu|filtered(?: out)?|filter|missing by design|no (?:aplica|procede|corresponde|aplicable)|nao se aplica
    non applicable|sans objet|non concerne\w*|nicht zutreffend|tnz(?: .*)?|niet van toepassing|nvt|n v t|non applicabile
    не применимо|n p|no escau|not on route|nicht (?:erhoben|gefragt)|question not asked|no (?:further|second|third) .*
""")
# What questionnaires offer and codebooks say, beyond what people type.
_NON_ANSWER = pattern(r"""
    (?:i )?(?:really )?(?:do not|dont|did not|didnt) (?:know|remember|recall)(?: enough.*| yet| what .* (?:is|are))?
    dk(?:na|rf|ref)?|(?:i am |im )unsure
    (?:cant|cannot|can not|hard to|unable to) (?:say|choose|tell|judge|answer|rate)
    (?:i |id )?(?:would )?(?:prefer|rather|choose|wish) not(?: to)?(?: (?:ans|say|dis|res|sta|spe|sha|ide|rep).*)?
    (?:i )?(?:do not|dont) (?:wish|want) to (?:ans|say|dis).*|(?:i )?(?:declined|declined? to .*)
    refus(?:ed?|al)?(?: to .*)?|ref|no (?:reply|data)|(?:\w+ )?skipped(?: .*)?
    not (?:answered|stated|ascertained|reported|specified|available)|(?:system |user )?missing(?: data| values?)?
    unknown|web blank|(?:item )?non ?response|unanswered|undisclosed|(?:i )?dont understand.*|never heard of.*
    havent (?:heard enough|thought much).*|seen but (?:not |un)answered|prefereixo no .*
    non (?:indica|ricordo)|wil (?:ik |het )*niet zeggen|zeg ik liever niet|manquant|not ranked
    no (?:respondi[do]+|recuerda|opina)|nr|n s|n c|nsnc
    prefiero no .*|no estoy segur\w+(?: a)?|sin dato|nao respondeu
    prefiro nao .*|ne se prononce pas|non reponse
    pas de reponse|(?:je )?(?:ne )?(?:prefere|souhaite) (?:ne )?pas .*
    verweigert|kann ich nicht .*|preferisco non .*
    vet ej|ingen uppfattning|en osaa sanoa|nevi|trudno powiedziec|нет ответа|отказ.*
""")
_ASIDE = re.compile(r"\((?:vol\w*\.?|do not read\w*|spont\w*\.?|no leer)\)", re.IGNORECASE)


def _core(answer: str) -> str:
    return plain(_CODE.sub("", _ASIDE.sub("", answer)))


@cache
def _typed_non_answers() -> frozenset[str]:
    # As an option, "trifft nicht zu" is the bottom of a scale.
    return frozenset(map(plain, spellings())) - {"trifft nicht zu"}


def _is_silent(core: str) -> bool:
    return core in _typed_non_answers() or bool(_NON_ANSWER.fullmatch(core) or _NOT_ASKED.fullmatch(core))


def is_yes(answer: str) -> bool:
    """Whether an answer is a plain yes or a tick."""
    return answer in ("✓", "✔", "☑") or bool(_YES.fullmatch(_core(answer)))


def is_no(answer: str) -> bool:
    """Whether an answer is a plain no or an unticked box."""
    return bool(_NO.fullmatch(_core(answer))) or answer.startswith("NO TO")


def is_not_asked(answer: str) -> bool:
    """Whether an answer says that the question did not apply."""
    return len(answer) < 120 and bool(_NOT_ASKED.fullmatch(_core(answer)))


@lru_cache(maxsize=65_536)
def is_non_answer(answer: str) -> bool:
    """Whether an answer is a "don't know", a refusal or a "not applicable", alone or among others of its kind."""
    if len(answer) > 120:
        return False
    if _is_silent(_core(answer)) or re.search(r"^N/A\b|\(N/A\)", answer):
        return True
    parts = [part for part in map(_core, re.split(r"[/,;(]| or | - ", _ASIDE.sub("", answer))) if part]
    known = list(map(_is_silent, parts))
    # "DK - Denmark" spells out its initials.
    return len(parts) > 1 and known[0] and (known[1] or not re.match(r"[A-Z]{2} - ", answer))


def is_stock_non_answer(answer: str) -> bool:
    """Whether a non-answer is a set phrase, with nothing of the respondent's own after it."""
    return _core(answer) in _typed_non_answers()


def non_answers_among(answers: Collection[str]) -> list[str]:
    """The non-answers among a question's answers. Beside "SE" and "FI", "DK" is a country."""
    initials = [answer for answer in answers if len(answer) <= 3 and answer.isalpha() and answer.isupper()]
    real = initials if sum(not is_non_answer(answer) for answer in initials) > 2 else []
    if any(
        re.match(r"(?i)(?:i have |i.ve |have )?heard\b.*\bbut (?:\w+ )?(?:not|never|\w+n.t) us", a) for a in answers
    ):
        # Below "Heard of it, but never used it", "Never heard of it" is a step.
        real = real + [answer for answer in answers if plain(answer).startswith("never heard")]
    return [answer for answer in answers if answer not in real and is_non_answer(answer)]


_TOTAL = pattern("(?:grand |row |column )?totals?|totale|totaal|gesamt|insgesamt|summe|sum|ensemble|всего|итого|合計")
_OTHER = pattern("others?|otr[oa]s?|autres?|outr[oa]s?|sonstiges?|anderes?|anders|altr[oae]s?|другое|その他|其他")


def is_total(label: str) -> bool:
    """Whether a row or column is labelled as the total."""
    return bool(_TOTAL.fullmatch(plain(label)))


def is_other(label: str) -> bool:
    """Whether an option starts as "Other" does."""
    return bool(_OTHER.match(plain(label)))
