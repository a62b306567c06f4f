"""The maps that were tried and are not shown: how many, and why."""

from chimap.analysis.model import Report, Shortfall
from chimap.translation import mark, tr, trn

REASONS = {
    Shortfall.FEW: mark("It rests on too few people."),
    Shortfall.SMALL: mark("It has too few items to need a map."),
    Shortfall.CHANCE: mark("It shows no pattern beyond chance."),
    Shortfall.UNSURE: mark("Its pattern could be chance, given how many maps were tried."),
    Shortfall.TICKS: mark("It shows only that some people tick more boxes than others."),
    Shortfall.FILTER: mark("It shows only who was asked which questions."),
    Shortfall.BLANKS: mark("It shows only who gave no real answer."),
    Shortfall.RARE: mark("It shows only a few rare answers, which say little about most people."),
    Shortfall.LANGUAGE: mark("It shows mostly the language in which people answered."),
    Shortfall.FIELDWORK: mark("It shows mostly how, where or by whom people were asked."),
    Shortfall.FORCED: mark(
        "Its answers follow from one another, as when one question is put twice or in two languages."
    ),
    Shortfall.STYLE: mark("Its points mostly gather by the answer, whatever the question."),
    Shortfall.LEVEL: mark("It shows little but that those who answer high on one item do so on the others."),
    Shortfall.ONE_POINT: mark("It shows only single answers that stand apart from the rest."),
    Shortfall.KNOT: mark("A few of its points lie far out, and the rest too close together to tell apart."),
    Shortfall.WEAK: mark("Its groups differ too little to need a map."),
    Shortfall.LINE: mark("Its points only fall along one line, which adds little to their percentages."),
    Shortfall.REPEAT: mark("It repeats a map that is shown."),
}


def tried(report: Report) -> str:
    """How many maps were tried for those that are shown; nothing if there was no choice among results."""
    optional = [analysis for analysis in report.analyses if analysis.optional]
    shown = sum(not analysis.shortfall for analysis in optional)
    if shown == len(optional) <= 1:
        return ""
    if not shown:
        text = trn(
            "{count:,} map was tried, and it is not worth showing.",
            "{count:,} maps were tried, and none is worth showing.",
            len(optional),
        )
        return " ".join([text, tr("Every question still has its result.")])
    if shown == len(optional):
        text = tr("{count:,} maps were tried, and all are shown.", count=len(optional))
    else:
        text = trn(
            "{tried:,} maps were tried, and {count} is worth showing.",
            "{tried:,} maps were tried, and {count} are worth showing.",
            shown,
            tried=len(optional),
        )
    if any(analysis.test for analysis in optional):
        text += " " + tr("The tests allow for that many tries.")
    return text
