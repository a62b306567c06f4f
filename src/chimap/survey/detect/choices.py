"""Options in words, where no file or form lists them."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from chimap.lexicon import fold, is_no, is_yes, places, plain, unaccented
from chimap.lexicon.steps import stems, subject, ungraded
from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MOST_STEPS, MOST_TYPED, Profile
from chimap.survey.detect.rules import Proposal, Strength, resolve
from chimap.survey.detect.scales import Order, order_by_use, order_words, step_counts
from chimap.survey.sheet import Hint
from chimap.tables.limits import FEWEST_NAMED
from chimap.variables.question import Kind, Question

RARE_SHARE = 0.01
"""An answer that fewer gave may be a write-in."""
FEWEST_WRITE_INS = 4
"""Fewer lone answers are rare options."""
_PERIODS = ("day", "week", "month", "year")
_INITIALLED = (("yes", "no"), ("male", "female"))


class _Options(NamedTuple):
    profile: Profile
    question: Question
    order: Order


def read_choices(profile: Profile) -> Question:
    """A scale if the words are graded, and else a choice among them."""
    variants = spelling_variants(profile.valid)
    variants |= {} if profile.first.labels else _typed_genders(profile.valid, variants)
    valid: Counter[str] = Counter()
    for answer, count in profile.valid.items():
        valid[variants.get(answer, answer)] += count
    question = replace(profile.question, recode=tuple(sorted(variants.items())))
    answers = [answer for answer, _ in valid.most_common()]
    least = max(2, RARE_SHARE * valid.total())
    common = [answer for answer in answers if valid[answer] >= least]
    order = _order(answers, common, question, profile)
    rare = [valid[answer] for answer in answers[len(common) :]]
    if not order.reason and _are_write_ins(rare, profile):
        answers, order = common, order_words(common)
        order = replace(order, doubt=f"{len(rare)} rare answers are pooled as write-ins.")
        question = replace(question, write_ins=True)
    non_answers = question.non_answers + tuple(answer for answer in answers if answer not in order.options)
    reason = order.reason or f"{len(order.options)} different answers"
    question = replace(question, options=order.options + non_answers, non_answers=non_answers, reason=reason)
    return (
        resolve((_scale, _lone_ticks, _choice), _Options(profile, replace(question, doubt=order.doubt), order))
        or question
    )


def _scale(options: _Options) -> Proposal | None:
    question = replace(options.question, kind=Kind.SCALE)
    if options.order.could_be_scale:
        reason = "the words seem graded, but do not show their order or which end is high"
        return Proposal(replace(question, reason=reason), Strength.WEAK)
    return Proposal(question, Strength.SURE) if options.order.is_scale else None


def _lone_ticks(options: _Options) -> Proposal | None:
    """Several options could be ticked, though nobody ticked two."""
    profile = options.profile
    is_stated = profile.first.kind is Kind.MULTIPLE
    if profile.is_grid or not (is_stated or (len(profile.valid) > 2 and profile.says(cues.MULTIPLE))):
        return None
    return Proposal(replace(options.question, kind=Kind.MULTIPLE), Strength.STATED if is_stated else Strength.LIKELY)


def _choice(options: _Options) -> Proposal:
    return Proposal(replace(options.question, kind=Kind.SINGLE), Strength.HARMLESS)


def _are_write_ins(rare: list[int], profile: Profile) -> bool:
    """Whether the counts of the rare answers are those of things typed: few in all, and mostly said once."""
    is_possible = profile.sheet.write_ins or profile.first.kind is Hint.OPEN
    is_few = sum(rare) <= MOST_TYPED * profile.valid.total()
    return is_possible and is_few and rare.count(1) >= max(FEWEST_WRITE_INS, 1 + len(rare) / 2)


def _order(answers: list[str], common: list[str], question: Question, profile: Profile) -> Order:
    if len(answers) > 3 and len(common) == 2 and any(map(is_yes, common)) and any(map(is_no, common)):
        return Order((*order_words(common).options, *answers[2:]))  # what a few typed beside them is no step
    steps = [answer for answer in answers if answer in common or not _is_remark(answer, common, profile)]
    if len(steps) < len(answers) and (rest := order_words(steps, profile.is_grid)).is_scale:
        return rest
    order = order_words(answers, profile.is_grid)
    if "NA" in answers and (rest := order_words([answer for answer in answers if answer != "NA"])).is_scale:
        return rest
    if order.reason or len(common) > MOST_STEPS:
        return order
    if len(common) < len(answers) < 3 * MOST_STEPS:
        # A few answers typed beside a scale, whose own steps may be as rare.
        graded = [a for a, place in zip(steps, places(steps), strict=True) if place is not None or a in common]
        if len(graded) > 3 and (rest := order_words(graded)).is_scale:
            return rest
    # Who gave an answer shows its place only if more than a handful did.
    answers = [answer for answer in answers if answer in common or profile.valid[answer] >= FEWEST_NAMED]
    if len(profile.columns) > 2 and 3 < len(answers) <= MOST_STEPS:
        if (rest := order_words(answers, profile.is_grid)).is_scale:
            return rest
        return order_by_use(answers, step_counts(question, answers, profile.columns)) or order
    return order


def _is_remark(answer: str, common: list[str], profile: Profile) -> bool:
    """Whether a handful said more than a grade, as in "Agree since my divorce". "Once a month" is a step."""
    if profile.valid[answer] >= FEWEST_NAMED or not 2 < len(common) <= len(profile.valid) <= 3 * MOST_STEPS:
        return False
    text = plain(answer)
    is_measured = any(map(str.isdigit, text)) or any(words(f"periods.{unit}").search(text) for unit in _PERIODS)
    steps = plain(" ".join(common))
    # Short words have no stems, and a name may be one.
    short = {word for word in ungraded(text).split() if not stems(word)}.difference(steps.split())
    has_own = subject(text) - stems(steps) or not all(map(_is_function_word, short))
    return len(text.split()) > 2 and not is_measured and bool(has_own)


def _is_function_word(word: str) -> bool:
    return any(words(f"wording.{kind}").fullmatch(word) for kind in ("article", "of", "link", "joins", "negation"))


def _typed_genders(valid: Counter[str], variants: dict[str, str]) -> dict[str, str]:
    """Where people typed their gender, "Woman" counts with a far commoner "Female". A form offers only one of them."""
    found: dict[str, str] = {}
    for sex in ("man", "woman") if list(valid.values()).count(1) >= FEWEST_WRITE_INS else ():
        said = [answer for answer, _ in valid.most_common() if words(f"roles.{sex}").fullmatch(plain(answer))]
        if not said or 2 * valid[said[0]] < sum(valid[answer] for answer in said):
            return {}
        found |= dict.fromkeys(said[1:], said[0])
    return found | {typed: found[meant] for typed, meant in variants.items() if meant in found}


def spelling_variants(valid: Counter[str]) -> dict[str, str]:
    """Answers that are surely another one: without its accents, as its initial, or a yes or no in another language."""
    folded = {fold(answer): answer for answer in valid}
    commonest: dict[str, str] = {}
    variants, has_no = {}, len(valid) <= MOST_STEPS and any(map(is_no, valid))
    for answer, _ in valid.most_common():
        # Short words differ by an accent alone: "ano" and "año".
        bare = unaccented(fold(answer))
        is_plain = bare == "si" or (has_no and bare.isalpha() and (len(bare) > 1 or not bare.isascii()))
        same = "yes" if is_plain and is_yes(answer) else "no" if is_plain and is_no(answer) else bare * (len(bare) > 3)
        if same and commonest.setdefault(same, answer) != answer:
            variants[answer] = commonest[same]
    for pair in _INITIALLED:
        # "M" could be "Mujer", and "N" one of many letters.
        letters = {text for text in folded if len(text) == 1 and text.isalpha()} - {word[0] for word in pair}
        if folded.keys() >= set(pair) and len(letters) <= 1 and not folded.keys() & {"mujer", "mulher"}:
            variants |= {folded[word[0]]: folded[word] for word in pair if word[0] in folded}
    return variants
