"""Columns that hold a list between them, in which nothing comes twice: ranks, or first and later mentions."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from chimap.lexicon import fold, is_yes, leading_number, places, plain
from chimap.lexicon.shortening import capitalised
from chimap.lexicon.vocabulary import entries
from chimap.survey import coding
from chimap.survey.cells import Floats
from chimap.survey.detect import cues
from chimap.survey.detect.boxes import are_boxes, real_answers
from chimap.survey.detect.columns import pooled
from chimap.survey.detect.rules import Proposal, Strength
from chimap.survey.detect.runs import Run, are_numbered, is_wording, without_name
from chimap.survey.sheet import Column
from chimap.variables import Kind, Question

MOST_RANKS = 30
# Unless the wording asks for ranks, this many must have given several.
FEWEST_RANKERS = 10
# The share of them who may give one rank twice: if the wording asks for ranks, and if not.
MOST_TIED_IF_ASKED = 0.3
MOST_TIED = 0.1
# Mentions show themselves by never repeating, where free answers would repeat this often by chance.
FEWEST_CHANCE_REPEATS = 8
# The share of the rows that may break the pattern of mentions: by a repeat, or by a gap before a later mention.
MOST_SLIPS = 0.02
# An answer stands for "no further mention" only if this share of those who mentioned anything have it last.
FEWEST_FILLED = 0.1
# Two columns' labels for one code are one option if this share of their letters match.
SAME_LABEL = 0.6


def small_numbers(column: Column) -> str | None:
    """A key for `runs`, shared by the columns that could hold ranks."""
    return "small" if len(column.tally) > 2 and not column.labels and (column.numbers <= MOST_RANKS).all() else None


def labelled_wording(column: Column) -> str | None:
    """A key for `runs`, shared by the columns that could hold one question's mentions."""
    return column.wording if column.labels and is_wording(column.wording) else None


def ranks_by_thing(run: Run) -> Proposal | None:
    """One column for each thing ranked, holding its rank."""
    columns, tally = run.columns, pooled(run.columns)
    if not _may_be_list(run) or len(answers := {a for c in columns for a in real_answers(c, c.tally)}) > 2 * len(run):
        return None
    question = run.question(Kind.RANKING, f"{len(run)} columns that hold each rank once")
    by_code = {
        label: code for c in columns for code, label in c.labels.items() if label in answers and label[0].isalpha()
    }
    are_things = are_numbered(question.items) or not any(places(list(by_code)))
    if 2 * len(by_code) > len(answers) and are_things and not any(map(_ordinal, answers)):
        return None  # the columns are the ranks or mentions, and the labels are the things
    worded = by_code | {answer: rank for answer in answers if (rank := _ordinal(answer))}
    ranks = [leading_number(worded.get(answer, answer)) or 0 for answer in answers]
    if len(ranks) < 2 or min(ranks) != 1 or max(ranks) > len(run) + 1:
        return None
    non_answers = tuple(sorted(answer for answer in tally if fold(answer) not in map(fold, answers)))
    question = replace(question, options=question.items, non_answers=non_answers, recode=tuple(sorted(worded.items())))
    table = coding.ranks(question, columns).to_numpy()
    rankers, tied = _repeats(table)
    asked = run.says(cues.RANKING)
    if not asked:
        if (table == np.arange(1, len(run) + 1)).sum() > (1 - MOST_TIED) * np.isfinite(table).sum():
            return None  # each column holds its own place, as those of the first, second and third mention may
        # Whoever ranks several things puts one first.
        tied += int(((np.isfinite(table).sum(axis=1) > 1) & ~(table == 1).any(axis=1)).sum())
    enough = rankers > 2 if asked else rankers >= FEWEST_RANKERS and len(run) > 2
    most_tied = MOST_TIED_IF_ASKED if asked and len(run) > 3 else MOST_TIED
    return Proposal(question, Strength.SURE) if enough and tied <= most_tied * rankers else None


def _ordinal(answer: str) -> str | None:
    """The rank that "Second choice" or "Rank 2" spells."""
    if numbered := re.fullmatch(r"[^\d\s]+ ?(\d+)", answer):
        return numbered[1]
    first_word = plain(answer).partition(" ")[0]
    ranks = (
        str(rank)
        for series in entries("lists.ordinals")
        for rank, word in enumerate(series.split(), 1)
        if word == first_word
    )
    return next(ranks, None)


def mentions(run: Run) -> Proposal | None:
    """One column for each mention or rank, holding the option."""
    is_stated, tally = run.columns[0].kind is Kind.MULTIPLE, pooled(run.columns)
    is_repeated = _repeats_one_question(run)
    if not _may_be_list(run) or not (is_stated or is_repeated or 2 < len(tally) <= tally.total() / 2):
        return None
    question = _mentioned(run)
    if is_stated:
        # SPSS has no kind of set for ranks.
        return None if ranks_by_thing(run) else Proposal(question, Strength.STATED)
    if len({bool(column.labels) for column in run.used}) > 1 and not run.used[0].labels:
        return None  # the options would be labelled at their first mention
    is_asked = run.says(cues.RANKING)
    if len(run) == 2 and not (run.sure or is_asked or are_numbered(run.question(Kind.MULTIPLE, "").items)):
        return None  # a favourite and a runner-up are two questions
    options = set(question.valid_options)
    if not (is_repeated or _share_answers(run, options)):
        return None
    chosen = np.array(
        [part.codes for part in coding.choices(replace(question, kind=Kind.NUMBER), run.columns)], float
    ).T
    chosen[(chosen < 0) | (chosen >= len(options))] = np.nan
    given = np.isfinite(chosen)
    rows, repeated = _repeats(chosen)
    shares = np.bincount(chosen[given].astype(int), minlength=1) / max(given.sum(), 1)
    is_worded_so = rows > 0 if is_repeated else is_asked and rows > 2
    is_telling = is_worded_so or rows * len(run) * (shares @ shares) >= FEWEST_CHANCE_REPEATS
    if not is_telling or max(repeated, (given[:, 1:] & ~given[:, :-1]).sum()) > MOST_SLIPS * rows:
        return None
    is_complete = 2 < len(run) == len(options) and 2 * given.all(axis=1).sum() > rows >= FEWEST_RANKERS
    if is_asked or is_complete:
        reason = f"{len(run)} ranks, one column each"
        question = replace(question, kind=Kind.RANKING, options=question.valid_options, reason=reason)
    return Proposal(question, Strength.SURE)


def _repeats_one_question(run: Run) -> bool:
    """Whether the columns have the very same wording and labels, and these are no steps and no yes and no."""
    first = run.columns[0]
    are_options = run.readings[first.number].kind is Kind.SINGLE and not any(map(is_yes, first.labels.values()))
    are_same = all((column.wording, column.labels) == (first.wording, first.labels) for column in run.columns)
    return bool(first.wording and first.labels) and are_options and are_same


def _share_answers(run: Run, options: set[str]) -> bool:
    """What is mentioned later is mostly mentioned first too. A month is not the first mention of its days."""
    first, second, *later = ({a: n for a, n in column.tally.items() if a in options} for column in run.columns)
    shared = first.keys() & second.keys()
    if 2 * sum(second[answer] for answer in shared) <= sum(second.values()) or len(shared) < min(2, len(second)):
        return False
    return not any(len(answers) > 2 and first.keys().isdisjoint(answers) for answers in later)


def _mentioned(run: Run) -> Question:
    first, last, tally = run.columns[0], run.columns[-1], pooled(run.columns)
    stated = dict.fromkeys(label for column in run.columns for label in column.labels.values())
    met = [*stated, *sorted(set(tally).difference(stated), key=lambda a: (leading_number(a) or 0, -tally[a], a))]
    respelled = _respelled(run)
    met = [answer for answer in met if answer not in respelled]
    valid = {answer for column in run.columns for answer in real_answers(column)}
    # Later columns say "no further mention" where there was none.
    many = max(last.tally.total() / 2, FEWEST_FILLED * first.tally.total())
    fillers = [a for a in met if a in tally and a not in first.tally and (a == "0" or last.tally[a] > many)]
    fillers += [a for a in met if a in tally and a not in fillers and a not in valid and coding.is_blank_code(a, first)]
    non_answers = tuple(answer for answer in met if answer not in valid and answer in tally and answer not in fillers)
    question = run.question(Kind.MULTIPLE, f"up to {len(run)} mentions, one column each")
    are_unworded = all(column.title == column.header for column in run.columns[1:]) and first.title != first.header
    return replace(
        question,
        wording=without_name(first) if are_unworded else question.wording or _after_ordinals(run),
        items=(),
        options=(*(answer for answer in met if answer in valid and answer not in fillers), *non_answers),
        non_answers=non_answers,
        recode=(*((filler, "") for filler in fillers), *respelled.items()),
    )


def _after_ordinals(run: Run) -> str:
    """ "Problem", for "First problem" and "Second problem"."""
    rests = {without_name(column).partition(" ")[2] for column in run.columns}
    return capitalised(rests.pop()) if len(rests) == 1 else ""


def _respelled(run: Run) -> dict[str, str]:
    """What later columns hold for the first column's labels: the bare code, or the same code in nearly its words."""
    first = run.columns[0].labels
    bare = {
        code: first[code]
        for column in run.columns[1:]
        for code in first.keys() & column.tally
        if code not in column.labels and code not in first.values()
    }
    return dict(sorted(bare.items())) | {
        label: first[code]
        for column in run.columns[1:]
        for code, label in column.labels.items()
        if code in first and label not in first.values() and first[code] not in column.labels.values()
        if SequenceMatcher(None, fold(label), fold(first[code])).ratio() > SAME_LABEL
    }


def _may_be_list(run: Run) -> bool:
    return len(run.used) > 1 and not run.has_lists and not are_boxes(run.columns)


def _repeats(table: Floats) -> tuple[int, int]:
    """Of the rows with several entries, how many there are, and how many hold one entry twice."""
    several = np.sort(table[np.isfinite(table).sum(axis=1) > 1], axis=1)
    return len(several), int((np.diff(several, axis=1) == 0).any(axis=1).sum())
