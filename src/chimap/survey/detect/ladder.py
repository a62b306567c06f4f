"""Where an answer in words stands on a scale: its direction times its strength."""

import re
from collections.abc import Sequence

from chimap.lexicon.words import is_other, pattern, plain
from chimap.variables.question import Kind

_MIDDLE = pattern("""
    neither|neutr(?:a+l|ale|e|o)|ani .* ani|undecided|uncertain|indifferent\\w*|indiferente
    (?:about|stay\\w*|remain\\w*) the same|the same|same|no (?:change|difference)|unchanged|about right|about as
    either way
    as expected|average|mixed|middle\\w*|so so|equally|might or might not|ni .* ni|nem .* nem|ne .* ne|weder|teils
    unentschieden|noch|varken|verken|regular|igual|mas o menos|mais ou menos|moyen\\w*|mittel\\w*|medi[ao]|medium|ok
    uguale|gelijk|hetzelfde|gemiddeld|mitjana?|indiferent
    just right|equals?|ausreichend|sufficiente|niet mee eens niet .*|okay|netral|ragu ragu|kararsızım|どちらとも.*|一般
""")
_NONE = pattern("""
    not(?: \\w+){0,2} at all|never|none|nothing|nada|nunca|jamas|ningun[oa]?|nenhuma?|en absoluto|pas du tout|jamais
    aucune?|(?:ue?berhaupt|gar) (?:nicht|kein\\w*)|^nie$|niemals|per (?:niente|nulla)|mai|helemaal niet|nooit|aldri[g]?
    nigdy|никогда|tidak pernah|no(?: \\w+){1,2} at all|nessun[oa]?|niente|^gens\\b|^cap\\b|^res$|^geen$
""")
_LITTLE = pattern("""
    (?<!a )little|(?<!a )few|not (?:very|too|so|that|much|really|particularly)|(?<!un )po[cu]c?[oa]s?|(?<!un )peu
    wenig\\w*|kaum|weinig|rarely|seldom|hardly|barely|infrequently|rara(?:mente| vez|s veces)|rarement|selten(?:er)?
    zelden|редко|jarang|kurang|minimal\\w*|limited|(?<!una )(?:poc|poca)|rarament|nauwelijks|matig
""")
_NEGATED = pattern("not|no|non|nao|pas|nicht|kein\\w*|niet|geen|inte|ikke|nie|не|tidak|dont|doesnt|wont|wouldnt|nein")
_BAD = pattern("""
    disagree\\w*|dissatisf\\w*|disapprov\\w*|dislike\\w*|distrust\\w*|oppos\\w*|against|bad(?:ly)?|poor(?:ly)?|worse\\w*
    weak|negativ\\w*|difficult|hard(?:er)?|low(?:er)?|less|fewer|decreas\\w*|declin\\w*|reduc\\w*|false|below
    small(?:er)?|slow(?:er)?|un(?!der|i[qtv])\\w{4,}
    in(?:effect|adequ|appropr|frequ|signif|accura|secur|suffic|conven|compet)\\w*|im(?:prob|poss)\\w*|irrelevant\\w*
    useless|harmful|sad|pessimist\\w*|liberal|left|cold
    needs? improvement|de[s]?acuerdo|insatisf\\w*|mal[oa]?|peor|dificil\\w*|baj[oa]
    menos|discord\\w*|ruim|pior|baix[oa]|desaccord|mauvais\\w*|mecontent\\w*|faible|moins|schlecht\\w*|schwer|schwierig
    lehne|ablehn\\w*|niedrig|gering|disaccordo|insoddisf\\w*|oneens|on(?:tevreden|belangrijk|waarschijnlijk)|slecht
    katılmıyorum|плохо|buruk|hate\\w*|hurts?|short|illegal|deficiente|mangelhaft|scars[oa]|cattiv[oa]|peggi\\w+|bass[oa]|meno
    insufficiente|slechter|moeilijk|laag|minder|onvoldoende|desacord|dolenta?|malament|pitjor|baixa?|menys
""")
_GOOD = pattern("""
    agree\\w*|satisf\\w*|approv\\w*|like|favou?r\\w*|support\\w*|good|well|better|strong|positiv\\w*|easy|easier
    high(?:er)?|more|increas\\w*|improv\\w*|true|above|large(?:r)?|fast(?:er)?|likely|importan\\w*|useful|helpful|happy
    comfortable|confident|effective|interested|familiar|concerned|valuable|optimist\\w*|conservative|right|warm|yes
    acuerdo|buen[oa]|bien|mejor|facil\\w*|alt[oa]|mas|concord\\w*|bo[am]|melhor|d?accord[o]?|bon(?:ne)?|elevee?|plus|gut
    zufrieden|wichtig|zu|leicht|hoch|soddisf\\w*|eens|tevreden|goed|соглас\\w*|хорошо|setuju|baik|puas|si|sim|oui|ja|tak
    katılıyorum|zgadzam|love\\w*|help\\w*|long|legal|exceed\\w*|buon[oa]|bene|megli\\w+|miglior\\w+|piu|beter|hoog|meer
    (?:ge)?makkelijk|belangrijk|voldoende|d?acord|bona|millor
""")
# Each strength's words. The first match counts, so phrases come before the words in them.
_STRENGTHS = {
    3.5: """
        (?:almost|nearly) always|casi siempre|quase sempre|presque toujours|fast immer|most of the time|very much
        nearly every day
    """,
    0.3: "once or twice",
    0.5: """
        slight(?:ly)?|(?<!quite )a (?:little|bit|few)|mild(?:ly)?|lean\\w*|minor|un po[cu]c?o?|ligeramente|un peu
        ein wenig|een beetje|un po|una mica|leggermente
    """,
    0.7: """
        occasional\\w*|once in a while|ocasional\\w*|gelegentlich|de vez en cuando|small extent|basic|beginner|novice
        de temps en temps|af en toe|from time to time|now and (?:then|again)|ab und zu
    """,
    1.0: """
        somewhat|some|sometimes|partly|partial\\w*|several|tend to|probably|possibly|maybe|fair(?! amount)|algo
        alguna?s?|a veces|as vezes|parcialmente|mas bien|plutot|parfois|eher|etwas|manchmal|teilweise|soms|enigszins
        raczej|иногда|скорее|kadang|cukup|qualche volta|a volte|talvolta|in parte|(?:de|a) vegades|mes aviat|eerder
    """,
    1.3: "moder[ae][td]\\w*|half|adequate|acc?eptable|satisfactory|intermediate|competent|razoavel\\w*",
    1.6: """
        fairly|rather|pretty|fair amount|assez|abbastanza|redelijk|reasonably|befriedigend|below|above|discreto|tamelijk
    """,
    2.4: "quite|mostly|largely|considerabl\\w*|bastante?|ziemlich|uberwiegend|advanced|proficient|many|forca",
    4.0: """
        extreme\\w*|completely|totally|entirely|absolute\\w*|fully|definitely|always|all (?:of )?the time|excellent\\w*
        outstanding|essential|critical|vital|terrible|awful|horrible|great deal|constantly|expert|extrema\\w*
        total(?:mente|ement)|completament?e|completement|plenamente|siempre|sempre|excelente|otim[oa]|pesim[oa]
        pessim[oa]|muchisimo|tout a fait|toujours|voll\\w*|ausserst|immer|helemaal|volledig|altijd|всегда|полностью
        совершенно|selalu|helt|(?<!at )all|certain|hate|love|ottim[oa]|eccellente|del tutto|moltissimo|uitstekend
        totalment|completament|moltissim
    """,
    3.0: """
        very|strongly|strong(?= )|top|highly|much|a lot|lots|great(?:ly)?|far|significant\\w*|major|serious|huge
        severe\\w*|most|usually|muy|much[oa]s?|muit[oa]s?
        fortemente?|tres|beaucoup|sehr|stark|viel|meistens|molto|zeer|heel|erg|очень|sangat
        mycket|meget|zdecydowanie|bardzo|kesinlikle|cok|molta?|veel|meestal
    """,
    2.0: """
        often|frequent\\w*|regularly|a menudo|frecuente\\w*|souvent|oft|haufig|spesso|vaak|часто|sering|sovint
        regelmatig
    """,
}
_STRENGTH_PATTERNS = [(strength, pattern(words)) for strength, words in _STRENGTHS.items()]
_OFF_SCALE = pattern(r"""
    (?:do not|dont|did not|didnt|have not|havent|not|never) (?:yet )?(?:used?|have|had|tried|attend\w*|visit\w*|heard)
    (?:it )?depends|depende|no (?:lo |la )?(?:uso|utilizo|conozco)|nao (?:uso|utilizo|conheco)|(?:kenne|nutze) ich nicht
""")
_WORST = pattern("terrible|awful|horrible|pesim[oa]|pessim[oa]")
_ALMOST = pattern("almost|nearly|hardly ever|casi|quase|presque|fast|quasi|bijna|gairebe")
_STRONGER = re.compile(r"(?:very|far|much|muy|muito|tres|sehr|molto?|zeer|heel) ")
_ALWAYS = pattern("constantly|always|all the time|constantemente|siempre|sempre")
_PERIODS = [
    (1 / 24, pattern("hourly|hours?|horas?|heures?|stunden?|uur")),
    (1 / 1440, pattern("min|mins|minut\\w+")),
    (365, pattern("yearly|annual\\w*|years?|yrs?|anos?|ans?(?= |$)(?<!a an)(?<!^an)|annees?|jahr\\w*|anual\\w*")),
    (365, pattern("(?:all|l)?ann[oi]|jaar\\w*|jaren|lany|anys")),
    (91, pattern("quarterly|quarters?|trimestr\\w*")),
    (30, pattern("monthly|months?|mes(?:es)?|mensu\\w*|mois|monat\\w*|mes[ei]|mesos|maand\\w*")),
    (14, pattern("fortnight\\w*|biweekly|quincenal\\w*")),
    (7, pattern("weekly|weeks?|seman\\w*|semaines?|wochen?|wochentlich|settiman\\w*|wekelijks|weken|setman\\w*")),
    (1, pattern("daily|days?|everyday|dias?|diari\\w*|jours?|tage?|taglich|giorn[oi]|dag(?:en|elijks)?|dies")),
]
_LESS = pattern("""
    less|under|fewer|below|up to|younger|menos|menor|hasta|moins|unter|weniger|bis|ate|almost|nearly|casi|meno|minder
    menys
""")
_MORE = pattern("more|over|above|older|plus|mas|mayor|mais|ue?ber|mehr|piu|oltre|meer")
_TIMES = {"once": 1, "one": 1, "twice": 2, "two": 2, "couple": 2, "few": 2.5, "three": 3, "several": 3.5, "varias": 3.5}
_TIMES |= {
    "four": 4,
    "five": 5,
    Kind.MULTIPLE: 3.5,
    "many": 5,
    "most": 0.7,
    "ten": 10,
    "plusieurs": 3.5,
    "mehrmals": 3.5,
}
_TIMES |= {"qualche": 2.5, "algunas": 2.5, "quelques": 2.5, "diverses": 3.5, "meerdere": 3.5, "paar": 2.5}
_RATE = pattern("""
    \\w+ly|every\\w*|once|twice|times?|per|a (?:day|week|month|year)|ve(?:z|ces|zes)|fois|\\w*mals?|\\w+mente|\\w+lich
    diario|volt[ae]|keer|\\w+lijks|cops?|vegad\\w+|pro|\\dx|cada|tod[oa]s|tous|tutti|ogni|jeden|elke
""")


def _head(answer: str) -> str:
    """An answer without the explanation that follows it."""
    return plain(re.split(r"\s[-–—/]+\s|\s\(|: ", answer)[0]) or plain(answer)


def is_off_scale(answer: str) -> bool:
    """Whether an answer, among ratings, says that there is nothing to rate."""
    return bool(_OFF_SCALE.search(plain(answer)))


def is_aside(answer: str) -> bool:
    """Whether an answer is worded as those beside a scale are: "No basis to judge", "Heard of, no opinion"."""
    text = plain(answer)
    return len(text.split()) > 2 and not _MIDDLE.search(text) and (_place(text) is None or bool(_NEGATED.search(text)))


def _place(text: str) -> float | None:
    strength = next((value for value, words in _STRENGTH_PATTERNS if words.search(text)), None)
    if strength and (stronger := _STRONGER.match(text)):
        # "Far too much" is beyond "Too much".
        strength += 0.1 * any(words.search(text[stronger.end() :]) for _, words in _STRENGTH_PATTERNS)
    if _MIDDLE.search(text) and not (re.search("average|medi[ao]", text) and len(text.split()) > 1):
        return 0.0
    if _NONE.search(text):
        return -4.5 if _ALMOST.search(text) else -5.0
    bad = bool(_BAD.search(text) or _WORST.search(text))
    if _LITTLE.search(text) and not bad:
        return -1.5 if _STRONGER.match(text) else -1.0
    negated = bool(_NEGATED.search(text))
    if strength is None and not bad and re.fullmatch(r"(?:no|not an?) \w+", text):
        return -4.0
    if strength is None and not (bad or negated or _GOOD.search(text)):
        return None
    return (strength or 2.0) * (-1 if bad != negated else 1)


def places(answers: Sequence[str]) -> list[float | None]:
    """Each answer's place on a scale of agreement, quality, amount or frequency; None if it has none."""
    heads = [_head(answer) for answer in answers]
    # "No effect" is the bottom of "low, high", and the middle of "negative, positive".
    if any(re.search("negativ|decreas|wors", head) for head in heads):
        heads = ["neutral" if re.fullmatch(r"no \w+", head) else head for head in heads]
    heads = _without_shared_pole(heads)
    found = [_place(head) if len(head.split()) <= 12 else None for head in heads]
    vocabulary = {word for head, place in zip(heads, found, strict=True) if place is not None for word in head.split()}
    for index, head in enumerate(heads):
        # A bare "Relevant" takes its place from "Very relevant", and "Irrelevant" is its opposite.
        opposite = any(re.sub("^(?:dis|des|in|im|ir|il|on|mis|nie)", "", w) in vocabulary - {w} for w in head.split())
        place = found[index]
        if place is None and (opposite or (head and set(head.split()) <= vocabulary)):
            place = 2.0
        found[index] = -abs(place) if place and opposite and not _NEGATED.search(head) else place
    return _two_sided(heads, found)


def _without_shared_pole(heads: list[str]) -> list[str]:
    """From "Not at all harmful" to "Very harmful", a scale measures how much, and harm is not its low end."""
    words = [head.split() for head in heads]
    shared = (
        {word for word in words[0] if _BAD.fullmatch(word) and all(word in other for other in words)} if words else ()
    )
    if len(heads) < 3 or not shared:
        return heads
    return [" ".join("important" if word in shared else word for word in head) for head in words]


def _two_sided(heads: Sequence[str], found: list[float | None]) -> list[float | None]:
    """Set apart two poles that are known only by their shared strengths: "Very quiet, Quiet, Noisy, Very noisy"."""
    poles: dict[str, dict[float, int]] = {}
    for index, head in enumerate(heads):
        strengths = ((value, words.sub("", head).strip()) for value, words in _STRENGTH_PATTERNS if words.match(head))
        strength, pole = next(strengths, (2.0, head))
        poles.setdefault(pole, {})[strength] = index
    # The pole that is known to be good is the high one; else the order is that of the alphabet.
    sides = sorted((pole for pole in poles if pole and len(poles[pole]) > 1), key=lambda p: (bool(_GOOD.search(p)), p))
    if len(sides) != 2 or poles[sides[0]].keys() != poles[sides[1]].keys() or any((place or 0) < 0 for place in found):
        return found
    if len(heads) > 2 * len(poles[sides[0]]) + 1:
        return found
    signed = {
        index: sign * value for sign, pole in zip((-1, 1), sides, strict=True) for value, index in poles[pole].items()
    }
    return [signed.get(index, 0.0 if not is_other(head) else None) for index, head in enumerate(heads)]


def _period(text: str) -> float | None:
    hits = [(found.start(), days) for days, words in _PERIODS if (found := words.search(text))]
    return min(hits)[1] if hits else None


def _amount(answer: str) -> float | None:
    """The first number in an answer, nudged by "under" or "over"."""
    text = plain(answer)
    digits = re.search(r"(\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?)\s?(k\b)?", answer, re.IGNORECASE)
    if digits:
        number = float(re.sub(r"[,. ](?=\d{3})", "", digits[1]).replace(",", ".")) * (1000 if digits[2] else 1)
    else:
        number = next((_TIMES[word] for word in text.split() if word in _TIMES), 1 if _period(text) else -1)
    if number < 0:
        return None
    less, more = "<" in answer or _LESS.search(text), re.search(r"[>+]", answer) or _MORE.search(text)
    return (number + 1e-9) * (0.999 if less else 1.001 if more else 1)


def frequencies(answers: Sequence[str]) -> list[float | None]:
    """Times a day, for answers such as "Weekly" and "Several times a month"."""
    found: list[float | None] = []
    for head in map(_head, answers):
        period, amount = _period(head), _amount(head)
        if period and amount and _RATE.search(head):
            spaced = re.search(r"every (?!day|week|month|year)", head)
            found.append(1 / (period * (2 if amount < 2 else amount)) if spaced else amount / period)
        elif _NONE.search(head) or _NEGATED.search(head):
            found.append(0.0)
        elif _ALWAYS.search(head):
            found.append(1e4)
        else:
            seldom, sometimes = _LITTLE.search(head) or _LESS.search(head), re.search("oc+asional", head)
            found.append(5e-5 if seldom else 1e-4 if sometimes else None)
    return found if sum(bool(value and 1e-4 < value < 1e4) for value in found) > 1 else [None] * len(found)


def amounts(answers: Sequence[str]) -> list[float | None]:
    """Where each band starts, for answers such as "18-29", "Over $50,000" and "6 months to 1 year"."""
    timed = sum(bool(_period(plain(answer))) for answer in answers) >= max(2, len(answers) - 1)
    found: list[float | None] = []
    for answer in answers:
        amount = _amount(answer)
        unit = (_period(plain(answer)) or 1) if timed else 1
        found.append(amount * unit if amount else -1.0 if _NONE.search(plain(answer)) else None)
    return found
