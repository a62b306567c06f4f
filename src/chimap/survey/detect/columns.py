"""The kind of one column, or of a grid whose columns share their answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimap.errors import listing
from chimap.lexicon import places, unaccented
from chimap.lexicon.words import (
    fold,
    is_missing_code,
    is_no,
    is_non_answer,
    is_not_asked,
    is_nothing,
    non_answers_among,
    plain,
)
from chimap.survey import coding
from chimap.survey.detect import cues
from chimap.survey.detect.joined import find_joined
from chimap.survey.detect.labels import read_labelled
from chimap.survey.detect.numeric import numbers_of, read_numbers, with_worded_numbers, worded_numbers
from chimap.survey.detect.scales import order_by_use, order_words
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Kind, Question, Role

_INITIALLED = (("yes", "no"), ("male", "female"))
_MOST_OPTIONS = 1_000


def pooled(columns: Sequence[Column]) -> Counter[str]:
    """The count of each answer over several columns, commonest first."""
    if len(columns) == 1:
        return columns[0].tally
    spellings: dict[str, str] = {}
    tally: Counter[str] = Counter()
    for column in columns:
        for answer, count in column.tally.items():
            tally[spellings.setdefault(fold(answer), answer)] += count
    return Counter(dict(tally.most_common()))


def read_column(column: Column, sheet: Sheet) -> Question:
    """A column's reading, were it a question by itself."""
    wording = f"{column.title} - {column.item}" if column.item else column.title
    base = Question("", (column.number,), Kind.IGNORED, wording, role=column.role, reason=column.reason)
    if column.kind == Kind.IGNORED:
        return base
    tally = column.tally
    if not tally:
        return replace(base, reason="empty")
    if len(tally) == 1 and tally.total() >= max(3, 0.95 * len(sheet)):
        return replace(base, reason=f"the same for everyone: {listing(tally)}")
    question = read_values(base, [column], sheet)
    return replace(question, reason=column.reason) if column.reason else question


def read_values(base: Question, columns: Sequence[Column], sheet: Sheet) -> Question:
    """The kind, options and non-answers of columns that hold the same sort of answer."""
    first, tally = columns[0], pooled(columns)
    if first.kind in (Kind.MULTIPLE, Kind.RANKING) and first.labels and not first.item:
        options = tuple(first.labels.values())
        separator = next((mark for mark in ",;" if any(mark in cell for cell in first.cells.values)), " ")
        base = replace(base, options=options, non_answers=tuple(filter(is_non_answer, options)))
        return replace(base, kind=first.kind, separator=separator, recode=tuple(first.labels.items()))
    labelled = first.order or (
        first.labels and (len(first.labels) > 1 or first.missing or len(numbers_of(columns)) > 1)
    )
    typed = first.labels and len(tally) > 20 and len(numbers_of(columns)) < len(tally) / 2 > len(first.labels)
    if labelled and not typed:
        return read_labelled(base, columns, tally, sheet)
    common = [answer for answer, count in tally.items() if count > 1 or len(tally) < 100 or len(answer) < 12]
    numbers = numbers_of(columns)
    # Among words, a negative number or a 99 is a missing-value code.
    strays = [a for a in numbers if numbers[a] < 0 or is_missing_code(a)] if len(numbers) < len(tally) / 2 else []
    codes = [answer for answer in common if answer in first.missing or answer in strays]
    base = replace(base, non_answers=tuple(sorted({*codes, *non_answers_among(common)})))
    valid = Counter({answer: count for answer, count in tally.items() if answer not in base.non_answers})
    if (first.kind == Kind.TEXT and len(numbers) < len(valid)) or first.role == Role.OTHER_SPECIFY:
        return _text(base, first, "typed answers")
    if (
        len(columns) == 1
        and first.kind not in (Hint.OPEN, Kind.SINGLE, Kind.NUMBER)
        and not _are_decimals(valid, numbers)
    ):
        expected = first.kind == Kind.MULTIPLE or cues.says(cues.MULTIPLE, first)
        spaced = sheet.coded and sheet.platform is Platform.KOBO
        if joined := find_joined(tally, sheet.write_ins, expected, spaced):
            return replace(
                base,
                kind=Kind.RANKING if joined.is_ranking else Kind.MULTIPLE,
                options=joined.options,
                non_answers=tuple(filter(is_non_answer, joined.options)),
                separator=joined.separator,
                write_ins=joined.write_ins,
                reason=f"{len(joined.options)} options joined by {joined.separator!r}",
                doubt="Rare answers are pooled as write-ins; check that none was offered."
                if joined.write_ins
                else None,
            )
    # Among many numbers, "None" and "50 or more" are numbers too.
    worded = worded_numbers(answer for answer in common if answer in valid) if len(numbers) > 10 else {}
    words = [answer for answer in valid if answer not in numbers and answer not in worded]
    few_words = sum(map(valid.__getitem__, words)) <= 0.15 * valid.total() and all(
        valid[w] <= max(3, 0.02 * valid.total()) for w in words
    )
    stray = len(numbers) > 2 and len(words) == 1 and valid[words[0]] == 1 and not places(words)[0]
    if numbers and (not words or first.kind == Kind.NUMBER or (few_words and (len(numbers) > 7 or stray))):
        base = replace(base, non_answers=(*base.non_answers, *words, *worded))
        question = with_worded_numbers(read_numbers(base, columns, sheet), worded)
        return replace(question, doubt=f"Not numbers, and left out: {listing(words, 4)}.") if words else question
    if first.kind not in (Hint.CLOSED, Kind.SINGLE) and (reason := _is_text(valid, first, sheet.write_ins)):
        return _text(base, first, reason)
    return _read_words(base, valid, columns, sheet)


def _text(base: Question, column: Column, reason: str) -> Question:
    # "Don't know" is something to say in an open answer; only codes and "N/A" are set aside.
    non_answers = tuple(a for a in base.non_answers if a in column.missing or re.match(r"-|\d+$", a) or is_not_asked(a))
    doubt = "Too few answers to tell open text from options." if column.tally.total() < 10 and not column.kind else None
    return replace(base, kind=Kind.TEXT, non_answers=non_answers, reason=reason, doubt=doubt)


def _are_decimals(valid: Counter[str], numbers: dict[str, float]) -> bool:
    """Whether all cells are numbers: "1,5" may be one, or a list of two codes."""
    if not numbers.keys() >= valid.keys():
        return False
    marked = [answer for answer in valid if "," in answer]
    pairs = [found for answer in marked if (found := re.fullmatch(r"([1-9]\d?),([1-9]\d?)", answer))]
    rising = all(int(pair[1]) < int(pair[2]) for pair in pairs) and len({pair[2] for pair in pairs}) > 1
    return not (rising and len(pairs) == len(marked))


def _is_text(valid: Counter[str], column: Column, write_ins: bool) -> str | None:
    """Why a column is open text, if it is. Without `write_ins`, a list of options leaves no tail of lone answers."""
    said = Counter(
        {a: n for a, n in valid.items() if not (len(a) < 12 and (is_no(a) or is_nothing(a) or not plain(a)))}
    )
    size = said.total()
    if not size:
        return None
    once = sum(count == 1 for count in said.values()) / size
    common = sum(count for count in said.values() if count >= max(3, 0.02 * size)) / size
    invited = column.kind is Hint.OPEN or cues.says(cues.OPEN, column) or cues.says(cues.SPECIFY, column)
    wordy = sum(len(answer.split()) for answer in said) >= 3 * len(said)
    if size < 10:
        varied = once > 0.7 and (invited or (wordy and size > 1 and (once == 1 or len(valid) > 3)) or size > 5)
    else:
        varied = once >= 0.45 or (once >= 0.2 and common < 0.45 and (wordy or invited or len(said) > 40))
    # Many people give the same word or two to "What is the main problem?".
    if column.kind is Hint.OPEN and len(said) > 15:
        varied = True
    elif once * size >= 10 and not write_ins:
        varied = varied or once >= (0.05 if wordy or invited else 0.15)
    elif once * size >= 30 and wordy:
        varied = varied or once >= (0.15 if invited else 0.3)
    if varied or len(said) > _MOST_OPTIONS or (len(said) > 60 and common < 0.45 and (invited or wordy)):
        return f"{len(valid):,} different answers among {valid.total():,}"
    return None


def _variants(valid: Counter[str]) -> dict[str, str]:
    """Answers that are surely another one, typed without its accents or as its initial."""
    folded = {fold(answer): answer for answer in valid}
    commonest: dict[str, str] = {}
    variants = {}
    for answer, _ in valid.most_common():
        # Short words differ by an accent alone: "ano" and "año".
        bare = unaccented(fold(answer))
        if (len(bare) > 5 or bare == "si") and commonest.setdefault(bare, answer) != answer:
            variants[answer] = commonest[bare]
    for pair in _INITIALLED:
        # "M" could be "Mujer", and "N" one of many letters.
        letters = {text for text in folded if len(text) == 1 and text.isalpha()} - {word[0] for word in pair}
        if folded.keys() >= set(pair) and len(letters) <= 1 and not folded.keys() & {"mujer", "mulher"}:
            variants |= {folded[word[0]]: folded[word] for word in pair if word[0] in folded}
    return variants


def _read_words(base: Question, valid: Counter[str], columns: Sequence[Column], sheet: Sheet) -> Question:
    variants = _variants(valid)
    for variant, answer in variants.items():
        valid[answer] += valid.pop(variant)
    base, valid = replace(base, recode=tuple(sorted(variants.items()))), Counter(dict(valid.most_common()))
    size = valid.total()
    offered = [answer for answer, count in valid.items() if count >= max(2, 0.01 * size)]
    tail = [answer for answer in valid if answer not in offered]
    whole = order_words(list(valid), len(columns) > 1)
    if "NA" in valid and (rest := order_words([answer for answer in valid if answer != "NA"])).is_scale:
        whole = rest
    if not whole.reason and tail and len(valid) < 40:
        # A few answers typed beside a scale, whose own steps may be as rare.
        graded = [a for a, place in zip(valid, places(list(valid)), strict=True) if place is not None or a in offered]
        if len(graded) > 3 and (rest := order_words(graded)).is_scale:
            whole = rest
    if not whole.reason and len(columns) > 2 and 3 < len(valid) < 8:
        listed = replace(base, options=tuple(valid), kind=Kind.SCALE)
        counts = sum(part.codes[:, None] == np.arange(len(valid)) for part in coding.choices(listed, columns))
        whole = order_by_use(list(valid), np.asarray(counts, dtype=float)) or whole
    once = sum(valid[answer] == 1 for answer in tail)
    write_ins = (
        (sheet.write_ins or columns[0].kind is Hint.OPEN)
        and not whole.reason
        and once >= max(4, 0.6 * len(tail))
        and sum(map(valid.__getitem__, tail)) <= 0.2 * size
    )
    order = order_words(offered) if write_ins else whole
    non_answers = base.non_answers
    if order.is_scale:
        non_answers += tuple(answer for answer in (offered if write_ins else valid) if answer not in order.options)
    multiple = len(columns) == 1 and (
        columns[0].kind == Kind.MULTIPLE
        or (len(valid) > 2 and not order.is_scale and cues.says(cues.MULTIPLE, columns[0]))
    )
    return replace(
        base,
        kind=Kind.MULTIPLE if multiple else Kind.SCALE if order.is_scale else Kind.SINGLE,
        options=order.options + non_answers,
        non_answers=non_answers,
        write_ins=write_ins,
        reason=order.reason or f"{len(order.options)} different answers",
        doubt=f"{len(tail)} rare answers are pooled as write-ins." if write_ins else order.doubt,
    )
