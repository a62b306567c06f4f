"""The finding that one group gives an answer more, or less, than the others do."""

from collections.abc import Sequence

import numpy as np

from chimap.analysis.wording import percent, quote
from chimap.narrative.document import Bar, Finding, Label, Point, Row, Table, Unit
from chimap.narrative.tables import EVERYONE, PEOPLE
from chimap.narrative.traits import Form, Trait
from chimap.tabulation import Comparison

LEAST_GAP, LEAST_WORD_GAP = 0.08, 0.03
# What is picked from many because it stands out must clear more than the usual bar.
PICKED_Z = 3.3
_FAR_GAP, _FAR_RATIO, _LONGEST_NAME = 0.2, 1.8, 32
# A gap beyond this is no more worth reading: it is more likely to be obvious.
_TELLING_GAP = 0.45
OTHERS = "The others"


def contrast(
    point: Point, trait: Trait, group: Trait, cell: Comparison, weight: float = 1, heading: str = ""
) -> Finding:
    """One cell of a comparison, in words. Under a `heading` of the caller's, the text says it all."""
    share, rest, base, rest_base = (float(a[0, 0]) for a in (cell.value, cell.rest, cell.base, cell.rest_base))
    gap, verb = share - rest, trait.verb.removesuffix(f" for {quote(group.label.heading)}")
    if heading:
        text = f"Of those who {group.verb}, {percent(share)} {'also ' * (gap > 0)}{verb}"
    else:
        is_far = abs(gap) >= _FAR_GAP and max(share, rest) >= _FAR_RATIO * min(share, rest)
        deed = trait.gist if trait.statement else verb
        heading = f"{_who(group)} {'far ' * is_far}{'more' if gap > 0 else 'less'} likely to {deed}"
        who = f"Of those who {group.verb}" if _has_a_name(group) or group.statement else "Among them"
        text = f"{who}, {percent(share)} answer {trait.name}" if trait.statement else f"{who}, {percent(share)} do so"
    text += f", against {percent(rest)} of the others"
    if trait.form is Form.WORD:
        text += f" who answered {quote(trait.subject)}" + (f" in {trait.label.heading}" if trait.label.heading else "")
    name = (
        group.name
        if group.form is Form.ANSWER
        else group.label.name + f": {group.name}" * (group.form is not Form.TICK)
    )
    bars = Bar(name, share, base), Bar(OTHERS, rest, rest_base)
    balance, reach = 4 * base * rest_base / (base + rest_base) ** 2, (base + rest_base) / len(trait.has)
    interest = weight * min(abs(gap), _TELLING_GAP) * (balance * reach) ** 0.25
    columns = [EVERYONE, group.as_group, Label(group.subject, OTHERS)]
    counted = Label(trait.subject, trait.name)
    table = figures(counted, columns, [cell.overall[0], share, rest], [cell.overall_base[0], base, rest_base])
    return Finding(point, heading, f"{text}.", bars, table, (trait.point, group.point), group.part, interest)


def figures(counted: Label, columns: list[Label], shares: list[float], bases: list[float]) -> Table:
    """A finding's percentages and their bases, as a table."""
    rows = [Row(counted, Unit.SHARE, list(map(float, shares)))]
    if np.isfinite(bases).any():
        rows.append(Row(counted._replace(name=PEOPLE), Unit.PEOPLE, list(map(float, bases))))
    return Table("Figures", columns, rows)


def figures_of_bars(counted: Label, bars: Sequence[Bar], heading: str = "") -> Table:
    """The same, with a column for each bar."""
    columns = [Label(heading, bar.label) for bar in bars]
    return figures(counted, columns, [bar.value for bar in bars], [bar.base for bar in bars])


def _who(group: Trait) -> str:
    if group.is_file:
        return f"Respondents in {quote(group.name)} are"
    return f"The {quote(group.title)} group is" if _has_a_name(group) else f"Those who {group.gist} are"


def _has_a_name(group: Trait) -> bool:
    return group.is_group and len(group.title) <= _LONGEST_NAME
