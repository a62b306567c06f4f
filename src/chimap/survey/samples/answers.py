"""Answers that one file words differently from another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimap.errors import Audience, Note, Topic, listing
from chimap.lexicon import fold, leading_number
from chimap.survey.cells import Cells, Codes
from chimap.survey.coding import Coder
from chimap.survey.sheet import Column
from chimap.tables.limits import FEWEST_NAMED
from chimap.translation import later, phrase, tr
from chimap.variables.question import WRITE_IN, Kind, Question, Role

# An answer this common in one sample, and absent from another, is not missing by chance.
_COMMON = 0.05


def in_one_language(parts: dict[int, Column], translated: set[int]) -> dict[int, Column]:
    """Of the samples' parts of one column, those that answer in the words of the first."""
    reference = next((column for column in parts.values() if column.tally), None)

    def agrees(sample: int, column: Column) -> bool:
        if reference is None or column is reference or column.labels or all(map(_is_number, column.tally)):
            return True
        ours, theirs = (Counter({fold(a): n for a, n in c.tally.items()}) for c in (reference, column))
        return sample not in translated and not _strangers(ours, theirs, set(ours), by_chance=True)

    return {sample: column for sample, column in parts.items() if agrees(sample, column)}


def _strangers(reference: Counter[str], sample: Counter[str], known: set[str], by_chance: bool) -> list[str]:
    """A sample's unknown answers, if they stand in for known ones. With `by_chance`, rare ones prove nothing."""
    unknown = Counter({answer: n for answer, n in sample.items() if answer not in known and not _is_number(answer)})
    if not unknown:
        return []
    least = max(3, _COMMON * sample.total()) if by_chance else 1
    lacking = any(
        n >= _COMMON * reference.total() and answer in known and answer not in sample for answer, n in reference.items()
    )
    usual = sum(n for answer, n in reference.items() if answer not in known) / max(reference.total(), 1)
    if unknown.total() > (usual + 0.3) * sample.total() or (lacking and max(unknown.values()) >= least):
        return [answer for answer, _ in unknown.most_common()]
    return []


def _is_number(answer: str) -> bool:
    return leading_number(answer) is not None and not any(map(str.isalpha, answer))


def unmatched_answers(question: Question, columns: Sequence[Column], samples: Codes) -> dict[int, list[str]]:
    """The samples that answer a closed question in other words than its options, with those words."""
    coder = Coder(replace(question, write_ins=False))
    tallies: list[Counter[str]] = [Counter() for _ in range(int(samples.max(initial=0)) + 1)]
    for column in columns:
        names = [coder.names(cell) for cell in column.answers]
        for sample, tally in enumerate(tallies):
            counts = Cells(column.cells.codes[samples == sample], column.cells.distinct).counts
            for index in np.flatnonzero(counts):
                tally.update(dict.fromkeys(names[index], int(counts[index])))
    known = {*question.options, *question.non_answers, *(answer for _, answer in question.recode)}
    first = next((sample for sample, tally in enumerate(tallies) if tally), 0)
    reference = tallies[first]
    found = {
        sample: _strangers(reference, tally, known, by_chance=question.write_ins)
        for sample, tally in enumerate(tallies)
        if sample != first
    }
    return {sample: _named(answers, tallies[sample], question) for sample, answers in found.items() if answers}


def _named(answers: list[str], tally: Counter[str], question: Question) -> list[str]:
    """The answers, with the rare ones pooled where people could type their own."""
    typed = question.write_ins or sum(tally[answer] == 1 for answer in answers) > 2
    return list(dict.fromkeys(WRITE_IN if typed and tally[answer] < FEWEST_NAMED else answer for answer in answers))


def not_compared(
    questions: Sequence[Question], columns: Sequence[Column], samples: Codes, names: Sequence[str]
) -> list[Note]:
    """For each set of files, a note on the questions that only those have."""
    lacking: dict[tuple[str, ...], list[Question]] = {}
    for question in questions if len(names) > 1 else ():
        absent = [rows for number in question.columns if (rows := columns[number - 1].absent) is not None]
        is_closed = question.kind not in (Kind.IGNORED, Kind.TEXT) and question.role not in (Role.PARADATA, Role.RECODE)
        if is_closed and absent and len(absent) == len(question.columns):
            having = np.unique(samples[~np.logical_and.reduce(absent)])
            lacking.setdefault(tuple(names[sample] for sample in having), []).append(question)
    return [
        Note(
            phrase(
                "Not compared between the files, since only {files} had this wording and these answers: {questions}.",
                files=later(_all_of, having),
                questions=later(_some_of, [question.label for question in asked]),
            ),
            Topic.NOT_COMPARED,
            [question.name for question in asked],
            Audience.CLIENT,
        )
        for having, asked in lacking.items()
        if 0 < len(having) < len(names)
    ]


def _all_of(names: Sequence[str]) -> str:
    return f" {tr('and')} ".join(names)


def _some_of(labels: Sequence[str], most: int = 5) -> str:
    named = listing(labels[:most])
    return named if len(labels) <= most else f"{named} " + tr("and {count:,} more", count=len(labels) - most)
