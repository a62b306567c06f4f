"""What is true by construction, or nearly so, and therefore no finding."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.lexicon import is_no, is_nothing, is_yes_or_no, plain
from chimap.lexicon.amounts import is_amount
from chimap.lexicon.vocabulary import words
from chimap.narrative.traits import Form, Trait, Traits
from chimap.tabulation import SMALL_BASE, Comparison

# Of what independence would give: a corner of a 2 x 2 table this empty is a rule, not a tendency.
_EMPTY_CORNER, _MOST_RULED_OUT = 0.06, 2
# Gaps that only one question asked twice reaches; the lower one if the two also read alike.
_SAME_QUESTION, _SAME_IF_ALIKE = 0.8, 0.6
_SHARED_WORDS, _NEARLY_ALL = 0.6, 0.98
# The same for two questions as wholes, by their canonical correlation; the lower one if they name one subject.
_SAME_ANSWERS, _SAME_IF_NAMED, _LONG_WORD = 0.8, 0.65, 5
# Less is learnt from one brand named twice, from who a group is made of, from a no, and from a "somewhat".
_ECHO, _DEMOGRAPHIC, _NEGATIVE, _INNER_STEP, _BARE_CODE = 0.3, 0.2, 0.8, 0.4, 0.2
_OF_AN_AGE = 0.25


def worth(source: Traits, rows: Sequence[Trait], groups: Sequence[Trait], table: Comparison, cells: Booleans) -> Floats:
    """How much each of some cells tells: 1 as a rule, less if anyone would expect it, and 0 if it had to be so."""
    gaps, forced, found = np.abs(table.value - table.rest), _has_empty_corner(table), np.zeros(cells.shape)
    # Where a group rules out several of a question's answers, the others follow too, as of age and "Women over 55".
    is_common = table.overall[:, None] * table.base >= SMALL_BASE
    tied = Counter((rows[row].part, groups[column].part) for row, column in np.argwhere(forced & is_common))
    for row, column in np.argwhere(cells):
        trait, group, gap = rows[row], groups[column], gaps[row, column]
        if not (trait.telling and group.telling) or source.depend(trait.part, group.part):
            continue
        if trait.form is Form.WORD and is_nothing(plain(trait.name)):
            continue
        if trait.form is not Form.WORD and not group.is_file:
            is_echo = _read_alike(trait, group)
            if forced[row, column] or gap >= (_SAME_IF_ALIKE if is_echo else _SAME_QUESTION):
                continue
            if tied[trait.part, group.part] > _MOST_RULED_OUT or _are_one_question(source, trait, group):
                continue
            if is_circumstance(trait) and is_circumstance(group):
                continue
            found[row, column] = _ECHO if is_echo else _DEMOGRAPHIC if is_circumstance(trait) else 1
            found[row, column] *= _OF_AN_AGE if _goes_with_age(trait, group) else 1
            found[row, column] *= (1 - gap) / max(gap, 1 - gap)  # the widest gaps are the obvious ones
        else:
            found[row, column] = 1
        found[row, column] *= plainness(trait) * plainness(group)
        found[row, column] *= _INNER_STEP if _is_inner_step(source, trait) or _is_inner_step(source, group) else 1
    down, across = (
        [1 if source.names.reads_well(trait.key) else _BARE_CODE for trait in side] for side in (rows, groups)
    )
    return found * np.outer(down, across)


def is_circumstance(trait: Trait) -> bool:
    """Whether it says who someone is, or at what stage of life. Anyone knows that the retired are older."""
    if trait.is_group:
        return True
    answer, subject = words("wording.life_stage").match(plain(trait.key.option)), plain(trait.subject)
    return bool(answer or words("wording.household").search(subject))


def _goes_with_age(trait: Trait, group: Trait) -> bool:
    """Whether a group is a stage of life, which mostly stands for an age; or the young use what they are known to."""
    if group.is_group and words("wording.life_stage").match(plain(group.key.option)):
        return True
    return group.is_about("age") and bool(words("wording.of_an_age").search(plain(trait.subject)))


def plainness(trait: Trait) -> float:
    """Of a yes and a no that tell the same, the yes reads better. A bare code tells least."""
    if trait.form is Form.ANSWER and not trait.is_step and trait.key.option.isdecimal():
        return _BARE_CODE
    return _NEGATIVE if trait.form is Form.ANSWER and is_no(trait.key.option) else 1


def is_recode(table: Comparison, least: float = _NEARLY_ALL) -> bool:
    """Whether the answers to one question, by the groups of another, follow from those groups or give them away."""
    shares, bases = np.nan_to_num(table.value), np.nan_to_num(table.base)
    people = shares * bases
    decided = ratio((shares.max(axis=0) * bases.max(axis=0)).sum(), bases.max(axis=0).sum(), 0.0)
    return bool(len(shares) > 1 and max(decided, ratio(people.max(axis=1).sum(), people.sum(), 0.0)) >= least)


def _is_inner_step(source: Traits, trait: Trait) -> bool:
    if trait.form is not Form.ANSWER or not trait.is_step or trait.is_group:
        return False
    return trait.key.option in source.survey[trait.part.variable].valid_options[1:-1]


def _has_empty_corner(table: Comparison) -> Booleans:
    share = ratio(table.value * table.base + table.rest * table.rest_base, table.base + table.rest_base)
    corners = [ratio(side, share) for side in (table.value, table.rest)]
    corners += [ratio(1 - side, 1 - share) for side in (table.value, table.rest)]
    return np.min(corners, axis=0) < _EMPTY_CORNER


def _are_one_question(source: Traits, first: Trait, second: Trait) -> bool:
    """Whether two questions ask one thing in other words, although no single pair of their answers gives it away."""
    if first.part.variable == second.part.variable:
        return False
    least = _SAME_IF_NAMED if _name_one_subject(first, second) else _SAME_ANSWERS
    return source.correlation(first.part, second.part) >= least


def _read_alike(first: Trait, second: Trait) -> bool:
    """Whether two questions name the same thing, such as a brand, have nearly the same words, or rate one subject."""
    if first.part.variable == second.part.variable:
        return False
    things = [plain(trait.key.option) for trait in (first, second) if is_a_thing(trait)]
    if (
        len(things) == 2
        and all(things)
        and (f" {things[0]} " in f" {things[1]} " or f" {things[1]} " in f" {things[0]} ")
    ):
        return True
    ours, theirs = (set(plain(trait.subject).split()) for trait in (first, second))
    # Catholics trust the Catholic church.
    named = things[-1].split() if second.is_group and is_a_thing(second) else []
    if any(len(word) > _LONG_WORD + 1 and word[:-1] in plain(first.subject) for word in named):
        return True
    is_reworded = len(ours & theirs) > 2 and len(ours & theirs) >= _SHARED_WORDS * len(ours | theirs)
    return is_reworded or (first.form is Form.ANSWER and first.is_step and _name_one_subject(first, second))


def _name_one_subject(first: Trait, second: Trait) -> bool:
    ours, theirs = ({w for w in plain(trait.subject).split() if len(w) >= _LONG_WORD} for trait in (first, second))
    return len(ours & theirs) > 1


def is_a_thing(trait: Trait) -> bool:
    """Whether an answer names something, as a brand does; "Yes", "Good" and "Under 11" do not."""
    option = trait.key.option
    is_named = trait.form in (Form.ANSWER, Form.TICK) and not trait.is_step and any(map(str.isalpha, option))
    return is_named and not (is_yes_or_no(option) or is_amount(option))
