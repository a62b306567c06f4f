"""The finding that one group gives an answer more, or less, than the others do."""

from collections.abc import Sequence

import numpy as np

from chimap.analysis.wording import percent, quote
from chimap.narrative.deeds import Deed
from chimap.narrative.document import Bar, Finding, Label, Point, Row, Table, Unit
from chimap.narrative.obvious import is_a_thing
from chimap.narrative.tables import PEOPLE, everyone
from chimap.narrative.traits import Form, Trait
from chimap.tabulation import Comparison
from chimap.translation import labelled, mark, tr

LEAST_GAP, LEAST_WORD_GAP = 0.08, 0.03
# What is picked from many because it stands out must clear more than the usual bar.
PICKED_Z = 3.3
_FAR_GAP, _FAR_RATIO, _LONGEST_NAME, _SHORT_QUESTION = 0.2, 1.8, 60, 24
# A gap beyond this is no more worth reading: it is more likely to be obvious.
_TELLING_GAP = 0.45
OTHERS = mark("The others")
_HEADINGS = {
    (True, False): mark("{who} more likely {to_verb}"),
    (True, True): mark("{who} far more likely {to_verb}"),
    (False, False): mark("{who} less likely {to_verb}"),
    (False, True): mark("{who} far less likely {to_verb}"),
}


def contrast(
    point: Point, trait: Trait, group: Trait, cell: Comparison, weight: float = 1, heading: str = ""
) -> Finding:
    """One cell of a comparison, in words. Under a `heading` of the caller's, the text says it all."""
    share, rest, base, rest_base = (float(a[0, 0]) for a in (cell.value, cell.rest, cell.base, cell.rest_base))
    gap, topic = share - rest, "" if heading else trait.topic
    if trait.form is not Form.WORD:
        others = tr("the others")
    elif trait.label.heading:
        others = tr("the others who wrote in {language}", language=trait.label.heading)
    else:
        others = tr("the others who wrote an answer")
    # Two boxes of one list stand under their question.
    is_one_list = trait.form is group.form is Form.TICK and trait.topic == group.topic
    given, deed = (each.deed.alone if is_one_list else each.deed for each in (group, trait))
    among = tr("Of those who {verb}", verb=given.verb)
    if heading and gap > 0:
        text = mark("{among}, {share} also {verb}, against {rest} of {others}.")
    elif heading:
        text = mark("{among}, {share} {verb}, against {rest} of {others}.")
    else:
        is_far = abs(gap) >= _FAR_GAP and max(share, rest) >= _FAR_RATIO * min(share, rest)
        who = _who(group, given if is_one_list else group.gist)
        # A short question reads best within the sentence.
        topic *= len(topic) > _SHORT_QUESTION or trait.form is Form.WORD
        gist = trait.gist.alone if topic or is_one_list else trait.gist
        heading = tr(_HEADINGS[gap > 0, is_far], who=who, to_verb=gist.to_verb)
        needs_question = _has_a_name(group) and group.title == group.name and not group.is_gender
        among = among if needs_question or group.statement else tr("Among them")
        text = (
            mark("{among}, {share} answer {answer}, against {rest} of {others}.")
            if trait.statement
            else mark("{among}, {share} do so, against {rest} of {others}.")
        )
    text = tr(
        text, among=among, share=percent(share), verb=deed.verb, answer=trait.name, rest=percent(rest), others=others
    )
    if group.form in (Form.HIGH, Form.LOW):
        name = labelled(group.label.name, group.name)
    else:
        name = (
            group.name
            if group.is_file or group.is_age or (group.form is Form.ANSWER and is_a_thing(group))
            else group.title
        )
    bars = Bar(name, share, base), Bar(tr(OTHERS), rest, rest_base)
    balance, reach = 4 * base * rest_base / (base + rest_base) ** 2, (base + rest_base) / trait.respondents
    interest = weight * min(abs(gap), _TELLING_GAP) * (balance * reach) ** 0.5
    columns = [everyone(), group.as_group, Label(group.subject, tr(OTHERS))]
    counted = Label(trait.subject, trait.name)
    table = figures(counted, columns, [cell.overall[0], share, rest], [cell.overall_base[0], base, rest_base])
    found = Finding(point, heading, text, bars, table, (trait.point, group.point), group.part, interest)
    return found.under(trait.topic if is_one_list else topic)


def figures(counted: Label, columns: list[Label], shares: list[float], bases: list[float]) -> Table:
    """A finding's percentages and their bases, as a table."""
    rows = [Row(counted, Unit.SHARE, list(map(float, shares)))]
    if np.isfinite(bases).any():
        rows.append(Row(counted._replace(name=tr(PEOPLE)), Unit.PEOPLE, list(map(float, bases))))
    return Table(tr("Figures"), columns, rows)


def figures_of_bars(counted: Label, bars: Sequence[Bar], heading: str = "") -> Table:
    """The same, with a column for each bar."""
    columns = [Label(heading, bar.label) for bar in bars]
    return figures(counted, columns, [bar.value for bar in bars], [bar.base for bar in bars])


def _who(group: Trait, deed: Deed) -> str:
    if group.is_file:
        return tr("Respondents in {name} are", name=quote(group.name))
    if group.is_age:
        return tr("The {name} age group is", name=quote(group.name))
    if _has_a_name(group):
        return tr("The {title} group is", title=quote(group.title))
    return tr("Those who {verb} are", verb=deed.verb)


def _has_a_name(group: Trait) -> bool:
    """“A man” is an answer, and no name for a group."""
    return group.is_group and len(group.title) <= _LONGEST_NAME and not (group.is_gender and " " in group.name)
