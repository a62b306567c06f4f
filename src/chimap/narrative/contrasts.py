"""The finding that one group gives an answer more, or less, than the others do."""

from collections.abc import Sequence

import numpy as np

from chimap.analysis.wording import percent, quote
from chimap.narrative.document import Bar, Finding, Label, Point, Row, Table, Unit
from chimap.narrative.tables import PEOPLE, everyone
from chimap.narrative.traits import Form, Trait
from chimap.tabulation import Comparison
from chimap.translation import labelled, mark, tr

LEAST_GAP, LEAST_WORD_GAP = 0.08, 0.03
# What is picked from many because it stands out must clear more than the usual bar.
PICKED_Z = 3.3
_FAR_GAP, _FAR_RATIO, _LONGEST_NAME = 0.2, 1.8, 32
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
    gap, deed = share - rest, trait.deed.apart_from(quote(group.label.heading))
    if trait.form is not Form.WORD:
        others = tr("the others")
    elif trait.label.heading:
        others = tr(
            "the others who answered {question} in {language}",
            question=quote(trait.subject),
            language=trait.label.heading,
        )
    else:
        others = tr("the others who answered {question}", question=quote(trait.subject))
    among = tr("Of those who {verb}", verb=group.verb)
    if heading and gap > 0:
        text = mark("{among}, {share} also {verb}, against {rest} of {others}.")
    elif heading:
        text = mark("{among}, {share} {verb}, against {rest} of {others}.")
    else:
        is_far = abs(gap) >= _FAR_GAP and max(share, rest) >= _FAR_RATIO * min(share, rest)
        to_verb = (trait.gist if trait.statement else deed).to_verb
        heading = tr(_HEADINGS[gap > 0, is_far], who=_who(group), to_verb=to_verb)
        among = among if _has_a_name(group) or group.statement else tr("Among them")
        text = (
            mark("{among}, {share} answer {answer}, against {rest} of {others}.")
            if trait.statement
            else mark("{among}, {share} do so, against {rest} of {others}.")
        )
    text = tr(
        text, among=among, share=percent(share), verb=deed.verb, answer=trait.name, rest=percent(rest), others=others
    )
    name = (
        group.name
        if group.form is Form.ANSWER
        else group.label.name
        if group.form is Form.TICK
        else labelled(group.label.name, group.name)
    )
    bars = Bar(name, share, base), Bar(tr(OTHERS), rest, rest_base)
    balance, reach = 4 * base * rest_base / (base + rest_base) ** 2, (base + rest_base) / len(trait.has)
    interest = weight * min(abs(gap), _TELLING_GAP) * (balance * reach) ** 0.25
    columns = [everyone(), group.as_group, Label(group.subject, tr(OTHERS))]
    counted = Label(trait.subject, trait.name)
    table = figures(counted, columns, [cell.overall[0], share, rest], [cell.overall_base[0], base, rest_base])
    return Finding(point, heading, text, bars, table, (trait.point, group.point), group.part, interest)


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


def _who(group: Trait) -> str:
    if group.is_file:
        return tr("Respondents in {name} are", name=quote(group.name))
    return (
        tr("The {title} group is", title=quote(group.title))
        if _has_a_name(group)
        else tr("Those who {verb} are", verb=group.gist.verb)
    )


def _has_a_name(group: Trait) -> bool:
    return group.is_group and len(group.title) <= _LONGEST_NAME
