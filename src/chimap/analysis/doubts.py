"""What the analyst should check in the reading, and how to change it."""

from textwrap import shorten

from chimap.analysis.model import Report
from chimap.errors import Note, Topic
from chimap.tabulation.disclosure import masked, own_words
from chimap.variables import Role

_MOST_DOUBTS, _LONGEST_DOUBT = 10, 200


def doubts(report: Report) -> list[Note]:
    """The first few doubts: those about the weight and the mapped questions come before the others."""
    if (survey := report.survey) is None:
        return []
    mapped = {key.variable for analysis in report.analyses for key in (*analysis.active, *analysis.profiled)}
    doubtful = [question for question in survey.questions if question.doubt]
    doubtful.sort(key=lambda question: (question.role is not Role.WEIGHT, question.name not in mapped))
    notes = []
    for question in doubtful[:_MOST_DOUBTS]:
        doubt = shorten(masked(question.doubt or "", own_words(survey, question)), _LONGEST_DOUBT)
        remedy = f' Otherwise state its kind as "{question.alternative}".' if question.alternative else ""
        notes.append(Note(f"{shorten(question.name, 80)}: {doubt}{remedy}", Topic.READING, [question.name]))
    if others := len(doubtful) - len(notes):
        notes.append(Note(f"{others:,} more are listed by chimap inspect.", Topic.READING))
    return notes
