"""The columns of one file, found again in a later one."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from chimap.survey.samples.by_name import Pairs, same_names, same_questions, terms
from chimap.survey.sheet import Column

_LEAST_LIKENESS = 0.6


def followed(ours: Sequence[Column], theirs: Sequence[Column]) -> Pairs:
    """The columns of the same question or, if it was only reworded, of the same name."""
    pairs = same_questions(ours, theirs, {})
    for new, old in same_names(ours, theirs).items():
        wordings = terms(ours[old].wording), terms(theirs[new].wording)
        is_akin = not all(wordings) or SequenceMatcher(None, *wordings).ratio() >= _LEAST_LIKENESS
        if is_akin and new not in pairs and old not in pairs.values():
            pairs[new] = old
    return pairs
