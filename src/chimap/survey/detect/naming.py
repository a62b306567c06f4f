"""Each question's unique name, and a label short enough for a map."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count

from chimap.errors import listing
from chimap.lexicon import fold, plain
from chimap.lexicon.shortening import (
    ELLIPSIS,
    LONGEST_LABEL,
    LONGEST_NAME,
    LONGEST_WHOLE,
    Questionnaire,
    Wording,
    abbreviations,
    capitalised,
    cut_labels,
    full_names,
    is_whole,
    shared_opening,
    short_names,
    unnumbered,
    with_cut_marked,
    without_markup,
)
from chimap.lexicon.unique import distinct
from chimap.lexicon.vocabulary import words
from chimap.survey.detect.runs import is_wording, name_stem
from chimap.survey.sheet import Column
from chimap.variables.question import Key, Kind, Question, Role

_FEW_ROOTS, _VERSUS = 3, " vs "
_OF_POINTS = (Kind.MULTIPLE, Kind.RANKING, Kind.GRID)
_questionnaire = lru_cache(maxsize=1)(Questionnaire)  # the reading, the plan and the report each ask for it


def add_names(questions: Sequence[Question], columns: Sequence[Column]) -> list[Question]:
    """Name each question after its header, or after its wording where the header is a sentence."""
    codes = [question.name or _code([columns[number - 1] for number in question.columns]) for question in questions]
    wordings = [
        without_markup(question.wording) or code or _unnamed(question)
        for question, code in zip(questions, codes, strict=True)
    ]
    names = distinct([code or short for code, short in zip(codes, abbreviations(wordings), strict=True)])
    return [
        replace(question, name=name, wording=wording)
        for question, name, wording in zip(questions, names, wordings, strict=True)
    ]


def questionnaire_of(questions: Sequence[Question]) -> Questionnaire:
    """All that some questions and their items say."""
    return _questionnaire(tuple(text for question in questions for text in (question.wording, *question.items)))


def add_labels(
    questions: Sequence[Question], columns: Sequence[Column], questionnaire: Questionnaire
) -> list[Question]:
    """Name the questions, their items and the options that are points: briefly for a map, and fully for a sentence."""
    short, full = (_labelled(questions, columns, questionnaire, room) for room in (LONGEST_LABEL, LONGEST_WHOLE))
    cut, named = cut_labels({column.title for column in columns}) | cut_answers(questions), []
    for question, fuller in zip(short, full, strict=True):
        own = [columns[number - 1].title for number in question.columns]
        sources = {"": own[0]} | {option: option for option in question.options if option in cut}
        sources |= dict(zip(question.items, own, strict=False))
        titles = {}
        for key in (Key(question.name), *question.keys):
            label, title, source = (
                question.short_name(key),
                fuller.short_name(key),
                sources.get(key.item or key.option, ""),
            )
            title = with_cut_marked(questionnaire, title, source * (source in cut))
            is_fuller = len(title) > len(label) or title.endswith(ELLIPSIS) or label.startswith(f"{title} (")
            titles[label] = title if is_fuller else label
        statements = _statements(question, columns[question.columns[0] - 1].header)
        if question.kind is Kind.SINGLE and _VERSUS in fuller.label and _VERSUS.rstrip() not in question.wording:
            statements = statements or tuple(zip(question.valid_options, question.valid_options, strict=True))
        longer = tuple((label, title) for label, title in titles.items() if title != label)
        fragments = frozenset(label for label, title in longer if not is_whole(questionnaire, label, title))
        question = replace(question, titles=longer, fragments=fragments, statements=statements)
        named.append(_with_namesakes(question, columns, questionnaire))
    return named


def _with_namesakes(question: Question, columns: Sequence[Column], questionnaire: Questionnaire) -> Question:
    """Items that the file words alike go by their columns' names too. Their label was cut, or is another item's."""
    held = [columns[number - 1] for number in question.columns]
    if not question.is_battery or question.has_objects or not all(c.wording and not c.item for c in held):
        return question
    wordings = [fold(questionnaire.cleaned(Wording(column.wording, column.header))) for column in held]
    uses = Counter(wordings)
    if not (alike := [place for place, wording in enumerate(wordings) if uses[wording] > 1]):
        return question
    labels, titles = list(question.item_labels), dict(question.titles)
    for place in alike:
        shared, header = question.item_labels[wordings.index(wordings[place])], held[place].header
        if len(uses) == 1:
            labels[place] = header
        else:
            labels[place] = f"{questionnaire.fitted(shared, LONGEST_LABEL - len(f' ({header})'))} ({header})"
            titles[labels[place]] = f"{titles.get(shared, shared)} ({header})"
    doubt = f"{listing(held[place].header for place in alike)} are worded alike. Name each in the codebook."
    return replace(
        question,
        item_labels=tuple(labels),
        titles=tuple(titles.items()),
        namesakes=frozenset(labels[place] for place in alike),
        doubt=question.doubt or doubt,
    )


def cut_answers(questions: Sequence[Question]) -> set[str]:
    """The answers that a limit on the length of a file's value labels cut."""
    return cut_labels({option for question in questions for option in question.options})


def _labelled(
    questions: Sequence[Question], columns: Sequence[Column], questionnaire: Questionnaire, room: int
) -> list[Question]:
    wordings = [Wording(q.wording, columns[q.columns[0] - 1].header, q.valid_options) for q in questions]
    # One wording before different answers, as "Which statement is closer to your view?" is, names none of them.
    offers = Counter(text for text, _ in {(fold(questionnaire.cleaned(each)), each.answers) for each in wordings})
    labelled: list[Question] = []
    for question, wording, label in zip(questions, wordings, _names(questionnaire, wordings, room), strict=True):
        items = _item_labels(questionnaire, question, [columns[number - 1].header for number in question.columns], room)
        are_points = question.kind in _OF_POINTS and not set(question.options) <= set(question.items)
        options = question.options if are_points else ()
        pairs = zip(options, _part_labels(questionnaire, options, wording.code, room), strict=True)
        if room > LONGEST_LABEL and labelled and is_follow_up(question, questionnaire):
            asked = next((q.label for q in reversed(labelled) if not is_follow_up(q, questionnaire)), "")
            label = f"{asked}? {label}" if asked else label
        elif room > LONGEST_LABEL and labelled and _only_says_to_write(question):
            label = f"{labelled[-1].label}: {label}"
        elif len(items) > 1 and not has_wording(question):
            label = _after_items(questionnaire, items, room) or label
        elif question.role is Role.DEMOGRAPHIC and question.name.isalpha() and has_no_subject(question, questionnaire):
            label = capitalised(question.name.lower()) if has_wording(question) else label  # "Are you:", named "race"
        elif question.kind is Kind.SINGLE and (
            offers[fold(questionnaire.cleaned(wording))] > 2
            or not any(clause.roots for clause in questionnaire.said(Wording(f"{label}?")))
        ):
            label = _after_options(questionnaire, question.valid_options, room) or label
        shortened = tuple((option, short) for option, short in pairs if short != option)
        labelled.append(
            replace(question, label=label or _unnamed(question), item_labels=items, option_labels=shortened)
        )
    # Of two that are worded alike, the one that can be mapped keeps the plain label.
    order = sorted(labelled, key=lambda q: (q.role not in (None, Role.DEMOGRAPHIC), q.kind is Kind.TEXT))
    if room > LONGEST_LABEL:  # in a sentence, their items tell the parts of one battery apart
        uses = Counter((question.label, item) for question in order for item in question.items)
        order = [q for q in order if not q.is_battery or any(uses[q.label, item] > 1 for item in q.items)]
    unique = _unique(questionnaire, [question.label for question in order], [question.name for question in order], room)
    by_name = {question.name: label for question, label in zip(order, unique, strict=True)}
    return [replace(question, label=by_name.get(question.name, question.label)) for question in labelled]


def _names(questionnaire: Questionnaire, wordings: Sequence[Wording], room: int, are_items: bool = False) -> list[str]:
    if room > LONGEST_LABEL:
        return full_names(questionnaire, wordings, are_items=are_items)
    return short_names(questionnaire, wordings, room, are_items=are_items)


def _statements(question: Question, code: str) -> tuple[tuple[str, str], ...]:
    """What "Statement #1" and "Statement #2" stand for, where the wording is "This [OR] That"."""
    if question.kind is not Kind.SINGLE:
        return ()
    statements = [text.strip(" .") for text in re.split(r"\s(?:\[OR]|OR)\s", unnumbered(question.wording, code))]
    options = question.valid_options[:2]
    are_numbered = [option[-1] for option in options] in (["1", "2"], ["A", "B"]) and options[0][:-1] == options[1][:-1]
    is_pair = (
        are_numbered and len(statements) == 2 and "?" not in question.wording and is_wording(min(statements, key=len))
    )
    return tuple(zip(options, statements, strict=True)) if is_pair and len(options[0]) > 1 else ()


def _item_labels(
    questionnaire: Questionnaire, question: Question, headers: Sequence[str], room: int
) -> tuple[str, ...]:
    """Where items are only numbered, "q7_3" says more than "3"."""
    are_numbers = all(len(item) == 1 or item.isdecimal() for item in question.items) and not has_wording(question)
    is_renamed = are_numbers and len(question.items) == len(set(headers)) and all(map(is_code, headers))
    answers = question.valid_options if question.is_battery else ()
    return _part_labels(questionnaire, headers if is_renamed else question.items, headers[0], room, answers)


def _part_labels(
    questionnaire: Questionnaire, parts: Sequence[str], code: str, room: int, answers: tuple[str, ...] = ()
) -> tuple[str, ...]:
    if not parts:
        return ()
    labels = _names(
        questionnaire, [Wording(without_markup(part), code, answers) for part in parts], room, are_items=True
    )
    return tuple(_unique(questionnaire, labels, [""] * len(labels), room))


def is_code(text: str) -> bool:
    """Whether a wording or label is only a name in the file, such as "Q12" or "EA_SVC"."""
    return bool(re.fullmatch(r"(?:\S*[\d_]\S*|[A-Z]{1,4})(?: \(?\d+\)?)?", text)) and text.isascii()


def is_coded(question: Question) -> bool:
    """Whether the answers to a single choice are bare codes."""
    return question.kind is Kind.SINGLE and all(map(str.isdecimal, question.valid_options))


def has_wording(question: Question) -> bool:
    """Whether the file says what a question asks, beyond a code for it or for its columns."""
    wording = question.wording
    is_name = wording.islower() or (wording.isupper() and not "".join(question.items).isupper())
    is_stem = len(question.columns) > 1 and wording.isalpha() and is_name and question.name.startswith(wording)
    return not (is_code(wording) or is_stem or wording == _unnamed(question))


def is_follow_up(question: Question, questionnaire: Questionnaire) -> bool:
    """Whether a wording leaves its subject to the question before, as "If yes, what kind?" does."""
    parsed = questionnaire.clauses(Wording(question.wording, question.name))
    opening = parsed and words("wording.follow_up").match(parsed[0].plain)
    if not opening or "," not in parsed[0].words[: opening[0].count(" ") + 1][-1].trail:
        return False
    return sum(len(clause.roots) for clause in parsed if not clause.is_aside) <= _FEW_ROOTS


def has_no_subject(question: Question, questionnaire: Questionnaire) -> bool:
    """Whether a wording says nothing of what it asks, as "And why?" and "Write the answer here" do not."""
    parsed = questionnaire.clauses(Wording(question.wording, question.name)) if has_wording(question) else ()
    said = (clause for clause in parsed if clause.roots and not clause.is_aside)
    return all(not clause.asks and words("wording.write_in").fullmatch(clause.plain) for clause in said)


def _only_says_to_write(question: Question) -> bool:
    is_open = question.kind is Kind.TEXT and not question.role and has_wording(question)
    return is_open and bool(words("wording.write_in").fullmatch(plain(question.wording)))


def _unnamed(question: Question) -> str:
    return f"Column {question.columns[0]}" if question.columns else ""


def _after_items(questionnaire: Questionnaire, labels: Sequence[str], room: int) -> str:
    """A name for a question that has no wording of its own: what its items share, or else the first of them."""
    if any(map(is_code, labels)) or not all(any(map(str.isalpha, label)) for label in labels):
        return ""
    more = f" (+{len(labels) - 1} more)"
    name = (
        shared_opening(labels, questionnaire.language).rstrip(" :")
        or questionnaire.fitted(labels[0], room - len(more)) + more
    )
    return questionnaire.fitted(name, room)


def _after_options(questionnaire: Questionnaire, options: Sequence[str], room: int) -> str:
    """A name for "Which is closer to your view?", from the two statements on offer."""
    if len(options) != 2 or len("".join(options)) <= LONGEST_LABEL:
        return ""
    sides = {questionnaire.fitted(option, (room - len(_VERSUS)) // 2): None for option in options}
    return _VERSUS.join(sides) if len(sides) == 2 else questionnaire.fitted(_VERSUS.join(options), room)


def _unique(questionnaire: Questionnaire, labels: Sequence[str], names: Sequence[str], room: int) -> list[str]:
    """The labels, with its short name or else a number after any that repeats an earlier one."""
    taken: set[str] = set()
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    unique = []
    for label, name in zip(labels, names, strict=True):
        has_room = is_code(name) and len(f"{label} ({name})") <= room and name not in label
        marks = chain([name] * has_room, map(str, numbers[fold(label)]))
        candidate = label
        while candidate and fold(candidate) in taken:
            mark = f" ({next(marks)})"
            candidate = questionnaire.fitted(label, room - len(mark)) + mark
        taken.add(fold(candidate))
        unique.append(candidate)
    return unique


def _code(columns: Sequence[Column]) -> str:
    """The name that the file gives a question, if it is short."""
    first = columns[0]
    header = first.header
    if len(columns) > 1 and first.group and (first.kind is Kind.MULTIPLE or first.is_in_set):
        header = first.group
    elif len(columns) > 1 and not first.item:
        header = header.partition("[")[0].strip() if "[" in header else name_stem(header) or ""
    elif len(columns) == 1 and first.item:
        return ""
    return " ".join(header.split()) if len(header) <= LONGEST_NAME or " " not in header else ""
