"""Who chooses what: the answers to one question, by the demographic groups that give them."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from chimap.analysis.outcomes import Outcome, is_unprompted_vote, main_choice
from chimap.analysis.plan.profile import Profile
from chimap.analysis.plan.worth import Appraiser, is_of_household
from chimap.lexicon import is_yes_or_no, places, plain
from chimap.lexicon.amounts import is_amount
from chimap.lexicon.shortening import LONGEST_LABEL
from chimap.lexicon.vocabulary import words
from chimap.survey.detect.demographics import SUBJECTS
from chimap.survey.detect.naming import has_wording, is_code, is_coded
from chimap.variables import Kind, Question

_FEWEST_ANSWERS, _FULL_LIST, _LEAST_ASKED, _ENOUGH_PEOPLE = 3, 6, 0.5, 400
_FEWEST_GROUPS, _MOST_GROUPS, _BANDS, _LONGEST_LIST, _MOST_POINTS = 6, 18, 4, 14, 30
_MOST_LETTERS, _SHORT_LIST = 300, 7
_OF_AN_OUTCOME, _OF_A_LATER_ONE, _OF_ANOTHER = 1.15, 0.01, 0.75


def worth_of_choice(profile: Profile, appraiser: Appraiser) -> float:
    """Most for the vote or the brand. Any other needs a full list of short names, since steps would only line up."""
    question = profile.question
    is_asked = profile.size >= _LEAST_ASKED * profile.whole.respondents and has_wording(question)
    if not is_asked or not has_names(question) or profile.first_file or profile.common < _FEWEST_ANSWERS:
        return 0
    worth = min(profile.size / _ENOUGH_PEOPLE, 1) ** 0.5 * min(_LONGEST_LIST / profile.common, 1)
    if profile.kind is Kind.MULTIPLE and not _has_one_base(profile):
        return 0
    if outcome := main_choice(question):
        place = list(Outcome).index(outcome) + len(Outcome) * is_unprompted_vote(question)
        return (_OF_AN_OUTCOME - _OF_A_LATER_ONE * place) * worth
    options = question.valid_options
    graded = sum(
        place is not None or any(map(str.isdigit, option))
        for option, place in zip(options, places(options), strict=True)
    )
    if question.alternative is Kind.SCALE or 2 * graded >= len(options) or any(map(is_yes_or_no, options)):
        return 0
    if _is_circumstance(question) or appraiser.is_among_demographics(profile):
        return 0
    room = min(LONGEST_LABEL / fmean(map(len, options)), 1)
    return _OF_ANOTHER * worth * room * min(profile.common / _FULL_LIST, 1)


def _has_one_base(boxes: Profile) -> bool:
    """A box that only some were shown would lie with their groups."""
    first, *others = (part.base for part in boxes.whole.variable(boxes.question).breakdowns.values())
    return all(np.array_equal(first, other) for other in others)


def _is_circumstance(question: Question) -> bool:
    """Whether it says who people are, as their household or their trade does. Anyone knows how that goes with age."""
    wording = plain(question.wording)
    is_named = any(words(f"roles.{subject}").search(wording) for subject in SUBJECTS)
    is_own = is_of_household(question) or (is_named and not words("roles.opinion").search(wording))
    return bool(is_own) or any(words("wording.life_stage").match(plain(option)) for option in question.valid_options)


def has_names(question: Question) -> bool:
    """Whether most of its answers are words, and not codes."""
    names = [question.short_name(key) for key in question.keys] if question.items else question.valid_options
    return 2 * sum(name.isdecimal() or (is_code(name) and not name.isalpha()) for name in names) < len(names)


def is_legible(question: Question) -> bool:
    """Whether its groups have names or are bands, as "3" and "DE7" have not."""
    return has_names(question) or (any(map(is_amount, question.valid_options)) and not is_coded(question))


def banner(demographics: Sequence[Profile], answers: int) -> list[Profile]:
    """Of some demographics, the most used first, those whose groups have names and room; or none, if they are few."""
    chosen, count, letters = [], 0, 0.0
    # A long list, such as ten levels of schooling, must leave room for the short ones.
    for profile in sorted(demographics, key=lambda each: each.kind is not Kind.NUMBER and each.common > _SHORT_LIST):
        if profile.kind is Kind.NUMBER:
            groups, is_named = _BANDS, not words("roles.place").search(plain(profile.question.wording))
        else:
            groups, is_named = profile.common, is_legible(profile.question)
        length = groups * fmean(min(len(name), LONGEST_LABEL) for name in profile.question.valid_options or [""])
        has_room = count + groups <= min(_MOST_GROUPS, _MOST_POINTS - answers) and letters + length <= _MOST_LETTERS
        if is_named and has_room and not (profile.first_file or profile.is_lopsided):
            chosen.append(profile)
            count, letters = count + groups, letters + length
    return [profile for profile in demographics if profile in chosen] if count >= _FEWEST_GROUPS else []
