"""What a question's wording or name hints at, where its values leave the kind open."""

import re

from chimap.lexicon.words import pattern, plain
from chimap.survey.sheet import Column

MULTIPLE = pattern("""
    all (?:that|which|those that) appl\\w+|(?:select|check|tick|choose|mark|pick) (?:all|up to|any|as many|multiple)
    multiple (?:answers?|responses?|choices? possible)|(?:select|choose|tick) more than one|todas (?:las|as) que
    todos los que|(?:varias|mas de una|mais de uma) (?:op|resp)\\w+|plusieurs (?:reponses|choix)|mehrfach\\w*
    alle zutreffenden|meerdere antwoorden|(?:piu|mes d?una) r[ie]spost\\w+|r[ie]sp(?:ue|o)sta multipl\\w+
""")
RANKING = pattern("""
    rank\\w*|order of|in order|(?:1st|2nd|first|second) choice|orden\\w*|classe[zr]|classement|rang\\w*|reihenfolge
    priorit\\w+
""")
RATING = pattern("""
    rat(?:e|ing)|scale|(?:dis)?agree\\w*|satisf\\w*|likel\\w+|recommend\\w*|importan\\w+|extent|nps|likert|confiden\\w+
    trust\\w*
    how (?!many|much (?:do you (?:pay|earn|spend)|money|time)|old|long|did|do |does|would|are|were|was|is|ha)\\w+
    escala|acuerdo|califi\\w+|valor\\w+|que tan|avali\\w+|concord\\w+|echelle|accord|evalu\\w+|skala|zufrieden\\w*
    bewert\\w+|d?accordo|soddisf\\w+|tevreden\\w*|in hoeverre|^i (?:am|feel|think|have|would|like|find)|^my
""")
DEGREE = pattern("""
    how (?:often|frequently|much|well|likely|important|satisfied|\\w+ (?:are|is|do) (?:you|it)|would you rate)
    to what (?:extent|degree)|con que frecuencia|en que medida|dans quelle mesure|wie (?:oft|haufig|sehr)|in hoeverre
""")
CHOICE = re.compile(
    r"^(?:\w*\d\w* )*(?:which|who|where|cual|quel(?:le)?|welche\w*) (?!.*\b(?:scale|rat[ei]|satisf|agree|extent))"
)
NOMINAL = re.compile(
    r"^(?:region|state|province|district|country|county|municipality|constituency|race|ethnic(?:ity| group)|religion"
    r"|marital|occupation|employment|industry|sector|department|nationality|gender|party)(?: code| status)?$"
)
COUNT = pattern("""
    how (?:many|old)|how much (?:do you (?:pay|earn|spend)|money)|number|num|nb|count|sum|total|age|years?|amount
    \\w*size
    people|persons|members|rooms|hours?|days?|minutes?|times|children|kids|cuant[oa]s|quant[oa]s|numero|edad
    idade|combien|nombre de|anzahl|wie viele?|alter|adults|\\w+ no$|^no of|^n \\w+
""")
_HOW_MANY = pattern("""
    how (?:many|old)|number of(?!.* (?:is|are|was|were) \\w+$)|your age
    in (?:years|hours|days)|cuant[oa]s|quant[oa]s|combien|wie viele?
""")
OPEN = pattern("""
    why|explain|describe|comments?|specify|suggestions?|feedback|own words|anything else|elaborate|tell us|oe|verbatim
    open|por que|porque|comentarios?|sugerencias?|pourquoi|commentaires?|warum|kommentare?|anmerkungen
""")
SPECIFY = pattern("""
    specify|specified|write in|please state|other text|oth|othertext|others? ?\\d*$|^other|especifi\\w+|precise[rz]
    otr[oa]s?$|autres?$|outr[oa]s?$|sonstiges?|if other
""")


def words_of(*texts: str) -> str:
    """Names and wording as plain words: "hhSize_2" gives "hh size 2"."""
    return plain(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)", " ", " ".join(dict.fromkeys(texts))))


def says(cue: re.Pattern[str], column: Column) -> bool:
    """Whether a column's name, wording or item holds a cue."""
    texts = [words_of(text) for text in {column.header, column.wording, column.item} if text]
    if cue is COUNT:
        # "Age" or "days" marks a count in a short name, but can be any part of a sentence.
        brief = [text for text in texts if len(text.split()) <= 6 and not re.search(r" (is|are|was|were) \w+$", text)]
        return any(map(_HOW_MANY.search, texts)) or any(map(COUNT.search, brief))
    return any(map(cue.search, texts))
