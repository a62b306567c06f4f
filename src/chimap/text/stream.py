"""Read answers into arrays of content words, each with its negation and its link to the next."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from chimap.algebra.arrays import Booleans, Integers
from chimap.algebra.parallel import row_blocks, thread_count, thread_map
from chimap.text.masks import ADDRESS_SIGN, EMAIL, LINK
from chimap.text.non_answers import find_non_answers
from chimap.text.rules import Role, Rules, spell
from chimap.text.tokens import NUMBER, VOWELS, tokenise

# Answers handled at once: small arrays reuse memory and stay in the processor's cache.
_PIECE, _PIECE_BYTES = 25_000, 2_500_000
# How many function words a negation reaches across: "not at all very clean".
_REACH = 4
# The forms with fixed codes: the end of an answer, and the gap left by a form that joined an expression.
_RESERVED = ["\n", ""]
_END, _GAP = range(len(_RESERVED))
# An address is no word. Like a line break in a list of points, it ends a clause.
_CLAUSE_END = regex.compile(rf"{LINK}|(?:\G|(?<![\w.%+'-])){EMAIL}|\n")


class Piece(NamedTuple):
    """The content words of consecutive answers, in order.

    `negations` and `links` are positions in the lists of the Rules; a link of -1 means that the word makes no pair
    with the next. Answer i holds the words from `starts[i]` to `starts[i + 1]`.
    """

    forms: Integers
    negations: Integers
    links: Integers
    starts: Integers


@dataclass(frozen=True)
class Stream:
    """Answers as codes into `forms`, with the uses of every form and of every non-answer."""

    forms: list[str]
    roles: Integers
    uses: Integers
    pieces: list[Piece]
    non_answers: Counter[str]


def read_stream(texts: pa.Array, rules: Rules) -> Stream:
    """Split on spaces in Arrow, so that Python sees each distinct chunk of text once."""
    # In large blocks, since each call compiles a long pattern.
    blocks = row_blocks(len(texts), max(_PIECE, -(-len(texts) // thread_count())))
    unanswered = np.concatenate(thread_map(lambda rows: find_non_answers(texts[rows]), blocks))
    most = min(_PIECE, len(texts) * _PIECE_BYTES // max(texts.nbytes, 1))
    parts = thread_map(lambda rows: _split(texts[rows], unanswered[rows]), row_blocks(len(texts), most))
    chunks = pa.concat_arrays([part.chunks.dictionary for part in parts]).dictionary_encode()
    forms, forms_of_chunk = _tokenise_chunks(chunks.dictionary, rules)
    code_of = {form: code for code, form in enumerate(forms)}
    expressions = [
        ([code_of[form] for form in expression], code_of.setdefault(spell(expression), len(code_of)))
        for expression in rules.expressions
        if all(form in code_of for form in expression)
    ]
    elisions = {
        code_of[form]: code_of.setdefault(f"{form}'", len(code_of)) for form in sorted(rules.elided) if form in code_of
    }
    forms = list(code_of)
    is_watched = np.zeros(len(forms), bool)
    is_watched[[*elisions, *(expression[0] for expression, _ in expressions)]] = True
    opens_on_vowel = np.array([bool(form) and form[0] in VOWELS for form in forms] if elisions else [], bool)
    roles = np.array([rules.role(form) for form in forms], np.int8)
    negation_of = _lookup(code_of, rules.negation_of, 0)
    link_of = _lookup(code_of, {link: number for number, link in enumerate(rules.links) if link}, -1)

    def read_piece(task: tuple[_Part, int]) -> tuple[Piece, Integers]:
        part, first_chunk = task
        own = forms_of_chunk.take(chunks.indices.slice(first_chunk, len(part.chunks.dictionary)))
        expanded = own.take(part.chunks.indices)
        ends = expanded.offsets.to_numpy()[part.offsets]
        codes = np.insert(expanded.values.to_numpy(), ends, _END).astype(np.intp)
        watched = np.flatnonzero(is_watched[codes])
        _join_expressions(codes, watched, expressions)
        for bare, elided in elisions.items():
            at = watched[codes[watched] == bare]
            codes[at[opens_on_vowel[codes[at + 1]]]] = elided
        role = roles[codes]
        words = np.flatnonzero(role == Role.CONTENT.value)
        negations = _negate(role, codes, negation_of, rules.negates_backwards)[words]
        links = _link(words, codes, negations, link_of)
        starts = np.searchsorted(words, ends + np.arange(len(ends)))
        return Piece(codes[words].astype(np.int32), negations, links, starts), np.bincount(codes, minlength=len(forms))

    tasks = zip(parts, accumulate((len(part.chunks.dictionary) for part in parts), initial=0), strict=False)
    pieces, uses = zip(*thread_map(read_piece, tasks), strict=True)
    return Stream(forms, roles, np.sum(uses, axis=0), list(pieces), _tally(texts.filter(unanswered)))


class _Part(NamedTuple):
    chunks: pa.DictionaryArray
    offsets: Integers


def _split(texts: pa.Array, unanswered: Booleans) -> _Part:
    """Cut after each space, in place: faster than Arrow's `split_pattern`, which copies every chunk."""
    space, nothing = pa.scalar(" ", texts.type), pa.scalar("", texts.type)
    texts = pc.binary_join_element_wise(pc.if_else(unanswered, nothing, texts), nothing, space)
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1)
    is_cut = np.ones(starts[-1] + 1, bool)
    np.equal(np.frombuffer(data, np.uint8, starts[-1]), ord(" "), out=is_cut[1:])
    cuts = np.flatnonzero(is_cut)
    chunks = pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), data)
    return _Part(chunks.dictionary_encode(), np.searchsorted(cuts, starts))


def _tally(non_answers: pa.Array) -> Counter[str]:
    tally: Counter[str] = Counter()
    for entry in non_answers.value_counts().to_pylist():
        tally[" ".join(entry["values"].lower().split())] += entry["counts"]
    del tally[""]
    return tally


def _tokenise_chunks(chunks: pa.Array, rules: Rules) -> tuple[list[str], pa.Array]:
    """The distinct forms, and the list of their codes in each chunk."""
    texts = pc.ascii_rtrim(chunks, " ").to_pylist()
    for at in pc.indices_nonzero(pc.match_substring_regex(chunks, rf"{ADDRESS_SIGN}|\n")).to_pylist():
        texts[at] = _CLAUSE_END.sub(",", texts[at])
    text = "\n".join([*texts, ""])
    if rules.language == "tr":
        text = text.replace("I", "ı")
    tokens = pa.array(_RESERVED + tokenise(text), pa.large_string()).dictionary_encode()
    # Numbers are one form, so that no phone number is ever listed.
    forms = pa.array(
        [NUMBER if form.isdigit() and not rules.names(form) else form for form in tokens.dictionary.to_pylist()]
    ).dictionary_encode()
    codes = forms.indices.to_numpy()[tokens.indices.to_numpy()[len(_RESERVED) :]]
    ends = np.flatnonzero(codes == _END)
    offsets = np.append(0, ends - np.arange(len(ends)))
    return forms.dictionary.to_pylist(), pa.LargeListArray.from_arrays(offsets, codes[codes != _END])


def _lookup(code_of: dict[str, int], numbers: dict[str, int], default: int) -> Integers:
    table = np.full(len(code_of), default, np.int8)
    for form in numbers.keys() & code_of.keys():
        table[code_of[form]] = numbers[form]
    return table


def _join_expressions(codes: Integers, watched: Integers, expressions: list[tuple[list[int], int]]) -> None:
    opening = codes[watched]
    for (first, *others), joined in expressions:
        at = watched[opening == first]
        at = at[codes[at] == first]
        for step, code in enumerate(others, 1):
            at = at[codes[at + step] == code]
        codes[at[:, None] + np.arange(1, len(others) + 1)] = _GAP
        codes[at] = joined


def _negate(role: Integers, codes: Integers, negation_of: Integers, backwards: bool) -> Integers:
    """Hand each negation to the nearest content word of its clause."""
    negations = np.zeros(len(codes), np.int8)
    pending = np.flatnonzero(role == Role.NEGATION.value)
    for step in (1, -1) if backwards else (1,):
        reached = pending + step
        for _ in range(_REACH):
            reached += step * (role[reached] == Role.FUNCTION.value)
        found = role[reached] == Role.CONTENT.value
        negations[reached[found]] = negation_of[codes[pending[found]]]
        pending = pending[role[reached] == Role.BREAK.value]
    return negations


def _link(words: Integers, codes: Integers, negations: Integers, link_of: Integers) -> Integers:
    """Two content words make a pair when nothing, or one link, stands between them."""
    gaps = np.diff(words, append=-1)
    # Sums of booleans, since `np.where` is slow on a condition that has no pattern.
    links = (link_of[codes[1:][words]] + 1) * (gaps == 2) + (gaps == 1) - 1
    links[:-1][negations[1:] > 0] = -1
    return links
