"""How the report spells names, shares and lists."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from statistics import median
from typing import Literal

from chimap.lexicon import plain
from chimap.lexicon.shortening import Clause, Questionnaire, Wording, brief, capitalised, one_line, tidy
from chimap.lexicon.vocabulary import words
from chimap.survey import Question
from chimap.survey.detect.cues import words_of
from chimap.survey.detect.demographics import demographic_subject, is_of_another, subject_of_answers
from chimap.survey.detect.naming import has_wording, is_code
from chimap.translation import NO_BREAK, current_language, figure, labelled, mark, phrase, tr, trc, trn
from chimap.variables import Key, Kind, Role

STATEMENT = 6
"""An item of so many words needs no question before it."""
MOST_LETTERS, LONGEST_BEFORE = 1500, 72
"""The room on a map for the names of all its items, and for one name that an answer follows."""
_SHORT_NAME, _SHORT_LABEL, _LONGEST_INCOME = 2, 20, 25  # in words, and in letters
_ABBREVIATION = 4
_STEP_NUMBER = re.compile(r"^\d+ ?[-–=] (?=[^\W\d])")
_SUBJECTS = {"age": mark("Age"), "gender": mark("Gender"), "education": mark("Education")}
# Spanish has another "and" before the sound of an i, and another "or" before that of an o.
_I_SOUND, _O_SOUND = re.compile("h?i(?![aeou])", re.IGNORECASE), re.compile(r"h?o|8|11\b", re.IGNORECASE)


def question_name(question: Question) -> str:
    """What to call a question."""
    return tidy(question.title(Key(question.name)))


def part_names(parts: Sequence[tuple[Question, Key]]) -> list[str]:
    """The names of what is mapped together. Short items follow their question, unless all the others ask it too."""
    titles = {question: question_name(question) for question, _ in parts}
    names = [question.title(key) for question, key in parts]
    lengths = {q: median(len(q.title(key).split()) for key in q.keys) for q in titles if q.is_battery}
    apart = {q for q, length in lengths.items() if length < STATEMENT and has_wording(q)}
    apart = {q for q in apart if not all(title.startswith(titles[q]) for title in titles.values())}
    return [labelled(q.caption, name) if q in apart else name for (q, _), name in zip(parts, names, strict=True)]


def group_name(question: Question, questionnaire: Questionnaire) -> str:
    """What stands before a group: "Age" or "Household income", out of a whole question about it. Or else its label."""
    wording, label = plain(question.wording), question.caption
    if question.role is Role.DEMOGRAPHIC and not question.wording.endswith(" (2)"):
        label = label.removesuffix(" (2)").removesuffix(f" ({question.name})")  # the bands beside a number
    if question.role is Role.DEMOGRAPHIC and is_code(label) and label == question.name:
        return _from_code(label, demographic_subject(question, questionnaire))
    is_stated = not question.titles and plain(label) not in wording
    is_own = question.role is Role.DEMOGRAPHIC and not is_of_another(question)
    if (" " not in label and ":" not in label) or is_stated or not is_own:
        return label
    subject = demographic_subject(question, questionnaire)
    # A year of birth, and years at school, need their years.
    is_year, steps = words("periods.year").search(wording), question.valid_options
    if is_year and subject == "education" and 2 * sum(step[:1].isdecimal() for step in steps) >= len(steps):
        return phrase("Years of education")
    if is_year and subject == "age" and question.kind is Kind.NUMBER and label.count(" ") > _SHORT_NAME:
        return phrase("Year of birth") if words("roles.birth").search(wording) else label
    if subject in ("", "place", "origin") or (is_year and question.kind is Kind.NUMBER and subject in _SUBJECTS):
        return label
    term, qualifier = words(f"roles.{subject}"), words("roles.demographic_qualifier")
    said = questionnaire.said(Wording(question.wording, question.name))
    if subject in _SUBJECTS:
        if subject == "age" and words("roles.birth").search(wording):
            return label
        worded = [clause for clause in said if len(clause.plain) > 1]
        has_item = subject == "age" and not any(c.asks for c in said) and not all(term.search(c.plain) for c in worded)
        has_item = has_item and not term.fullmatch(plain(question.name))
        return label if has_item and subject_of_answers(question) != "age" else phrase(_SUBJECTS[subject])
    for clause in said if len(label) > _SHORT_LABEL else ():
        runs = groupby(clause.words, lambda word: any(each.fullmatch(word.plain) for each in (term, qualifier)))
        for run in (Clause(tuple(found)) for is_named, found in runs if is_named):
            if term.search(run.plain):
                name = min(capitalised(run.text), label, key=len)
                return phrase("Income") if subject == "income" and len(name) > _LONGEST_INCOME else name
    return label


def _from_code(code: str, subject: str) -> str:
    """ "Province" for "CPS_PROVINCE", and "Age" for "s_age"."""
    named = subject and words(f"roles.{subject}").search(words_of(code))
    if subject == "age" and words("roles.birth").search(words_of(code)):
        return phrase("Year of birth")
    if named and len(named[0]) > _ABBREVIATION:
        return capitalised(named[0])
    return phrase(_SUBJECTS[subject]) if named and named[0] == subject and subject in _SUBJECTS else code


def quote(text: object) -> str:
    """In the language's quotation marks, with its second kind inside."""
    opening, closing, inner = _quotation_marks(current_language())
    text = one_line(str(text))
    for outer, other in inner:
        text = text.replace(outer, other)
    return opening + text + closing


@cache
def _quotation_marks(language: str) -> tuple[str, str, list[tuple[str, str]]]:
    outer, inner = (marks.split("{text}") for marks in (tr("“{text}”"), tr("‘{text}’")))
    pairs = list(zip(outer, inner, strict=True))
    return outer[0], outer[1], pairs + [(a.replace(NO_BREAK, " "), b) for a, b in pairs if NO_BREAK in a]


def percent(share: float) -> str:
    """A whole percentage, which reaches 0% or 100% only when that is exact."""
    if 1e-9 < share < 0.005:
        return "<" + figure(0.01, ".0%")
    return ">" + figure(0.99, ".0%") if 0.995 <= share < 1 - 1e-9 else figure(share + 1e-9, ".0%")


def series(parts: Iterable[str], last: Literal["and", "or"] = "and") -> str:
    """A, B and C."""
    *first, final = list(parts) or [""]
    if not first:
        return final
    if last == "and":
        word = trc("before the sound of an i", "and") if _I_SOUND.match(final) else tr("and")
    else:
        word = trc("before the sound of an o", "or") if _O_SOUND.match(final) else tr("or")
    return f"{', '.join(first)} {word} {final}"


def joined(parts: Iterable[str]) -> str:
    """A; B; C."""
    return tr("; ").join(parts)


def counted(count: int, noun: str, plural: str = "") -> str:
    """1 map, 2 maps."""
    return trn("{count:,} " + noun, "{count:,} " + (plural or noun + "s"), count)


def p_text(p_value: float) -> str:
    """A p-value with no more digits than it deserves."""
    return (
        "p < " + figure(0.001, ".3f")
        if p_value < 0.0009
        else "p = " + figure(p_value, ".3f" if p_value < 0.1 else ".2f")
    )


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = one_line(text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", "…")) or not text else ".")


def spelled(number: float) -> str:
    """A number as it would be typed. Four digits may be a year."""
    return figure(number, ",.15g" if abs(number) >= 10_000 else ".12g")


def scale_ends(question: Question) -> tuple[str, str]:
    """What the low and the high end of a score are called."""
    if question.kind is Kind.RANKING:
        return tr("ranked low"), tr("ranked high")
    if question.kind is not Kind.SCALE or not question.steps:
        return tr("low"), tr("high")
    steps, names = sorted(question.steps, key=question.steps.__getitem__), brief(question.options)
    low, high = (
        _STEP_NUMBER.sub("", names[step]) if any(map(str.isalpha, step)) else f"{end} ({step})"
        for end, step in ((tr("low"), steps[0]), (tr("high"), steps[-1]))
    )
    return low, high
