"""A question's answers as a Variable, and the base of each of its boxes."""

import numpy as np
import pandas as pd

from chimap.lexicon import is_denial, is_none_of_these, is_off_scale
from chimap.survey import coding, grids
from chimap.survey.cells import Codes, Mask
from chimap.survey.precedents import Precedents
from chimap.survey.routing import Routing
from chimap.tables.limits import FEWEST_NAMED
from chimap.variables import Grid, Multiple, Number, Ranking, Scale, Single, Status, Text, Variable
from chimap.variables.question import WRITE_IN, Key, Kind, Question

_FEW_BLANK, _MANY_TYPED = 0.1, 0.2
_MOSTLY_ALONE, _NEARLY_ALONE = 0.7, 0.9


def variable_of(question: Question, routing: Routing) -> Variable:
    """A question's typed answers."""
    columns, status = routing.columns(question), routing.status(question)
    match question.kind:
        case Kind.SINGLE | Kind.SCALE:
            choices = dict(zip(question.keys, coding.choices(question, columns), strict=True))
            for chosen in choices.values() if question.asked_if and question.non_answers else ():
                chosen[routing.routed_past(question)] = np.nan
            variable = Scale if question.kind is Kind.SCALE else Single
            return variable(question, status, choices, routing.uncounted(question))
        case Kind.MULTIPLE | Kind.GRID:
            return _ticked(question, routing, status)
        case Kind.NUMBER:
            values = (coding.numbers(question, column) for column in columns)
            return Number(question, status, dict(zip(question.keys, values, strict=True)))
        case Kind.RANKING:
            ranks = coding.ranks(question, columns)
            return Ranking(question, status, {Key(question.name, option=str(o)): ranks[o].to_numpy() for o in ranks})
    return Text(question, status)


def _ticked(question: Question, routing: Routing, status: Codes) -> Multiple:
    """Each box with its base."""
    flat, columns = routing.as_list(question)
    boxes, withheld = coding.ticks(flat, columns), coding.withheld_boxes(flat, columns, routing.precedents)
    base = (status < Status.NOT_ASKED) & ~_skipped(question, routing, status, boxes)
    listed = dict(zip(flat.options, question.keys, strict=False))
    keys = {option: listed.get(option) or Key(question.name, option=option) for option in boxes.columns}
    ticks = {key: boxes[option].to_numpy() for option, key in keys.items()}
    shown = {key: base & ~withheld[option] if option in withheld else base for option, key in keys.items()}
    if question.kind is Kind.GRID or not withheld:
        shown |= {key: shown[key] & ~empty for key, empty in _passed_over(ticks, routing.precedents).items()}
    if question.kind is not Kind.GRID:
        return Multiple(question, status, ticks, shown)
    awareness = routing.boxes(routing.questions[question.known]) if question.known else pd.DataFrame()
    grid = grids.with_blanks_unticked(Grid(question, status, ticks, shown), routing.precedents)
    return grids.among_those_who_know(grid, awareness)


def _skipped(question: Question, routing: Routing, status: Codes, boxes: pd.DataFrame) -> Mask:
    """Whose empty list is no reply. Ticking nothing is one, unless "none of these" could have been ticked."""
    blank, decide = status == Status.BLANK.value, routing.precedents.decide
    if question.holds_mentions:
        return blank
    nones = list(filter(is_none_of_these, (*question.options, *question.items)))
    if nones := nones or decide(("denials", question.name), _lone_denials(question, boxes)):
        # Some platforms write "not selected" in every box for those who never saw the list.
        is_used = decide(("none", question.name), bool(boxes.loc[:, boxes.columns.isin(nones)].any(axis=None)))
        is_empty = (routing.given(question) == coding.NOTHING) & (question.kind is Kind.MULTIPLE and is_used)
        return blank | is_empty
    if question.kind is Kind.GRID or len(question.options) == 1:
        return np.zeros_like(blank)
    # Where many typed their own, anything could have been said.
    replied = np.count_nonzero(status < Status.BLANK)
    if decide(("typed", question.name), bool(WRITE_IN in boxes and boxes[WRITE_IN].sum() > _MANY_TYPED * replied)):
        return blank
    # Where nearly all ticked something, whoever left the question beside it empty too was skipping.
    silent = [routing.given(other) < coding.NOTHING for other in routing.beside(question, 1) if not other.asked_if]
    are_few = decide(("few blank", question.name), bool(blank.sum() <= _FEW_BLANK * (replied + blank.sum())))
    # Boxes that stand in view may all be declined, so only those who never answered again were skipping.
    has_left = True if question.separator else routing.last_answered < min(question.columns)
    return blank & np.any(silent, axis=0) & are_few & has_left


def _lone_denials(question: Question, boxes: pd.DataFrame) -> list[str]:
    """The boxes such as "No, I use no tool", which are ticked alone though others seldom are."""
    denials = [box for box in question.valid_options if is_denial(box) and box in boxes]
    if question.kind is not Kind.MULTIPLE or not denials:
        return []
    counts = boxes.to_numpy().sum(axis=1)
    return [
        box
        for box in denials
        if (ticked := boxes[box].to_numpy()).sum() >= FEWEST_NAMED
        and (counts[ticked] == 1).mean() > _NEARLY_ALONE
        and (counts[~ticked] == 1).sum() < _MOSTLY_ALONE * np.count_nonzero(counts[~ticked])
    ]


def _passed_over(ticks: dict[Key, Mask], precedents: Precedents) -> dict[Key, Mask]:
    """For each box, who left its list empty though it has a box such as "I don't use it", which is ticked alone."""
    found: dict[Key, Mask] = {}
    for key, ticked in ticks.items():
        if is_off_scale(key.option) or is_off_scale(key.item):
            by_item = is_off_scale(key.option)
            beside = [other for other in ticks if (other.item == key.item if by_item else other.option == key.option)]
            counts = np.sum([ticks[other] for other in beside], axis=0)
            if precedents.decide(("off scale", key), (counts[ticked] == 1).sum() > _MOSTLY_ALONE * ticked.sum()):
                found |= dict.fromkeys(beside, counts == 0)
    return found
