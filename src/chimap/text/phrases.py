"""Choose the pairs of words that count as one term."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Integers
from chimap.text.counts import Pairs
from chimap.text.dictionary import LONGEST_WORD
from chimap.text.rules import JOINTS

_LEAST_USES, _BUCKETS = 5, 65_521
# The share of each word's uses that the pair must hold: of the rarer word, and of the commoner.
_SHARE_OF_RARER, _SHARE_OF_COMMONER = 0.5, 0.2


def split_compounds(forms: Iterable[str], word_of: Mapping[str, int]) -> dict[tuple[int, int], int]:
    """The pairs of words that spell one of some forms, as "child care" spells "childcare", and that form's word."""
    compounds = {}
    for form, at in [(f, at) for f in forms for at in range(1, min(len(f) - 1, LONGEST_WORD)) if f[:at] in word_of]:
        first, second = word_of[form[:at]], word_of.get(form[at:].lstrip("-'"))
        if first and second and len({first, second, word_of[form]}) == 3:
            compounds[first, second] = word_of[form]
    return compounds


def choose_phrases(
    pairs: Pairs, word_uses: Integers, min_count: int, compounds: Mapping[tuple[int, int], int]
) -> Integers:
    """The phrases among pairs of words, as sorted keys: first x number of words + second.

    The `compounds` need only occur. A frequent one comes first, and its solid spelling joins no phrase, since the open
    one cannot: the two would be counted apart. No word ends one phrase and starts another. So phrases never overlap
    in an answer, and what is left of each word follows from the counts alone.
    """
    size = len(word_uses)
    joined = pairs.take(np.flatnonzero((pairs.link > 0) & (pairs.link <= len(JOINTS))))
    spelled = np.array(sorted(first * size + second for first, second in compounds), np.int64)
    close = pairs.take(np.flatnonzero(pairs.link <= len(JOINTS)))
    at, compound = find_phrases(close.first, close.second, spelled, size)
    written = np.bincount(compound, close.uses[at], len(spelled)).astype(np.int64)
    candidates = np.column_stack([-written, *np.divmod(spelled, size)])[written > 0].tolist()
    usual = [candidate for candidate in candidates if -candidate[0] >= min_count]
    is_free = ~np.isin(np.arange(size), [compounds[first, second] for _, first, second in usual])
    # To spare sorting them all: a pair can be frequent only if its bucket is.
    buckets = (pairs.first * size + pairs.second) % _BUCKETS
    common = pairs.take(np.flatnonzero((np.bincount(buckets, pairs.uses) >= min_count)[buckets]))
    for group, tight in ((common, False), (joined, True)):
        sums = sparse.csr_array((group.uses, (group.first, group.second)), shape=(size, size)).tocoo()
        frequent = sums.data >= (min_count if tight else max(min_count, _LEAST_USES))
        uses, first, second = sums.data[frequent], sums.row[frequent], sums.col[frequent]
        rarer, commoner = np.sort([word_uses[first], word_uses[second]], axis=0)
        bound = tight | (uses >= _SHARE_OF_RARER * rarer) & (uses >= _SHARE_OF_COMMONER * commoner)
        bound &= is_free[first] & is_free[second]
        candidates += np.column_stack([-uses, first, second])[bound & (first != second)].tolist()

    firsts, seconds, keys = set(), set(), set()
    for _, opening, closing in sorted(usual) + sorted(candidates):
        if opening not in seconds and closing not in firsts:
            firsts.add(opening)
            seconds.add(closing)
            keys.add(opening * size + closing)
    return np.array(sorted(keys), np.int64)


def find_phrases(first: Integers, second: Integers, phrases: Integers, size: int) -> tuple[Integers, Integers]:
    """Which pairs of words are phrases, and which phrase each of those is."""
    opens = np.zeros(size, bool)
    opens[phrases // size] = True
    at = np.flatnonzero(opens[first])
    keys = first[at].astype(np.int64) * size + second[at]
    numbers = np.searchsorted(phrases, keys).clip(max=len(phrases) - 1)
    found = phrases[numbers] == keys
    return at[found], numbers[found]
