"""Whether a file that shares few headers with the first is its translation, and how their columns then pair."""

from collections.abc import Collection, Sequence

from chimap.errors import ChimapError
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


def translation(first: Sheet, known: Sequence[Column], sheet: Sheet, pairs: Pairs) -> Pairs:
    """The pairs of columns, if a sheet is in another language or has no names; none if `pairs` are all there is."""
    ours, theirs = (
        dict.fromkeys(c for c in columns if c.kind is not Kind.IGNORED) for columns in (known, sheet.columns)
    )
    matched = {sheet.columns[new]: known[old] for new, old in pairs.items() if sheet.columns[new] in theirs}
    fewest = min(len(ours), len(theirs))
    if 2 * len(matched) >= fewest:
        return {}
    if not _are_in_one_language(ours, theirs, matched):
        named = by_name.same_names(known, sheet.columns)
        if 2 * sum(sheet.columns[new] in theirs for new in named) >= fewest:
            found = {new: old for new, old in named.items() if _have_same_codes(known[old], sheet.columns[new])}
        else:
            found = same_places(known, sheet.columns)
        if 2 * len(found) > max(len(first.columns), len(sheet.columns)):
            return found
    if not matched:
        raise ChimapError(
            f"{first.name!r} and {sheet.name!r} are not samples of one questionnaire: no question has the same wording "
            "and answers in both, and neither is a translation of the other. Give them the same headers."
        )
    return {}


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
