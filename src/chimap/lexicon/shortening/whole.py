"""Full names and headings, which leave out whole clauses and never words from within one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from chimap.lexicon.shortening import grammar
from chimap.lexicon.shortening.grammar import SMALL, Clause, Part, part_of
from chimap.lexicon.shortening.questionnaire import LONGEST_LABEL, LONGEST_TITLE, Questionnaire, Wording, capitalised
from chimap.lexicon.shortening.stems import split_items, split_questions
from chimap.lexicon.steps import has
from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import plain, unaccented

GAP = "…"
"""Stands for the items, in a heading that goes on after them."""
LONGEST_WHOLE, _STEM = 200, 3
_FEWEST_ROOTS, _SENTENCE, _FEWEST_WORDS, _MOST_OF_THEM = 3, 5, 3, 0.75
_EDGES = re.compile(r"^¿|[ :?]+$|(?<=\w{5})\.$")
_BRACKETS = re.compile(r" \([^()]*\)")
_WORDED = re.compile(r"[^\W\d_]{3}")
_MARK = re.compile(r" \((?:\d|[A-Za-z]\w*\d[\w-]*)\)$")  # what tells a name from its twin elsewhere
_LETTER, _FULL_STOP = re.compile(r"\w{1,2}[:.)] "), re.compile(r"(?<=\w{4})\.$")
_CUT = re.compile(r"…|\.\.\.|\?\s*[(\[\w]")
_ENDS_CLAUSE = re.compile(r"[:?？：\]…|]$|(?:\w{3}|[a-z\d]{2}|\d)\.$|^[-–—]+$|\.\.\.$")


class Subject(NamedTuple):
    """A heading, or "" if the questionnaire gives none, and what each of some items adds to it."""

    heading: str
    labels: list[str]
    rests: Sequence[str] = ()
    """The items as they finish the heading, if that breaks off in mid-sentence."""
    topics: int = 0
    """How many phrases the heading lists, where the questionnaire has no words for what the items share."""


def _unscripted(clause: Clause, language: str, answers: Sequence[str]) -> Clause:
    """Without what is only said aloud: the way to the question, remarks, and the answers on offer."""
    clause = grammar.without_lead_in(grammar.without_remarks(clause, language), language)
    return grammar.without_recital(clause, answers, as_sentence=True)


def heading_of(
    questionnaire: Questionnaire, parsed: Sequence[Clause], answers: Sequence[str] = (), *, with_item: bool = False
) -> str:
    """The question that some clauses ask, with what it needs of the others; or "" if they say nothing."""
    language = questionnaire.language
    main = [_unscripted(clause, language, answers) for clause in parsed if not clause.is_aside]
    roots = {clause: grammar.without_fillers(clause, language).roots for clause in main}
    said = [c for c in roots if roots[c] or (c.words and (c.asks or c.words[0].part is Part.ASKS))]
    if not (said := said or [clause for clause in main if len(clause.roots) >= _FEWEST_ROOTS]):
        return ""
    core = max(said, key=lambda c: (c.asks, c.asks and bool(roots[c]), c.words[0].part is Part.ASKS))
    if len(core.text) > LONGEST_WHOLE:
        return questionnaire.phrase([core], LONGEST_TITLE)
    at, kept, core_stems = said.index(core), [core], {root[:_STEM] for root in roots[core]}
    # A later question mostly recites the answers. A long sentence beside the question is a preamble or an instruction.
    for place in (*(later for later in range(at + 1, len(said)) if not said[later].asks), *reversed(range(at))):
        clause = said[place]
        # After the question, "Is it…" only leads to the answers, and a label may say the question again.
        if core.asks and place > at:
            adds = any(root[:_STEM] not in core_stems for root in roots[clause])
            if not (adds or with_item) or words("wording.to_answers").fullmatch(clause.plain):
                continue
        sets_scene = place < at and _joint(clause, said[place + 1]) == ", "
        sets_scene |= place == at - 1 and bool(words("wording.alternative").fullmatch(core.words[0].plain))
        is_needed = sets_scene or (with_item and place > at) or sum(len(roots[c]) for c in kept) < _FEWEST_ROOTS
        most = LONGEST_WHOLE if is_needed else 0 if core.asks and len(clause.words) > _SENTENCE else LONGEST_TITLE
        has_room = sum(len(each.text) for each in (*kept, clause)) <= most
        if has_room and _WORDED.search(clause.text) and (not sets_scene or said[place + 1] in kept):
            kept.append(clause)
    kept.sort(key=said.index)
    is_cut = kept[-1].words[-1].part is Part.ARTICLE
    texts = ["¿" * (clause.asks and language == "es") + clause.text for clause in kept]
    joints = [*map(_joint, kept, kept[1:]), "?" * (kept[-1].asks and not is_cut)]
    text = "".join(map(str.__add__, texts, joints))
    return "¿" + capitalised(text[1:]) if text.startswith("¿") else capitalised(text)


def _joint(clause: Clause, following: Clause) -> str:
    if clause.asks or "," in clause.words[-1].trail or (following.asks and following.words[0].text.islower()):
        return "? " if clause.asks else ", "
    is_sentence = len(clause.words) > _SENTENCE and clause.words[-1].part not in SMALL
    return ". " if is_sentence and following.asks and following.words[0].text[0].isupper() else ": "


def full_names(questionnaire: Questionnaire, wordings: Sequence[Wording], *, are_items: bool = False) -> list[str]:
    """A name for each wording, for a sentence or a table. What the items of one question all share is left to it."""
    texts = [as_asked(questionnaire, wording, LONGEST_TITLE, are_items) for wording in wordings]
    splits = (split_items if are_items else split_questions)([questionnaire.clauses(each) for each in wordings])
    siblings = defaultdict(list)
    for place, split in enumerate(splits):
        said = frozenset(word.root for clause in split.stem for word in clause.words if word.part not in SMALL)
        siblings[said or split.stem].append(place)
    items = [
        _item(questionnaire, split.item, wording.answers) if split.stem or not text else text
        for split, text, wording in zip(splits, texts, wordings, strict=True)
    ]
    uses, names = Counter(items), [text or item for text, item in zip(texts, items, strict=True)]
    # Those whose stems say the same are named alike.
    for places in siblings.values():
        if not splits[places[0]].stem or (not are_items and all(texts[place] for place in places)):
            continue
        stem = heading_of(questionnaire, splits[places[0]].stem, wordings[places[0]].answers) if not are_items else ""
        usual = sorted((items[place] for place in places), key=len)[len(places) // 2]
        is_spare = (usual.count(" ") >= _SENTENCE and has("agreement", plain(stem))) or len(
            stem + usual
        ) > LONGEST_WHOLE
        for place in places:
            parsed, item = questionnaire.clauses(wordings[place]), items[place]
            if not are_items and len(parsed) < len(splits[place].stem) + len(splits[place].item):
                names[place] = _item(questionnaire, parsed)  # a sentence that only opens as its neighbours do
            else:
                names[place] = item if is_spare and uses[item] == 1 else _under(stem, item)
    return names


def as_asked(questionnaire: Questionnaire, wording: Wording, room: int, is_item: bool) -> str:
    """A wording that can be its own name, or ""."""
    text, language = questionnaire.cleaned(wording), questionnaire.language
    parsed = questionnaire.clauses(wording) if not is_item and (len(text) > LONGEST_LABEL or "," in text) else ()
    is_script = any(
        _unscripted(clause, language, wording.answers) != clause for clause in parsed if not clause.is_aside
    )
    if len(text) > LONGEST_LABEL and room > LONGEST_LABEL:
        text = _BRACKETS.sub(
            lambda aside: aside[0] * (not words("wording.instruction").fullmatch(plain(aside[0]))), text
        )
    return "" if is_script or len(text) > room or _CUT.search(text) else _EDGES.sub("", text) or text


def _item(questionnaire: Questionnaire, parsed: Sequence[Clause], answers: Sequence[str] = ()) -> str:
    text = heading_of(questionnaire, parsed, answers, with_item=True)
    text = text or ": ".join(clause.text for clause in parsed if not clause.is_aside)
    return text.removesuffix("?").removeprefix("¿") if "?" not in text[:-1] else text


def _under(heading: str, rest: str) -> str:
    return f"{heading}{' ' if heading.endswith('?') else ': '}{rest}" if heading and rest else heading or rest


def shared_stem(questionnaire: Questionnaire, names: Sequence[str], heading: str = "") -> Subject:
    """A `heading`, then the words with which some names open and close alike; and the names without them."""
    asked = heading.removesuffix("?")
    unmarked = [_MARK.sub("", name.removeprefix(f"{asked}: ").removeprefix(f"{asked}? ")) for name in names]
    names = unmarked if len(set(unmarked)) == len(names) else names
    language, spelt = questionnaire.language, [name.replace(" : ", ": ").split() or [""] for name in names]
    alike = _most_alike(spelt)
    start = _opening(alike, language) if alike else 0
    # Under a question of their own, "More likely to" and "Episode" are part of each item.
    if heading and 0 < start <= _FEWEST_WORDS and not _ENDS_CLAUSE.search(alike[0][start - 1]):
        start = 0
    rests = [words[start:] if words in alike else words for words in spelt]
    end = _ending(rests, language) if len(names) > 2 else 0
    items = [" ".join(words[: len(words) - end]).strip(" []:,-–—|¿").removesuffix("?") for words in rests]
    items = [_LETTER.sub("", item) for item in items] if all(map(_LETTER.match, items)) else items
    items = [_FULL_STOP.sub("", item) for item in items]
    if not (start or end) or not all(items) or all(map(str.isdecimal, items)) or len(set(items)) < len(items):
        return Subject(heading, list(names))
    opening, ending = " ".join((alike or spelt)[0][:start]), " ".join(rests[0][len(rests[0]) - end :])
    ending = "" if ending.startswith("(") else ending
    goes_on = bool(ending) and not _is_stop(rests[0][-end - 1])
    is_open = goes_on or bool(start and not _ENDS_CLAUSE.search(alike[0][start - 1]))
    stem = opening if goes_on else _under(opening, ending)
    stem = heading_of(questionnaire, questionnaire.clauses(Wording(stem))) if _WORDED.search(stem) else ""
    stem = f"{stem.rstrip('?')} {GAP * goes_on} {ending.rstrip('.:') * goes_on}".strip() if is_open else stem
    labels = list(map(capitalised, items))
    if set(plain(stem).split()) <= set(plain(heading).split()):
        return Subject(heading, labels)
    return Subject(_under(heading * (plain(heading) not in plain(stem)), stem), labels, items * is_open)


def _most_alike(spelt: list[list[str]]) -> list[list[str]]:
    """Those that open with one clause, or else with one word, if most do. A variant of the clause stays whole."""
    clauses = [next((place for place, word in enumerate(words[:-1], 1) if _is_stop(word)), 0) for words in spelt]
    for lengths in (clauses, [1] * len(spelt)):
        openings = [tuple(map(_bare, words[:length])) for words, length in zip(spelt, lengths, strict=True)]
        ((first, _),) = Counter(openings).most_common(1)
        alike = [words for words in spelt if tuple(map(_bare, words[: len(first)])) == first]
        if first and len(alike) >= max(_MOST_OF_THEM * len(spelt), 2):
            return alike
    return []


def _is_stop(word: str) -> bool:
    return word.endswith(",") or bool(_ENDS_CLAUSE.search(word))


def _bare(word: str) -> str:
    return unaccented(word.lower()).replace(".", "").strip(":,-–—")


def _shared(spelt: Sequence[Sequence[str]]) -> list[str]:
    """The first words of all, as many as leave each of them one."""
    columns = zip(*(words[:-1] for words in spelt), strict=False)
    return [found[0] for found in takewhile(lambda found: len(set(map(_bare, found))) == 1, columns)]


def _opening(spelt: Sequence[Sequence[str]], language: str) -> int:
    """How many first words are a stem. A denial stays with what it denies, as does the first word of a name."""
    shared = _shared(spelt)
    if all(words[len(shared)].startswith("[") for words in spelt):
        return len(shared)
    whole = max((place for place, word in enumerate(shared, 1) if _ENDS_CLAUSE.search(word)), default=0)
    parts = [part_of(plain(word), language) for word in shared[whole:]]
    # In "for or against", the denial is an answer on offer.
    pairs = takewhile(lambda pair: pair[1] is not Part.NEGATION or pair[0] is Part.JOINS, pairwise([None, *parts]))
    parts = parts[: len(list(pairs))]
    # "The federal" opens each item's own name, unless a comma ends it.
    is_open = not (parts and shared[whole + len(parts) - 1].endswith(","))
    while (
        is_open
        and Part.ARTICLE in parts
        and set(parts[len(parts) - parts[::-1].index(Part.ARTICLE) :]) <= {Part.CONTENT}
    ):
        parts.pop()
    is_stem = {Part.CONTENT, Part.ASKS} & set(parts) and len(parts) > bool(whole)
    return whole + len(parts) * bool(is_stem)


def _ending(spelt: Sequence[Sequence[str]], language: str) -> int:
    """How many last words are a clause, an aside or a phrase such as "in your town". The "party" of a name stays."""
    shared = _shared([words[::-1] for words in spelt])
    parts = [part_of(plain(word), language) for word in shared]
    for count in range(len(shared), 0, -1):
        opens = (Part.LINK, Part.HELPER, Part.ASKS) if count == len(shared) else (Part.LINK,)
        is_phrase = parts[count - 1] in opens and Part.CONTENT in parts[:count] and count >= _FEWEST_WORDS
        if is_phrase or shared[count - 1].startswith("(") or all(_is_stop(words[-count - 1]) for words in spelt):
            return count
    return 0
