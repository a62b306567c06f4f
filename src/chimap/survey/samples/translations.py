"""Whether a file that shares few headers with the first is its translation, and how their columns then pair."""

from collections.abc import Collection, Sequence

from chimap.survey.samples import by_name
from chimap.survey.samples.by_name import Pairs
from chimap.survey.samples.by_position import same_places
from chimap.survey.sheet import Column, Sheet
from chimap.text.languages import guess_language
from chimap.variables import Kind

# Two files are in one language if their unmatched headers share this much of their words; or their labels, which
# also hold the names of places and brands.
_SHARED_WORDS, _SHARED_LABELS = 0.35, 0.8
# So are they if this share of their questions, and several, have the same headers and are answered in the same words.
_SHARED_QUESTIONS = 0.1


def is_foreign(known: Sequence[Column], sheet: Sheet, pairs: Pairs) -> bool:
    """Whether a sheet is in another language than the known columns, or has no names. `pairs` agree in wording."""
    ours, theirs = _asked(known), _asked(sheet.columns)
    matched = {sheet.columns[new]: known[old] for new, old in pairs.items() if sheet.columns[new] in theirs}
    return 2 * len(matched) < min(len(ours), len(theirs)) and not _are_in_one_language(ours, theirs, matched)


def share_a_language(first: Sheet, second: Sheet) -> bool:
    return not is_foreign(first.columns, second, by_name.same_questions(first.columns, second.columns, {}))


def translation(original: Sheet, sheet: Sheet) -> Pairs:
    """The pairs of columns, if a foreign sheet follows the original for the most part."""
    known, theirs = original.columns, _asked(sheet.columns)
    named = by_name.same_names(known, sheet.columns)
    if 2 * sum(sheet.columns[new] in theirs for new in named) >= min(len(_asked(known)), len(theirs)):
        found = {new: old for new, old in named.items() if _have_same_codes(known[old], sheet.columns[new])}
    else:
        found = same_places(known, sheet.columns)
    return found if 2 * len(found) > max(len(known), len(sheet.columns)) else {}


def _asked(columns: Sequence[Column]) -> dict[Column, None]:
    return dict.fromkeys(column for column in columns if column.kind is not Kind.IGNORED)


def _are_in_one_language(ours: Collection[Column], theirs: Collection[Column], matched: dict[Column, Column]) -> bool:
    taken = {*matched, *matched.values()}
    titles = [[column.title for column in columns if column not in taken] for columns in (ours, theirs)]
    if all(languages := [guess_language(texts) for texts in titles]):
        return languages[0] == languages[1]
    labels = [[label for column in columns for label in column.labels.values()] for columns in (ours, theirs)]
    alike = sum(_share_words(list(old.tally)[:20], list(new.tally)[:20]) for new, old in matched.items())
    return (
        _share_words(*titles)
        or _share_words(*labels, least=_SHARED_LABELS)
        or alike > max(1, _SHARED_QUESTIONS * len(theirs))
    )


def _share_words(*texts: Sequence[str], least: float = _SHARED_WORDS) -> bool:
    ours, theirs = ({word for text in set(side) for word in by_name.terms(text) if word.isalpha()} for side in texts)
    return bool(ours & theirs) and len(ours & theirs) >= least * min(len(ours), len(theirs))


def _have_same_codes(*columns: Column) -> bool:
    """Whether most of two columns' real answers have the same codes."""
    ours, theirs = ({code for code, label in c.labels.items() if label not in c.non_answers} for c in columns)
    return not (ours and theirs) or ours == theirs or 2 * len(ours & theirs) > max(len(ours), len(theirs)) + 1
