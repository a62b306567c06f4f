"""The sums over answers from which a vocabulary is learned. Blocks of answers add up exactly."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chimap.algebra.arrays import Booleans, Integers
from chimap.algebra.parallel import thread_map
from chimap.text.rules import Role, Rules
from chimap.text.stream import Piece, Stream

# A pair is packed in one integer: 28 bits for each form, then 3 for the negation and 3 for the link.
_FORM_BITS, _KIND_BITS = 28, 3


class Pairs(NamedTuple):
    """Neighbouring content words, the negation of the first, what links them, and how often."""

    first: Integers
    second: Integers
    negation: Integers
    link: Integers
    uses: Integers

    def take(self, kept: Integers) -> "Pairs":
        return Pairs(*(column[kept] for column in self))


class PairSums(NamedTuple):
    """Packed pairs, each once, and their uses."""

    keys: Integers
    uses: Integers

    def unpack(self, among: Booleans | None = None) -> Pairs:
        """All the pairs, or those whose two forms are both among some."""
        keys, uses = self
        form_mask, kind_mask = 2**_FORM_BITS - 1, 2**_KIND_BITS - 1
        if among is not None:
            forms = keys >> 2 * _KIND_BITS
            kept = np.flatnonzero(among[forms >> _FORM_BITS] & among[forms & form_mask])
            keys, uses = keys[kept], uses[kept]
        forms, kinds = keys >> 2 * _KIND_BITS, keys.astype(np.int8)
        return Pairs(forms >> _FORM_BITS, forms & form_mask, kinds >> _KIND_BITS & kind_mask, kinds & kind_mask, uses)


@dataclass(frozen=True)
class Counts:
    """The uses of forms, under each negation, and of neighbouring pairs."""

    forms: list[str]
    roles: Integers
    uses: Integers  # forms x negations
    pairs: PairSums
    non_answers: Counter[str]

    def __add__(self, other: "Counts") -> "Counts":
        return merge_counts(self, other)


def count_stream(stream: Stream, rules: Rules) -> Counts:
    """Count one block of answers."""
    uses = np.zeros((len(stream.forms), len(rules.negations)), np.int64)
    for piece in stream.pieces:
        negated = np.flatnonzero(piece.negations > 0)
        np.add.at(uses, (piece.forms[negated], piece.negations[negated]), 1)
    uses[:, 0] = stream.uses - uses.sum(axis=1)
    keys = np.concatenate(thread_map(_pair_keys, stream.pieces))
    if len(stream.pieces) > 1 and (middle := len(keys) // 2):
        keys.partition(middle)
        thread_map(np.ndarray.sort, [keys[:middle], keys[middle:]])
    else:
        keys.sort()
    bounds = _run_bounds(keys)
    pairs = PairSums(keys[bounds[:-1]], np.diff(bounds))
    return Counts(stream.forms, stream.roles, uses, pairs, stream.non_answers)


def merge_counts(left: Counts, right: Counts) -> Counts:
    """The counts of two blocks together."""
    code_of = {form: code for code, form in enumerate(left.forms)}
    moved = np.array([code_of.setdefault(form, len(code_of)) for form in right.forms])
    added = len(code_of) - len(left.forms)
    roles = np.pad(left.roles, (0, added), constant_values=Role.CONTENT)
    roles[moved] = right.roles
    uses = np.pad(left.uses, ((0, added), (0, 0)))
    uses[moved] += right.uses

    first, second, negation, link, repeats = right.pairs.unpack()
    keys = np.concatenate([left.pairs.keys, _pack(moved[first], moved[second], negation, link)])
    order = keys.argsort(kind="stable")  # fast, since the left keys are sorted already
    starts = _run_bounds(keys[order])[:-1]
    pairs = PairSums(keys[order[starts]], np.add.reduceat(np.append(left.pairs.uses, repeats)[order], starts))
    return Counts(list(code_of), roles, uses, pairs, left.non_answers + right.non_answers)


def _pair_keys(piece: Piece) -> Integers:
    at = np.flatnonzero(piece.links >= 0)
    return _pack(piece.forms[at], piece.forms[at + 1], piece.negations[at], piece.links[at])


def _run_bounds(keys: Integers) -> Integers:
    """Where each run of equal keys starts, then where the last one ends."""
    changes = np.ones(len(keys) + 1, bool)
    changes[1:-1] = keys[1:] != keys[:-1]
    return np.flatnonzero(changes)


def _pack(first: Integers, second: Integers, negation: Integers, link: Integers) -> Integers:
    return ((first.astype(np.int64) << _FORM_BITS | second) << _KIND_BITS | negation) << _KIND_BITS | link
