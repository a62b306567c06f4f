"""Short names: whole phrases that keep what tells a wording from its neighbours."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from chimap.lexicon.shortening.grammar import Clause, Part, without_fillers
from chimap.lexicon.shortening.questionnaire import NEEDED, Questionnaire, Wording, capitalised
from chimap.lexicon.shortening.stems import Split, near, split_items, split_questions
from chimap.lexicon.shortening.whole import as_asked
from chimap.lexicon.words import fold

_TELLING, _SHARED = 1.7, 0.7
_ITEM_ROOM = 18
"""The least room that a stem leaves for its items."""
_LETTERS_A_WORD = 1.5
"""The least room for each word of a stem. A few words out of a longer one would seldom be the right ones."""


def short_names(
    questionnaire: Questionnaire, wordings: Sequence[Wording], room: int, *, are_items: bool = False
) -> list[str]:
    """A name of at most `room` characters for each wording. Different ones differ, where words can tell them apart.

    What the items of one question all share is left to that question's name.
    """
    texts = [questionnaire.cleaned(wording) for wording in wordings]
    splits = (split_items if are_items else split_questions)([questionnaire.clauses(each) for each in wordings])
    fits = [as_asked(questionnaire, wording, room, are_items) for wording in wordings]
    # Siblings lose their stem together, so that they read alike.
    long_stems = {split.stem for split, fit in zip(splits, fits, strict=True) if split.stem and (are_items or not fit)}
    items = [_roots(split.item) for split in splits]
    names, alike = [], defaultdict(list)
    for place, split in enumerate(splits):
        if fits[place] and split.stem not in long_stems:
            names.append(fits[place])
            continue
        differences = (items[place] - other for other in near(items, place))
        telling = {root: _SHARED for other in near(items, place) if other != items[place] for root in other}
        telling |= {root: _TELLING for roots in differences if 2 * len(roots) < len(items[place]) for root in roots}
        names.append(questionnaire.phrase(split.item, room, wordings[place], telling))
        alike[fold(names[-1])].append(place)
    lengths = defaultdict(list)
    for name, split in zip(names, splits, strict=True):
        lengths[split.stem].append(len(name))
    rooms = {
        stem: min(max(room - int(median(found)), room // 2) - len(": "), room - _ITEM_ROOM)
        for stem, found in lengths.items()
    }
    for places in alike.values():
        roots = [_roots(splits[place].stem) | items[place] for place in places]
        for place, all_roots in zip(places, roots, strict=True):
            needed = dict.fromkeys(all_roots - set.intersection(*roots), NEEDED)
            if needed.keys() & items[place]:
                names[place] = questionnaire.phrase(splits[place].item, room, wordings[place], needed)
            elif not are_items:
                split, wording = splits[place], wordings[place]
                names[place] = _after_stem(questionnaire, names[place], split, wording, needed, room, rooms[split.stem])
    return [name or text[-room:].strip(" .…") for name, text in zip(names, texts, strict=True)]


def _after_stem(
    questionnaire: Questionnaire,
    name: str,
    split: Split,
    wording: Wording,
    needed: dict[str, float],
    room: int,
    stem_room: int,
) -> str:
    """An item after what its stem is about: if there is room, or if that is negated or tells it from another."""
    said = [without_fillers(clause, questionnaire.language) for clause in split.stem if not clause.is_aside]
    brief = [clause for clause in said if clause.roots][-1:] or said[-1:]
    brief = [clause for clause in brief if 0 < len(clause.words) <= stem_room / _LETTERS_A_WORD]
    telling = [clause for clause in said if _roots([clause]) & needed.keys()]
    is_negated = _is_negated(telling[-1:] or brief)
    is_needed = telling or is_negated
    stem = telling[-1:] or brief
    topic = questionnaire.phrase(stem, stem_room, wording, needed, in_parts=False) if stem else ""
    if not (topic and name):
        return name
    before, link = stem[0].words[-2:][0], stem[0].words[-1]
    start = split.item[0].words[0]
    rest = name if start.text[0].isupper() else name[0].lower() + name[1:]
    bare = name.partition(" ")[2] if start.part is Part.ARTICLE and fold(name).startswith(f"{start.plain} ") else name
    # "Spending on" goes on into its item, as it did in the question.
    goes_on = link.plain and link.part in (Part.LINK, Part.OF) and topic.lower().endswith(before.text.lower())
    joint, items = (
        (f" {link.text}" + " " * link.text[-1].isalpha(), (rest, bare))
        if goes_on
        else (": ", (name, capitalised(bare)))
    )
    forms = [topic + joint + item for item in items]
    if split.is_item_first:
        forms = [f"{name}: {topic[0].lower() + topic[1:] if stem[0].words[0].text.islower() else topic}"]
    if is_needed:
        # The topic gives way first, since the item is what tells it from its neighbours.
        least = questionnaire.phrase(stem, room - len(f": {bare}"), wording, needed, in_parts=False)
        kept = questionnaire.clauses(Wording(least))
        # A bare "Not:" would seem to deny the item.
        if _roots(kept) & needed.keys() and any(clause.roots for clause in kept) and _is_negated(kept) == is_negated:
            forms.append(f"{least}: {capitalised(bare)}")
        stress = dict.fromkeys((word.root for word in split.item[0].words if word.text[0].isupper()), _TELLING)
        item = questionnaire.phrase(split.item, room - len(f"{topic}: "), wording, stress, in_parts=False)
        forms += [f"{topic}: {item}"] if item else []
    return next((form for form in forms if len(form) <= room), name)


def _is_negated(parsed: Sequence[Clause]) -> bool:
    return any(word.part is Part.NEGATION for clause in parsed for word in clause.words)


def _roots(parsed: Sequence[Clause]) -> set[str]:
    return {
        word.root
        for clause in parsed
        for word in clause.words
        if word.part is not Part.ARTICLE or len(word.plain) > len("the")
    }
