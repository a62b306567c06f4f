"""Columns that are not questions, and the part that a question plays."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimap.lexicon.words import is_no, is_non_answer, is_other, is_yes, pattern
from chimap.survey.detect import cues
from chimap.survey.detect.design import is_language, is_weight
from chimap.survey.detect.scales import MOST_STEPS, order_words
from chimap.survey.sheet import Column, Hint
from chimap.variables.question import Kind, Question, Role

_DAY = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ,]+\d{2,4}|[A-Za-z]{3,9} \d\d?,? \d{4})"
)
# What most cells of a column look like: the pattern, its role and the reason.
_BY_VALUE = [
    (re.compile(r"[^@\s]+@[^@\s]+\.\w+"), Role.PERSONAL, "e-mail addresses"),
    (re.compile(r"\d{1,3}(\.(\d{1,3}|[*x]+)){3}|([\da-f]{0,4}:){4,7}[\da-f]{0,4}"), Role.PERSONAL, "IP addresses"),
    (re.compile(r"-?\d{1,3}\.\d{4,}[ ,;]+-?\d{1,3}\.\d{4,}.*"), Role.PERSONAL, "places on the map"),
    (re.compile(r"\+\d[\d ()-]{8,}|\(?\d{3}\)?[ -]\d{3}-\d{4}"), Role.PERSONAL, "telephone numbers"),
    (re.compile(rf"{_DAY}(?:[T ,]+\d\d?[:.]\d\d.*)?|\d\d?:\d\d:\d\d\S*"), Role.METADATA, "dates or times"),
    (re.compile(r"https?://\S+|Mozilla/.*|\S+\.(?:jpe?g|png|m4a|mp[34])"), Role.PERSONAL, "links, files or browsers"),
    (re.compile(r"(?:uuid:)?[\da-fA-F]{8}(?:-?[\da-fA-F]{4}){3}-?[\da-fA-F]{12,}"), Role.IDENTIFIER, "identifiers"),
]
# What a whole name or label says.
_IDENTIFIER = pattern(r"""
    (?:resp\w*|case|record|participant|subject|user|person|session|submission|interview) ?(?:id|no|nr|num\w*|code|key)
    (?:\w+ ){0,2}(?:id|uuid|guid|identifier|identification number)|respondent|record|serial(?: number)?|\w?key|token
    id \w+|identifiant.*|idno|idnum|hhid|pid|uid|lfdn|folio|unnamed 0|row ?(?:id|number|names?)
""")
_PERSONAL = pattern(r"""
    (?:what is )?(?:(?:your|respondents?|participants?|contact) )?(?:(?:first|last|full|sur|family|given|user) ?)?name
    name optional|name of (?:the )?(?:respondent|participant|interviewee)|nombres?(?: completo| y apellidos?)?
    apellidos?|nome|nom|prenom|vorname|nachname|(?:your )?(?:e ?mail|street|home|postal|ip) ?addr(?:ess)?|address|ip
    (?:tele)?phone (?:number|no)|(?:\w+ )?(?:latitude|longitude|gps)|lat|lon|lng|date of birth|dob|zip
    (?:what is your )?(?:zip|postal|post) ?code
""")
_INTERVIEWER = pattern("""
    (?:name of (?:the )?)?(?:interviewer|enumerator|surveyor|supervisor)(?: name| id| code| number)?|encuestador
    entrevistador|enqueteur
""")
_FIELDWORK = pattern(r"""
    psu|upm|unidad primaria de muestreo|(?:\w+ ){0,3}(?:stratum|strata|sampling unit|variance unit)
    (?:interview|survey) mode|user agent
    collector(?: id| name)?|sample design .*|(?:\w+ ){0,2}stratification(?: variable)?
""")
_RECORD = pattern(r"""
    (?:(?:interview|survey|total) )?(?:start|end|completion|submit|submission|last modified) ?(?:date|time)(?: utc)?
    (?:date|time) (?:started|submitted|completed|taken|of interview)|time ?stamp|progress|finished|last ?page|referr?er
    (?:(?:interview|survey) (?:duration|length)|duration)(?: in \w+| \w+s)?
    (?:response|survey|completion) status|loi|length of interview|qtime|network id
""")
_BY_NAME = [
    (_INTERVIEWER, Role.FIELDWORK, "the interviewer"),
    (_FIELDWORK, Role.FIELDWORK, "a record of the fieldwork"),
    (_IDENTIFIER, Role.IDENTIFIER, "an identifier"),
    (_PERSONAL, Role.PERSONAL, "personal data"),
    (_RECORD, Role.METADATA, "a record of the interview"),
]
_STATUS = pattern("complete[d]?|partial|incomplete|disqualified|finished|in progress|terminated|screened out|overquota")
_CONTACT = pattern("e ?mail|phone number|your name|correo|courriel|contact (?:details|information|info)")
_OPINION = pattern("would you like|think|should|feel|believe|agree|important|opinion|support|interested|why")
_DEMOGRAPHIC = pattern("""
    age|aged|how old|born|birth|gender|sex|education\\w*|educ|edu|degree|schooling|income|earn|race|racial|ethnic\\w*
    marital|married|religio\\w*|occupation|employment|region|country|state of residence|province|nationality|urban\\w*
    rural|locat\\w*|household size|social (?:class|grade)|edad|sexo|genero|estudios|educacion|ingresos?|ocupacion|pais
    idade|escolaridade|renda|sexe|genre|diplome|revenus?|profession|alter|geschlecht|\\w*bildung\\w*|\\w*einkommen
    leeftijd|geslacht|eta|sesso
""")


def mark_metadata(columns: Sequence[Column]) -> list[Column]:
    """Mark weights, the language, identifiers, personal data and records of the fieldwork."""
    return [column if column.role or column.kind == Kind.MULTIPLE else _marked(column) for column in columns]


def role_by_name(name: str) -> str | None:
    """The role that a column's name alone announces."""
    return next((role for words, role, _ in _BY_NAME if words.fullmatch(cues.words_of(name))), None)


def holds_interviewers(question: Question) -> bool:
    """Whether a question's answers are the interviewers, and not another record of the fieldwork."""
    names = (cues.words_of(text) for text in (question.name, question.wording))
    return question.role == Role.FIELDWORK and any(map(_INTERVIEWER.fullmatch, names))


def _marked(column: Column) -> Column:
    names = [cues.words_of(text) for text in (column.header, re.sub(r"^\w{0,3}\d+\w?[.)]\s*", "", column.wording))]
    tally, size = column.tally, column.tally.total()
    if is_weight(column):
        return column.ignored("positive numbers under a weight's name", Role.WEIGHT)
    if is_language(column, names):
        return column.ignored("the language of the interview", Role.LANGUAGE)
    if column.kind in (None, Hint.OPEN) and _is_other_box(column):
        return replace(column, kind=Hint.OPEN, role=Role.OTHER_SPECIFY)
    varied = len(tally) > 0.5 * size
    for words, role, reason in _BY_NAME:
        named = any(words.fullmatch(name) for name in names) and not column.item
        # "Party ID" is a question; an identifier tells respondents apart.
        if (
            named
            and not _is_item(column, role)
            and (role != Role.IDENTIFIER or len(tally) > max(20, size / 20) or varied)
        ):
            return column.ignored(reason, role)
        if role == Role.PERSONAL and varied and column.item and words.fullmatch(cues.words_of(column.item)):
            return column.ignored(reason, role)
    if column.labels or not size:
        return column
    head = dict(tally.most_common(200))
    for cells, role, reason in _BY_VALUE:
        share = sum(count for value, count in head.items() if cells.fullmatch(value)) / sum(head.values())
        if share > (0.3 if "mail" in reason else 0.8):
            return column.ignored(reason, role)
    if re.search(r"\b(date|fecha|datum)\b", names[0]) and (column.numbers > 20_000).all():
        return column.ignored("dates, stored as numbers")
    if "status" in names[0] and all(_STATUS.fullmatch(cues.words_of(value)) for value in tally):
        return column.ignored("a record of the interview")
    terse = sum(len(value.split()) <= 3 for value in head) > 0.8 * len(head)
    if varied and terse and size > 3 and cues.says(_CONTACT, column) and np.isnan(column.numbers).any():
        return column.ignored("contact details", Role.PERSONAL)
    return column.ignored("a different code for everyone", Role.IDENTIFIER) if _is_identifier(column) else column


def _is_item(column: Column, role: str) -> bool:
    """Whether a column called "Address" or "Supervisor" is something to tick or to rate."""
    if len(column.tally) > 2 * MOST_STEPS:
        return False
    answers = [answer for answer in column.tally if not is_non_answer(answer)]
    if role == Role.PERSONAL and 0 < len(answers) <= min(2, column.tally.total() / 5):
        return True
    if re.search("(?i)length|duration", column.title) and not any(map(str.isdigit, "".join(answers))):
        return bool(answers)
    return not any(map(str.isdecimal, answers)) and order_words(answers).is_scale


def _is_other_box(column: Column) -> bool:
    """Whether a column is named as the text beside an "Other" option, and holds no ticks or codes."""
    name = re.search(r"(?i)[_.\d](oth(?:er)?s?|(?:other)?_?(?:te?xt|specify))$", column.header)
    if (
        not name
        or column.labels
        or column.filled.mean() > 0.5
        or (not column.tally and is_other(name[1]) and len(name[1]) < 7)
    ):
        return False
    top = [answer for answer, _ in column.tally.most_common(2)]
    marks = [is_yes(answer) or is_no(answer) or is_other(answer) or answer.isdecimal() for answer in top]
    return (len(top) < 2 and not any(marks)) or (len(top) == 2 and not all(marks) and is_other(name[1]))


def _is_identifier(column: Column) -> bool:
    size, numbers = column.tally.total(), column.numbers
    if (
        len(column.tally) < 0.98 * size
        or size < max(8, 0.9 * len(column.filled))
        or column.kind in (Kind.NUMBER, Hint.OPEN)
    ):
        return False
    if np.isnan(numbers).mean() > 0.5:
        return all(" " not in value and any(map(str.isdigit, value)) for value in column.tally)
    if not np.isfinite(numbers).all() or (numbers % 1).any():
        return False
    in_rows = numbers[column.cells.codes[column.cells.codes >= 0]]
    return bool(np.ptp(numbers) < 1.5 * size or (np.diff(in_rows) > 0).mean() > 0.9 or numbers.min() >= 1e6)


def add_roles(questions: Sequence[Question]) -> list[Question]:
    """Mark "other, specify" boxes and demographics."""
    marked = []
    for question in questions:
        texts = [cues.words_of(text) for text in (question.name, question.wording)]
        if question.role is None and question.kind == Kind.TEXT:
            lead = cues.words_of(question.wording.partition(":")[0])
            if any(
                cues.SPECIFY.search(text) and re.search(r"\b(oth|otr|autre|outr|sonst)", text)
                for text in (*texts, lead)
            ):
                question = replace(question, role=Role.OTHER_SPECIFY)
        elif question.role is None and question.kind != Kind.IGNORED and not question.is_grid:
            rating = question.kind in (Kind.SCALE, Kind.RANKING) and cues.RATING.search(texts[1])
            opinion = rating or _OPINION.search(texts[1])
            brief = [text for text in (*texts, cues.words_of(question.label)) if len(text.split()) <= 12]
            if not opinion and any(map(_DEMOGRAPHIC.search, brief)):
                question = replace(question, role=Role.DEMOGRAPHIC)
        marked.append(question)
    return marked
