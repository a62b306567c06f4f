"""Columns that are not questions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from chimap.lexicon import is_no, is_non_answer, is_not_asked, is_other, is_yes, is_yes_or_no
from chimap.lexicon.shortening import unnumbered
from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.design import MOST_CELLS, is_design, is_language
from chimap.survey.detect.numeric import MOST_CODES
from chimap.survey.detect.rules import Proposal, Strength, resolve
from chimap.survey.detect.scales import order_words
from chimap.survey.detect.times import EARLIEST_DATE, are_moments, are_times_of_day
from chimap.survey.detect.weighting import weight_evidence
from chimap.survey.sheet import Column, Hint
from chimap.variables.question import Kind, Question, Role

VARIED = 0.5
"""Different answers for each respondent, past which a column tells people apart."""
NEARLY_ALL = 0.95
SOME_CELLS = 0.3
"""This share of e-mail addresses is enough."""
MOST_CHOICES = 20
"""With no more answers than this, "Party ID" or "Address" may be a question."""
FEWEST_IDENTIFIERS = 8
CODE_DIGITS, PHONE_DIGITS = 9, 7
"""Numbers of one such length that are not round are no quantities; the second, under a telephone's name."""
NAME_WORDS = 3
FEWEST_NAMES = 100
"""First names recur, but so many different answers under a heading that says "name" are no options."""
ANSWERS_READ = 200
"""Only the commonest answers are matched, which is quick."""
MOSTLY_PASSED = 0.6
"""The least share who give the answer that an attention check asks for."""
_CLOCK = re.compile(r"\d\d?[:h][0-5]\d(?: ?[AaPp]\.?[Mm]\.?)?")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_NAME_LIKE = "Its cells look like people's names, so it is in no output. Places and job titles can look the same."
_FULL_NAME = re.compile(r"(?:[^\W\d]+, )?[^\W\d]+(?:(?:\.? +|[.'’-])[^\W\d]+){0,5}\.?")
_DAY = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ,]+\d{2,4}|[A-Za-z]{3,9} \d\d?,? \d{4})"
)
# What most cells of a column look like: the pattern, its role and the reason.
_BY_VALUE = [
    (re.compile(r"\d{1,3}(\.(\d{1,3}|[*x]+)){3}|([\da-f]{0,4}:){4,7}[\da-f]{0,4}"), Role.PERSONAL, "IP addresses"),
    (re.compile(r"-?\d{1,3}\.\d{4,}[ ,;]+-?\d{1,3}\.\d{4,}.*"), Role.PERSONAL, "places on the map"),
    (
        re.compile(r"\+\d[\d ()-]{8,}|\(?\d{3}\)?[ -]\d{3}-\d{4}|\(?0\d{1,4}\)?(?:[ .-]\d{2,4}){2,4}"),
        Role.PERSONAL,
        "telephone numbers",
    ),
    (
        re.compile(rf"{_DAY}(?:[T ,]+(?:[上下]午 ?)?\d\d?[:.]\d\d.*)?|\d\d?:\d\d:\d\d\S*"),
        Role.METADATA,
        "dates or times",
    ),
    (re.compile(r"(?:\d+ ?(?:h|小?时|時間) ?)?\d+ ?(?:m|mins?|分) ?\d+ ?(?:s|secs?|秒)"), Role.METADATA, "durations"),
    (re.compile(r"https?://\S+|Mozilla/.*|\S+\.(?:jpe?g|png|m4a|mp[34])"), Role.PERSONAL, "links, files or browsers"),
    (re.compile(r"(?:uuid:)?[\da-fA-F]{8}(?:-?[\da-fA-F]{4}){3}-?[\da-fA-F]{12,}"), Role.IDENTIFIER, "identifiers"),
]
# What a whole name or wording says: the list of words, its role and the reason.
_BY_NAME = [
    ("roles.interviewer", Role.FIELDWORK, "the interviewer"),
    ("roles.fieldwork", Role.FIELDWORK, "a record of the fieldwork"),
    ("roles.identifier", Role.IDENTIFIER, "an identifier"),
    ("roles.personal", Role.PERSONAL, "personal data"),
    ("roles.record", Role.METADATA, "a record of the interview"),
]


def mark_metadata(columns: Sequence[Column]) -> list[Column]:
    """Mark weights, the language, identifiers, personal data and records of the fieldwork."""
    return [column if column.role or column.kind is Kind.MULTIPLE else _marked(column) for column in columns]


def role_by_name(name: str) -> Role | None:
    """The role that a column's name alone announces."""
    return next((role for named, role, _ in _BY_NAME if words(named).fullmatch(cues.words_of(name))), None)


def holds_interviewers(question: Question) -> bool:
    """Whether a question's answers are the interviewers, and not another record of the fieldwork."""
    names = (cues.words_of(text) for text in (question.name, question.wording))
    return question.role is Role.FIELDWORK and any(map(words("roles.interviewer").fullmatch, names))


def _marked(column: Column) -> Column:
    reading = resolve(_RULES, column)
    if reading is None:
        return column
    if reading.role is Role.OTHER_SPECIFY:
        return replace(column, kind=Hint.OPEN, role=reading.role)
    if reading.role is Role.PARADATA:
        return replace(column, role=reading.role, doubt=reading.doubt)
    return replace(column.ignored(reading.reason, reading.role), doubt=reading.doubt)


def _propose(role: Role, reason: str, strength: Strength = Strength.LIKELY, doubt: str | None = None) -> Proposal:
    return Proposal(Question("", (), Kind.IGNORED, role=role, reason=reason, doubt=doubt), strength)


def _names(column: Column) -> list[str]:
    return [cues.words_of(column.header), cues.words_of(unnumbered(column.wording))]


def _is_varied(column: Column) -> bool:
    return len(column.tally) > VARIED * column.tally.total()


def _weight(column: Column) -> Proposal | None:
    strength = weight_evidence(column)
    if strength in (None, Strength.WEAK):
        return None
    return _propose(Role.WEIGHT, "named or scaled as a weight is", Strength.SURE)


def _language(column: Column) -> Proposal | None:
    return _propose(Role.LANGUAGE, "the language of the interview") if is_language(column, _names(column)) else None


def _other_box(column: Column) -> Proposal | None:
    """Named as the text beside an "Other" option, mostly blank, and with no ticks or codes."""
    name = re.search(r"(?i)[_.\d](oth(?:er)?s?|(?:other)?_?(?:te?xt|specify))$", column.header)
    if (
        not name
        or column.kind not in (None, Hint.OPEN)
        or column.labels
        or 2 * column.filled.sum() > len(column.filled)
    ):
        return None
    top = [answer for answer, _ in column.tally.most_common(2)]
    typed = [not (is_yes_or_no(answer) or is_other(answer) or answer.isdecimal()) for answer in top]
    if not top:
        is_box = bool(re.search("(?i)xt|specify", name[1]))
    else:
        is_box = any(typed) and (len(top) == 1 or is_other(name[1]))
    return _propose(Role.OTHER_SPECIFY, "typed answers") if is_box else None


def _by_name(column: Column) -> Proposal | None:
    if column.item:
        is_personal = _is_varied(column) and role_by_name(column.item) is Role.PERSONAL
        return _propose(Role.PERSONAL, "personal data") if is_personal else None
    names = _names(column)
    if "(" in column.title and _is_varied(column) and role_by_name(column.title.partition("(")[0]) is Role.IDENTIFIER:
        return _propose(Role.IDENTIFIER, "an identifier")  # "Case ID (second wave)"
    for named, role, reason in _BY_NAME:
        # "Party ID" is a question; an identifier tells respondents apart.
        is_question = role is Role.IDENTIFIER and len(column.tally) <= MOST_CHOICES and not _is_varied(column)
        # So is "Are you making progress?", under the name "Progress".
        is_question |= role is Role.METADATA and "?" in column.wording and not words(named).fullmatch(names[1])
        if any(map(words(named).fullmatch, names)) and not is_question and not _is_item(column, role):
            return _propose(role, reason)
    return None


def _is_item(column: Column, role: Role) -> bool:
    """Whether a column called "Address" or "Supervisor" is something to tick or to rate."""
    if len(column.tally) > MOST_CHOICES:
        return False
    answers = [answer for answer in column.tally if not is_non_answer(answer)]
    if (
        role is Role.FIELDWORK
        and len(answers) > 2
        and all(any(map(says, filter(str.isalpha, answers))) for says in (is_yes, is_no))
    ):
        return True
    if role is Role.PERSONAL and len(answers) in (1, 2) and not _is_varied(column):
        return True
    if words("roles.duration").search(cues.words_of(column.title)) and not any(map(str.isdigit, "".join(answers))):
        return bool(answers)
    return not any(map(str.isdecimal, answers)) and order_words(answers).is_scale


def _by_cells(column: Column) -> Proposal | None:
    if column.tally.keys() & column.labels.values():
        return None
    commonest = {cell: count for cell, count in _commonest(column).items() if not is_not_asked(cell)}
    for cells, role, reason in [(_EMAIL, Role.PERSONAL, "e-mail addresses"), *_BY_VALUE]:
        if _mostly(cells, commonest, SOME_CELLS if cells is _EMAIL else MOST_CELLS):
            return _propose(role, reason)
    return None


def _commonest(column: Column) -> dict[str, int]:
    return dict(column.tally.most_common(ANSWERS_READ))


def _mostly(cells: re.Pattern[str], tally: dict[str, int], share: float) -> bool:
    return sum(count for value, count in tally.items() if cells.fullmatch(value)) > share * sum(tally.values())


def _record(column: Column) -> Proposal | None:
    """A name that could be a question's, over values that could not."""
    name = cues.words_of(column.header)
    if re.search(r"\d[a-z]?_DO(_|$)", column.header) and "?" not in column.title:  # as Qualtrics names it
        return _propose(Role.METADATA, "the order in which options were shown")
    if column.labels or not column.tally:
        return None
    if column.header.startswith("@_"):  # SPSS's spelling of the underscore that KoBo's own columns start with
        return _propose(Role.METADATA, "a record of the interview")
    if words("roles.date").search(name) and (column.numbers > EARLIEST_DATE).all():
        return _propose(Role.METADATA, "dates, stored as numbers")
    if len(column.tally) > MOST_CHOICES and are_moments(column):
        return _propose(Role.METADATA, "dates and times, stored as numbers")
    if "status" in name and all(words("roles.status").fullmatch(cues.words_of(value)) for value in column.tally):
        return _propose(Role.METADATA, "a record of the interview")
    return None


def _clock_times(column: Column) -> Proposal | None:
    if column.labels or len(column.tally) <= MOST_CHOICES:
        return None
    if _mostly(_CLOCK, _commonest(column), MOST_CELLS):
        return _propose(Role.METADATA, "times of day")
    is_timed = are_times_of_day(column) and not (cues.says(cues.CODE, column) or cues.says(cues.NOMINAL, column))
    return _propose(Role.METADATA, "times of day") if is_timed else None


def _contact(column: Column) -> Proposal | None:
    if column.labels or not (_is_varied(column) or len(column.tally) > FEWEST_NAMES):
        return None
    parts = [*re.split("[&/(,:]", unnumbered(column.title)), *re.findall(r"\d_(\w+)$", column.header)]
    is_named = any(role_by_name(part.rstrip(" 0123456789")) is Role.PERSONAL for part in parts)  # "First name 2"
    if not (is_named or cues.says(words("roles.contact"), column)):
        return None
    terse = sum(len(value.split()) <= NAME_WORDS for value in column.tally) > MOST_CELLS * len(column.tally)
    return _propose(Role.PERSONAL, "contact details") if terse and np.isnan(column.numbers).any() else None


def _long_numbers(column: Column) -> Proposal | None:
    """Telephone and document numbers that are stored as numbers, which only some may have given."""
    if column.labels or not _is_varied(column):
        return None
    commonest = dict.fromkeys(_commonest(column), 1)  # all who have none may write 0
    digits = median_low(map(len, commonest))
    is_phone = cues.says(words("roles.phone"), column)  # some give the area code, and some do not
    long = re.compile(r"\d+(?<!00)" if is_phone else rf"\d{{{digits}}}(?<!00)")
    if digits < PHONE_DIGITS or not _mostly(long, commonest, MOST_CELLS):
        return None
    is_long = is_phone or (digits >= CODE_DIGITS and len(commonest) >= FEWEST_IDENTIFIERS)
    return _propose(Role.PERSONAL, "telephone or document numbers") if is_long else None


def _full_names(column: Column) -> Proposal | None:
    """Whatever the heading: from most who replied, a few capitalised words of their own."""
    if column.labels or len(column.tally) < max(FEWEST_IDENTIFIERS, VARIED * column.tally.total()):
        return None
    commonest = _commonest(column)
    # Answers of one word recur more than first names do.
    is_unique = len(column.tally) >= NEARLY_ALL * column.tally.total()
    names = [value.split() for value in commonest if _FULL_NAME.fullmatch(value) and (is_unique or " " in value)]
    # Some type no capitals, and "de" or "van" has none.
    capitalised = sum(name[0][0].isupper() and name[-1][0].isupper() for name in names)
    are_names = len(names) > MOST_CELLS * len(commonest) and capitalised > VARIED * len(names)
    return _propose(Role.PERSONAL, "people's names", doubt=_NAME_LIKE) if are_names else None


def _attention_check(column: Column) -> Proposal | None:
    """An item that names the answer to give, which most then gave. Among ratings, it would top their battery."""
    if not column.tally or not words("roles.attention").search(cues.words_of(column.title, column.item)):
        return None
    [(answer, passed)], replied = column.tally.most_common(1), column.tally.total()
    doubt = (
        f"An attention check: {replied - passed:,} of {replied:,} did not answer {answer!r}, and are counted. "
        "To leave them out, use --among."
    )
    is_check = passed > MOSTLY_PASSED * replied
    return _propose(Role.PARADATA, "", Strength.SURE, doubt if passed < replied else None) if is_check else None


def _design(column: Column) -> Proposal | None:
    return _propose(Role.FIELDWORK, "the sample design") if is_design(column) else None


def _serial(column: Column) -> Proposal | None:
    """Many whole numbers that rise from row to row, though a household or a later wave may repeat them."""
    if len(column.tally) <= MOST_CODES or column.kind is Kind.NUMBER or (column.numbers % 1).any():
        return None
    if not all(map(str.isdecimal, column.labels.values())):
        return None
    steps = np.diff(column.numbers[column.cells.codes[column.filled]])
    is_rising = (steps > 0).sum() > NEARLY_ALL * np.count_nonzero(steps) and "?" not in column.title
    return _propose(Role.IDENTIFIER, "numbers that rise from row to row") if is_rising else None


def _is_phrase(value: str) -> bool:
    """Whether it has several parts, of which one is a word: "3 days", and not "F010 B"."""
    return " " in value and any(part.isalpha() and len(part) > 1 and not part.isupper() for part in value.split())


def _code_for_everyone(column: Column) -> Proposal | None:
    is_unique = len(column.tally) >= max(FEWEST_IDENTIFIERS, NEARLY_ALL * len(column.filled))
    if not is_unique or column.labels or column.kind in (Kind.NUMBER, Hint.OPEN):
        return None
    numbers = column.numbers
    if np.isnan(numbers).sum() > np.isfinite(numbers).sum():
        is_code = all(any(map(str.isdigit, value)) and not _is_phrase(value) for value in column.tally)
    else:
        # Codes are consecutive, in order, or as long as no quantity is.
        is_dense = len(numbers) > VARIED * np.ptp(numbers)
        is_rising = (np.diff(numbers[column.cells.codes[column.filled]]) > 0).mean() > MOST_CELLS
        is_long = all(re.fullmatch(r"\d{7,}", value) for value in column.tally)
        is_code = all(map(str.isdecimal, column.tally)) and bool(is_dense or is_rising or is_long)
    return _propose(Role.IDENTIFIER, "a different code for everyone") if is_code else None


def _tokens(column: Column) -> Proposal | None:
    """A panel's codes, which only its members have: all different, of one length, and no words."""
    if column.labels or len(column.tally) < max(MOST_CHOICES, NEARLY_ALL * column.tally.total()):
        return None
    commonest = _commonest(column)
    token = re.compile(rf"(?![\d.-]+$)[\w-]{{{max(median_low(map(len, commonest)), CODE_DIGITS)}}}")
    return _propose(Role.IDENTIFIER, "a different code for each") if _mostly(token, commonest, NEARLY_ALL) else None


_RULES = (
    _weight,
    _language,
    _design,
    _other_box,
    _attention_check,
    _by_name,
    _by_cells,
    _record,
    _clock_times,
    _contact,
    _full_names,
    _code_for_everyone,
    _tokens,
    _serial,
    _long_numbers,
)
