"""The maps that were tried and are not shown: how many, and why."""

from chimap.analysis.model import Report, Shortfall
from chimap.analysis.wording import counted, percent
from chimap.tabulation import LEVEL

REASONS = {
    Shortfall.FEW: "It rests on too few people.",
    Shortfall.SMALL: "It has too few items to need a map.",
    Shortfall.CHANCE: "It shows no pattern beyond chance.",
    Shortfall.UNSURE: "Its pattern could be chance, given how many maps were tried.",
    Shortfall.TICKS: "It shows only that some people tick more boxes than others.",
    Shortfall.FILTER: "It shows only who was asked which questions.",
    Shortfall.BLANKS: "It shows only who gave no real answer.",
    Shortfall.RARE: "It shows only a few rare answers, which say little about most people.",
    Shortfall.LANGUAGE: "It shows mostly the language in which people answered.",
    Shortfall.FIELDWORK: "It shows mostly how, where or by whom people were asked.",
    Shortfall.FORCED: "Its answers follow from one another, as when one question is put twice or in two languages.",
    Shortfall.STYLE: "It shows mostly that people give the same answer to each of its questions.",
    Shortfall.LEVEL: "It shows little but that those who answer high on one item do so on the others.",
    Shortfall.ONE_POINT: "It shows only single answers that stand apart from the rest.",
    Shortfall.LINE: "Its points only fall along one line, which adds little to their percentages.",
    Shortfall.REPEAT: "It repeats a map that is shown.",
}


def tried(report: Report) -> str:
    """How many maps were tried for those that are shown; nothing if there was no choice among results."""
    optional = [analysis for analysis in report.analyses if analysis.optional]
    shown = sum(not analysis.shortfall for analysis in optional)
    if shown == len(optional) <= 1:
        return ""
    text = f"{counted(len(optional), 'map')} {'was' if len(optional) == 1 else 'were'} tried, "
    if not shown:
        text += f"and {'it is not' if len(optional) == 1 else 'none is'} worth showing."
        return f"{text} Every question still has its result."
    text += (
        "and all are shown."
        if shown == len(optional)
        else f"and {shown} {'is' if shown == 1 else 'are'} worth showing."
    )
    if any(analysis.test for analysis in optional):
        text += f" The tests allow for that many tries, at a false-discovery rate of {percent(LEVEL)}."
    return text
