"""Questions that fill several columns: tick boxes, rankings, grids and open questions with several boxes."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimap.lexicon.words import fold, leading_number
from chimap.survey import coding
from chimap.survey.detect import cues
from chimap.survey.detect.boxes import are_boxes, block_of, is_box, read_ticks, valid_answers, was_shown
from chimap.survey.detect.columns import pooled, read_values
from chimap.survey.detect.runs import KEYS, runs
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Kind, Question, Role

_MOST_RANKS = 30
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5", "sixth": "6", "seventh": "7"}


def find_blocks(sheet: Sheet, alone: Sequence[Question]) -> list[Question]:
    """The questions of several columns, given how each column reads alone."""
    readings = {question.columns[0]: question for question in alone}
    free = [column for column in sheet.columns if column.kind != Kind.IGNORED and column.role != Role.OTHER_SPECIFY]
    blocks: list[Question] = []
    # An "other" box may sit among the tick boxes, and must not part them.
    closed = [
        c for c in free if c.kind == Kind.MULTIPLE or (c.kind is not Hint.OPEN and readings[c.number].kind != Kind.TEXT)
    ]
    typed = [c for c in free if readings[c.number].kind == Kind.TEXT or not c.tally]
    taken: set[int] = set()
    for trust, key in enumerate(KEYS):
        for run in runs(closed, key, taken):
            blocks += _read_run(run, readings, sheet, sure=trust < 2)
        taken.update(number for block in blocks for number in block.columns)
        for run in runs(typed, key, taken):
            blocks += _read_boxes(run)
        taken.update(number for block in blocks for number in block.columns)
    # Ranks show themselves, whatever their columns are called.
    rankings = filter(None, map(_ranking, runs(closed, _small_numbers, taken)))
    return blocks + [replace(found, wording=found.wording or "Ranking") for found in rankings]


def _small_numbers(column: Column) -> str | None:
    small = 2 < len(column.tally) <= _MOST_RANKS and not column.labels and (column.numbers <= _MOST_RANKS).all()
    return "small" if small else None


def _read_boxes(run: list[Column]) -> list[Question]:
    """Several boxes of one open question: they differ by a number at most."""
    base = block_of(run, Kind.TEXT, f"{len(run)} boxes of one open question")
    numbered = len({re.sub(r"\d+|\{.*\}", "", item) for item in base.items} - {""}) <= 1
    together = run[-1].number - run[0].number == len(run) - 1
    return [base] if numbered and together and sum(bool(column.tally) for column in run) > 1 else []


def _read_run(run: list[Column], readings: dict[int, Question], sheet: Sheet, sure: bool) -> list[Question]:
    if found := _read_block(run, readings, sheet, sure):
        return [found]

    def shape(column: Column) -> object:
        reading = readings[column.number]
        asked = 0 if sure else round(4 * was_shown(column).mean())
        return "box" if is_box(column) else (reading.kind, tuple(valid_answers(column) if column.labels else ()), asked)

    parts = [list(part) for _, part in itertools.groupby(run, shape)]
    found_in_parts = (_read_block(part, readings, sheet, sure) for part in parts if 1 < len(part) < len(run))
    return [block for block in found_in_parts if block]


def _read_block(run: list[Column], readings: dict[int, Question], sheet: Sheet, sure: bool) -> Question | None:
    if run[0].kind == Kind.MULTIPLE and not run[0].item and all(column.item for column in run[1:]):
        boxes = read_ticks(run[1:], True)
        if (
            boxes
            and boxes.kind != Kind.IGNORED
            and (odd := np.count_nonzero(run[0].filled != (coding.given(boxes, run[1:]) > coding.NOTHING)))
        ):
            boxes = replace(
                boxes, doubt=f"The joined column and the tick boxes disagree in {odd} row(s); the boxes are used."
            )
        return boxes and replace(boxes, columns=(run[0].number, *boxes.columns), items=("", *boxes.items))
    if are_boxes(run):
        return read_ticks(run, sure) if sure or not sheet.marks_lists else None
    if any(readings[column.number].separator for column in run) or sum(bool(column.tally) for column in run) < 2:
        return None
    return _ranking(run) or _mentions(run) or _grid(run, readings, sheet, sure)


def _repeats(table: np.ndarray) -> tuple[int, int]:
    """Of the rows with several entries, how many there are, and how many hold one entry twice."""
    several = np.sort(table[np.isfinite(table).sum(axis=1) > 1], axis=1)
    return len(several), int((np.diff(several, axis=1) == 0).any(axis=1).sum())


def _ranking(run: list[Column]) -> Question | None:
    """One column per thing ranked, holding its rank."""
    answers = {answer for column in run for answer in valid_answers(column) if answer in column.tally}
    if len(answers) > 2 * len(run):
        return None
    worded = {a: _ORDINALS[word] for a in answers if (word := fold(a).partition(" ")[0]) in _ORDINALS}
    worded |= {label: code for c in run for code, label in c.labels.items() if label in answers and label[0].isalpha()}
    worded |= {a: found[1] for a in answers if (found := re.fullmatch(r"[^\d\s]+ ?(\d+)", a))}
    places = [leading_number(worded.get(answer, answer)) or 0 for answer in answers]
    if len(places) < 2 or min(places) != 1 or max(places) > len(run) + 1:
        return None
    base = block_of(run, Kind.RANKING, f"{len(run)} columns that hold each rank once")
    non_answers = tuple(sorted(set(pooled(run)) - answers - {a for a in pooled(run) if fold(a) in map(fold, answers)}))
    base = replace(base, options=base.items, non_answers=non_answers, recode=tuple(sorted(worded.items())))
    rows, repeated = _repeats(coding.ranks(base, run).to_numpy())
    invited = any(cues.says(cues.RANKING, column) for column in run)
    enough = rows >= 3 if invited else rows >= 10 and len(run) > 2
    return base if enough and repeated <= (0.3 if invited and len(run) > 3 else 0.1) * rows else None


def _mentions(run: list[Column]) -> Question | None:
    """One column per mention or rank, holding the option."""
    tally = pooled(run)
    if not 2 < len(tally) <= min(200, tally.total() / 2) and run[0].kind != Kind.MULTIPLE:
        return None
    stated = dict.fromkeys(label for column in run for label in column.labels.values())
    options = [*stated, *sorted(set(tally).difference(stated), key=lambda a: (leading_number(a) or 0, -tally[a], a))]
    valid = {answer for column in run for answer in valid_answers(column)}
    # Later columns say "no further mention" where there was none.
    later = Counter({a: n for a, n in run[-1].tally.items() if a not in run[0].tally and n > run[-1].tally.total() / 2})
    fillers = [*later, *(["0"] if "0" in tally and "0" not in run[0].tally else [])]
    non_answers = tuple(
        option for option in options if option not in valid and option in tally and option not in fillers
    )
    options = [option for option in options if option in valid and option not in fillers]
    base = replace(
        block_of(run, Kind.MULTIPLE, ""), items=(), options=(*options, *non_answers), non_answers=non_answers
    )
    base = replace(base, recode=tuple((filler, "") for filler in dict.fromkeys(fillers)))
    chosen = np.array([part.codes for part in coding.choices(replace(base, kind=Kind.NUMBER), run)], dtype=float).T
    chosen[(chosen < 0) | (chosen >= len(options))] = np.nan
    rows, repeated = _repeats(chosen)
    shared = len(set(run[0].tally) & set(run[1].tally) & set(options)) >= min(2, len(run[1].tally))
    in_turn = (np.isfinite(chosen[:, 1:]) & np.isnan(chosen[:, :-1])).sum() <= 0.05 * rows
    invited = any(cues.says(cues.RANKING, column) for column in run)
    shares = np.bincount(chosen[np.isfinite(chosen)].astype(int), minlength=1) / max(np.isfinite(chosen).sum(), 1)
    by_chance = rows * len(run) * (shares @ shares)
    telling = by_chance >= (2 if invited else 8) and repeated <= 0.1 * by_chance
    if run[0].kind != Kind.MULTIPLE and not (shared and in_turn and telling and repeated <= 0.02 * rows):
        return None
    if run[0].kind != Kind.MULTIPLE and (
        invited or (np.isfinite(chosen).all(axis=1).sum() >= 0.9 * rows and len(run) == len(options))
    ):
        return replace(base, kind=Kind.RANKING, options=tuple(options), reason=f"{len(run)} ranks, one column each")
    return replace(base, reason=f"up to {len(run)} mentions, one column each")


def _grid(run: list[Column], readings: dict[int, Question], sheet: Sheet, sure: bool) -> Question | None:
    """Several items rated on one scale."""
    used = [column for column in run if column.tally]
    if len({tuple(valid_answers(column)) for column in used if len(column.labels) > 2}) > 1 and not all(
        set(valid_answers(column)) <= set(map(str, range(11))) | set(used[0].labels.values()) for column in used
    ):
        return None
    if any(bool(column.labels) != bool(used[0].labels) or column.kind == Kind.NUMBER for column in used):
        return None
    # Items put to different people have filters of their own.
    asked = [was_shown(column) for column in used]
    if not sure and any((one & other).sum() < 0.7 * (one | other).sum() for one, other in itertools.pairwise(asked)):
        return None
    widest = max(len(column.tally) for column in used)
    if len(pooled(used)) > (widest + 3 if sure else widest + 1) or (
        not sure and sheet.platform is Platform.KOBO and not used[0].labels
    ):
        return None
    base = block_of(run, Kind.SCALE, "")
    coded_apart = all(readings[c.number].kind == Kind.SINGLE and c.wording and not c.labels for c in used)
    if coded_apart and not sure and len(base.wording) < 15:
        return None  # Q2a and Q2b, each with its own wording, are not made ratings by their names
    question = read_values(base, used, sheet)
    if question.kind != Kind.SCALE or (
        not sure and len(run) == 2 and {readings[c.number].kind for c in run} != {Kind.SCALE}
    ):
        return None
    return replace(question, reason=f"{question.reason}, for {len(run)} items")
