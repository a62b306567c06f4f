"""Columns whose file or form lists the options."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimap.lexicon import is_aside, places
from chimap.lexicon.words import is_missing_code, is_other, leading_number, non_answers_among
from chimap.survey.detect import cues
from chimap.survey.detect.numeric import read_numbers, sentinels, with_spelled_numbers
from chimap.survey.detect.profile import MOST_STEPS, Profile
from chimap.survey.detect.scales import order_stated, order_words
from chimap.survey.sheet import Column, Hint, look_up
from chimap.variables.question import Kind, Question


def read_labelled(profile: Profile) -> Question:
    """The reading of one labelled column, or of a grid of them."""
    base, columns, tally, first = profile.base, profile.columns, profile.tally, profile.first
    stated = list(dict.fromkeys(label for column in columns for label in column.order or column.labels.values()))
    codes = profile.numbers | {
        label: code
        for column in columns
        for text, label in column.labels.items()
        if (code := leading_number(text)) is not None
    }
    answers = [*stated, *sorted(set(tally).difference(stated), key=lambda answer: (codes.get(answer, 0), answer))]
    missing = frozenset().union(*(column.missing for column in columns))
    off = missing.intersection(answers).union(non_answers_among(answers))
    if (
        not any(codes.get(answer) == 0 for answer in answers)
        or min(codes.values()) < -max(codes.values())
        or not _symmetric(codes)
    ):
        off |= {answer for answer in stated if codes.get(answer, 0) < 0}
    off |= set(sentinels({a: code for a, code in codes.items() if a not in off and a in answers})).difference(stated)
    valid = [answer for answer in answers if answer not in off]
    bare = [answer for answer in valid if answer in codes and (answer not in stated or answer == f"{codes[answer]:g}")]
    far = _beyond_gap([answer for answer in valid if answer in stated], valid, codes)
    if first.kind == Kind.SINGLE:
        # A form's author numbers options freely, so only a code such as 99 sets one apart.
        far = [answer for answer in far if is_missing_code(f"{codes[answer]:g}")]

    def finish(kind: Kind, options: Sequence[str], reason: str, also_off: Sequence[str] = ()) -> Question:
        # Files label every kind of non-answer on every variable; only those that occur are worth listing.
        non_answers = tuple(a for a in answers if (a in off or a in also_off) and a in tally)
        options = () if kind == Kind.NUMBER else (*options, *non_answers)
        return replace(base, kind=kind, options=options, non_answers=non_answers, reason=first.reason or reason)

    if first.kind != Kind.SINGLE and valid and all(answer in codes for answer in valid):
        up_to_ten = 0 in map(codes.get, valid) or 10 in (codes[answer] for answer in valid if answer not in bare)
        if up_to_ten and 4 < sum(codes[answer] <= 10 for answer in bare) == len(bare):
            # On a scale that ends at 10, a labelled 11 is no step.
            far += [a for a in valid if codes[a] == 11 and a not in far and not any(map(str.isdigit, a))]
        if len(bare) == len(valid) - len(far):
            return with_spelled_numbers(read_numbers(profile, finish(Kind.NUMBER, (), "", far), profile.numbers), far)
        steps = [answer for answer in valid if answer not in far]
        low, high = min(map(codes.__getitem__, steps)), max(map(codes.__getitem__, steps))
        ends = {codes[answer] for answer in steps if answer not in bare}
        if bare and {low, high} <= ends and len(ends) <= 3 and high - low < MOST_STEPS:
            named = {codes[a]: a if leading_number(a) == codes[a] else f"{codes[a]:g} {a}" for a in steps}
            options = [named.get(step, str(step)) for step in range(int(low), int(high) + 1)]
            recode = tuple((answer, named[codes[answer]]) for answer in steps if named[codes[answer]] != answer)
            return replace(finish(Kind.SCALE, options, "numbered steps between labelled ends", far), recode=recode)
        if len(bare) > max(3, len(steps) - len(bare)):
            return with_spelled_numbers(finish(Kind.NUMBER, (), "numbers, of which only a few have a label", far), far)
    if len(valid) > 2 * MOST_STEPS and all(map(str.isdecimal, valid)):
        return finish(Kind.NUMBER, (), "numbers, chosen from a list")
    for also_off in (far, []) if far and not any(map(is_other, far)) else ([],):
        steps = [answer for answer in valid if answer not in also_off]
        order = order_stated(steps, first.kind is Hint.ORDINAL)
        if not order.is_scale and all(leading_number(step) is not None for step in steps):
            order = order_words(steps)
        if order.is_scale:
            return finish(Kind.SCALE, order.options, order.reason, [a for a in valid if a not in order.options])
    steps = [answer for answer in valid if answer not in far]
    if 3 < len(steps) < 8 and not any(map(is_other, valid)):
        asks_degree = cues.says(cues.DEGREE, first) and not any(any(map(str.isdigit, step)) for step in steps)
        if asks_degree or (len(columns) > 2 and _seem_steps(steps, columns)):
            doubt = "The labels are not known to be graded. Check that all are steps, from low to high."
            reason = "labelled answers to a question of degree" if asks_degree else "a grid of labelled steps"
            return replace(finish(Kind.SCALE, order_stated(steps, True).options, reason, far), doubt=doubt)
    return finish(Kind.SINGLE, valid, "labelled options")


def _seem_steps(steps: list[str], columns: Sequence[Column]) -> bool:
    """Whether half the labels are graded, or people who change answer between items move to a nearby one."""
    if 2 * places(steps).count(None) <= len(steps):
        return True
    tables = [np.array([steps.index(a) if a in steps else np.nan for a in c.answers], dtype=float) for c in columns]
    given = np.array([look_up(table, c.cells.codes, np.nan) for table, c in zip(tables, columns, strict=True)])
    # Another respondent's answers show how far apart two answers lie by chance.
    own, chance = (np.abs(given[1:] - np.roll(given[:-1], shift, axis=1)) for shift in (0, 1))
    own, chance = own[own > 0], chance[chance > 0]
    return min(len(own), len(chance)) > 30 and chance.mean() - own.mean() > 4 * chance.std() / np.sqrt(len(own))


def _symmetric(codes: dict[str, float]) -> bool:
    """Whether negative codes are one half of a scale such as -2 to 2."""
    values = {code for code in codes.values() if abs(code) <= 5}
    return all(-code in values for code in values)


def _beyond_gap(labelled: list[str], valid: list[str], codes: dict[str, float]) -> list[str]:
    """Labelled codes such as 8, 9 or 98 that stand apart above the others, and whose labels name no amount."""
    ordered = sorted((answer for answer in valid if answer in codes), key=codes.__getitem__)
    for index, (below, above) in enumerate(itertools.pairwise(ordered), 1):
        apart = codes[above] - codes[below] > 1 and f"{codes[above]:g}"[0] in "6789"
        if apart and all(a in labelled and not any(map(str.isdigit, a)) for a in ordered[index:]):
            top_of_scale = codes[above] <= 10 and ordered[0] in labelled and below not in labelled
            if top_of_scale or len(ordered) - index > 4:
                return []
            # A code alone demotes nothing: on a scale coded 1, 3, 5, 7 the last label is graded like the others.
            graded = dict(zip(ordered, places(ordered), strict=True))
            return [
                answer
                for answer in ordered[index:]
                if below not in labelled or graded[answer] is None or is_aside(answer)
            ]
    return []
