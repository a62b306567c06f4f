"""Open answers: a column of what people typed, as against options that they chose."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from chimap.lexicon import is_no, is_not_asked, is_nothing, is_reserved_code, is_yes, plain
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MANY_ANSWERS, Profile, offered
from chimap.survey.detect.rules import Proposal, Strength
from chimap.survey.sheet import Hint
from chimap.tables.limits import FEWEST_NAMED
from chimap.variables.question import Kind, Role

LONE_SHARE = 0.45
"""A column is open text if so many of its respondents gave an answer that nobody else gave."""
EASING = 0.6
"""Each other sign of open text multiplies that share by this."""
FEWEST_ANSWERS = 10
"""Fewer answers, or fewer lone ones, show little."""
MOST_OPTIONS = 1_000
MOST_CODES_IN_TEXT = 4
"""More different numbers than this, and one in a hundred answers, are what people typed."""
_IN_ORDER, _RETYPED_SHARE, _SHORT_ANSWER = 0.95, 0.03, len("yes")
_FILLER = re.compile(r"[-._]|-\d{1,3}")


def stated_text(profile: Profile) -> Proposal | None:
    """The file says that answers were typed, and they are not all numbers."""
    is_text = profile.first.kind is Kind.TEXT and len(profile.numbers) < len(profile.valid)
    return (
        _text(profile, "typed answers", Strength.STATED)
        if is_text or profile.first.role is Role.OTHER_SPECIFY
        else None
    )


def varied_text(profile: Profile) -> Proposal | None:
    """Too many answers differ for them to be options."""
    if profile.is_numeric or profile.first.kind in (Hint.CLOSED, Kind.SINGLE) or not _is_varied(profile):
        return None
    return _text(profile, f"{len(profile.valid):,} different answers among {profile.valid.total():,}", Strength.LIKELY)


def numbered_text(profile: Profile) -> Proposal | None:
    """Typed answers that were each given a code, in the order of the alphabet. A list would have unused options."""
    is_all_used = len(profile.first.labels) <= len(profile.tally) + 1
    if profile.is_grid or len(profile.tally) <= MANY_ANSWERS or not is_all_used:
        return None
    said = profile.valid
    lone = sum(count == 1 and len(answer.split()) >= 3 for answer, count in said.items())
    initials = [plain(label)[:1] for label in profile.first.labels.values() if label in said]
    is_sorted = sum(a <= b for a, b in pairwise(initials)) >= _IN_ORDER * (len(initials) - 1)
    if lone <= max(MANY_ANSWERS, LONE_SHARE * said.total()) or not is_sorted:
        return None
    return _text(profile, "typed answers, each with a code of its own", Strength.LIKELY)


def _text(profile: Profile, reason: str, strength: Strength) -> Proposal:
    column = profile.first
    # "Don't know" is something to say in an open answer; only codes and "N/A" are set aside.
    codes = [
        a for a in profile.question.non_answers if a in column.non_answers or re.match(r"-|\d+$", a) or is_not_asked(a)
    ]
    # A dash, a code or whatever is declared missing is what files write where nobody wrote.
    declared = (cell for cell in column.tally if cell in column.non_answers and not is_not_asked(cell))
    fillers = sorted({*filter(_FILLER.fullmatch, column.tally), *_codes_among_words(column.tally), *declared})
    is_unsure = column.tally.total() < FEWEST_ANSWERS and not column.kind
    doubt = "Too few answers to tell open text from options." if is_unsure else None
    question = replace(profile.base, kind=Kind.TEXT, reason=reason, doubt=doubt)
    non_answers, recode = tuple(dict.fromkeys((*codes, *fillers))), tuple((filler, "") for filler in fillers)
    return Proposal(replace(question, non_answers=non_answers, recode=recode), strength)


def _codes_among_words(tally: Counter[str]) -> list[str]:
    """The bare numbers that several have in place of a sentence. Among names, "3" may be a brand."""
    numbers = [cell for cell in tally if cell.isdecimal()]
    repeated = [cell for cell in numbers if tally[cell] >= FEWEST_NAMED]
    if not repeated or len(numbers) > MOST_CODES_IN_TEXT + len(tally) // 100:
        return []
    are_sentences = 2 * sum(len(cell.split()) >= 3 for cell in tally) > len(tally)
    return [cell for cell in repeated if are_sentences or is_reserved_code(cell)]


def _is_varied(profile: Profile) -> bool:
    empty = {a for a in profile.stock_words if is_no(a) or is_nothing(a) or not re.search(r"\w", a)}
    if len(profile.valid) <= 2:
        empty.update(filter(is_yes, profile.valid))
    said = Counter({answer: count for answer, count in profile.valid.items() if answer not in empty})
    size, lone, is_open = said.total(), list(said.values()).count(1), profile.first.kind is Hint.OPEN
    # Many people give the same word or two to "What is the main problem?".
    if len(said) > (MANY_ANSWERS if is_open else MOST_OPTIONS):
        return True
    if not lone:
        return False
    if _are_retyped(said):
        return True
    is_invited = is_open or profile.says(cues.OPEN) or profile.says(cues.SPECIFY)
    is_wordy = sum(len(answer.split()) for answer in said) >= 3 * len(said)
    if size < FEWEST_ANSWERS:
        return lone >= size * LONE_SHARE / EASING and (
            is_invited or (is_wordy and (lone == size > 1 or lone > 3)) or 2 * lone > FEWEST_ANSWERS
        )
    is_scattered = sum(said[answer] for answer in offered(said)) < size / 2
    takes_write_ins = profile.sheet.write_ins
    if lone < FEWEST_ANSWERS * (3 if takes_write_ins and not is_scattered else 1):
        return lone >= size * LONE_SHARE
    # Where a file takes no write-ins, a list of options leaves no tail of lone answers.
    return lone >= size * LONE_SHARE * EASING ** (is_invited + is_wordy + is_scattered + 2 * (not takes_write_ins))


def _are_retyped(said: Counter[str]) -> bool:
    """Whether many lone answers hold the commonest one among other words. As an option, it would be undercounted."""
    ((commonest, _),) = said.most_common(1)
    lone = [f" {plain(answer)} " for answer, count in said.items() if count == 1]
    holding = sum(f" {plain(commonest)} " in answer for answer in lone) if len(commonest) > _SHORT_ANSWER else 0
    return holding >= max(FEWEST_ANSWERS, _RETYPED_SHARE * said.total())
