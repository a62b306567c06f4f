"""Careful respelling: missing accents, hyphens and spaces, and rare slips of the finger."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chimap.algebra.parallel import thread_map
from chimap.lexicon import unaccented
from chimap.text.dictionary import LONGEST_WORD, Dictionary
from chimap.text.tokens import VOWELS

_MARKS = re.compile(r"[-' ]|(?<=[^\W\d]{4})\d\d$")
_MOST_USES_OF_A_SLIP = 2
# A slip that many make is still one, beside a word of the dictionary that is used so many times as often.
_RARER_THAN_ITS_WORD = 10
_LEAST_USES_OF_A_TARGET = 5
_SHORTEST_SLIP, _MANY_SLIPS = 6, 1_000
# Short names that no dictionary has are often one letter apart: dplyr and dbplyr.
_SHORTEST_UNKNOWN_TARGET = 7


def restore_accents(
    uses: Mapping[str, int], lemmas: Mapping[str, str | None], dictionary: Dictionary
) -> dict[str, str]:
    """Map each form that is no word of the language to its spelling with accents."""

    def rank(form: str) -> tuple[bool, int, str]:
        return bool(lemmas[form]), uses[form], form

    accented = [form for form in uses if not form.isascii()]
    bare_of = dict(zip(accented, unaccented("\n".join(accented)).split("\n"), strict=False))
    usual: dict[str, str] = {}
    for form, bare in bare_of.items():
        if bare != form and (rival := usual.setdefault(bare, form)) != form:
            usual[bare] = max(form, rival, key=rank)
    # The capitals of "ß" are "SS", and case must make no difference.
    sharp = sorted((form for form in accented if "ß" in form), key=rank)
    restored = {plain: form for form in sharp if (plain := form.replace("ß", "ss")) in uses}
    for form, lemma in lemmas.items():
        if lemma is None:
            right = usual.get(bare_of.get(form, form))
            if right and not lemmas[right] and uses[right] < uses[form]:
                continue  # nothing shows that the rarer spelling is the right one
            if right is None and len(candidates := list(dictionary.accented(form))) == 1:
                right = candidates[0]
            if right is not None and right != form:
                restored[form] = right
    return restored


def join_variants(uses: Mapping[str, int], accented: Mapping[str, str]) -> dict[str, str]:
    """Map the forms that differ only by a hyphen, a space, an apostrophe or a number at the end to one of them."""
    first: dict[str, str] = {}
    joined = {}
    for form in sorted(form for form in uses if not form.isalpha()):
        solid = _MARKS.sub("", accented.get(form, form))
        right = solid if solid in uses else first.setdefault(unaccented(solid), form)
        if right != form and not solid.isdigit():
            joined[form] = accented.get(right, right)
    return joined


def correct_slips(
    unknown: Iterable[str], uses: Mapping[str, int], lemmas: Mapping[str, str | None], language: str | None
) -> dict[str, str]:
    """Map each rare unknown form to the one frequent word that lies one edit away."""
    slips = [form for form in unknown if len(form) >= _SHORTEST_SLIP and form.isalpha()]
    targets = [
        form
        for form, count in uses.items()
        if count >= _LEAST_USES_OF_A_TARGET
        and len(form) >= (_SHORTEST_SLIP - 1 if lemmas.get(form, form) else _SHORTEST_UNKNOWN_TARGET)
        and form.isalpha()
    ]
    corrected = {}
    for slip, near in _neighbours(slips, targets).items():
        if len({lemmas.get(form) or form for form in near}) == 1:
            word = max(near, key=lambda form: (uses[form], form))
            if uses[slip] <= max(_MOST_USES_OF_A_SLIP, uses[word] / _RARER_THAN_ITS_WORD if lemmas.get(word) else 0):
                corrected[slip] = word
    corrected = {slip: corrected.get(word, word) for slip, word in corrected.items()}
    if corrected and language != "en":
        # English terms turn up in every language, and are no slips.
        english = Dictionary("en")
        return {slip: form for slip, form in corrected.items() if not english.lemma(slip)}
    return corrected


def respelled_as(unknown: Iterable[str], words: Iterable[str], elided: Collection[str]) -> dict[str, str]:
    """Map each form to the word that it spells but for accents, one slip, or an elided word before it: "leau"."""
    bare = {unaccented(word): word for word in sorted(words) if word.isalpha()}
    readings = {
        form: [unaccented(form.removeprefix(start)) for start in ("", *sorted(elided)) if form.startswith(start)]
        for form in unknown
    }
    slips = sorted({reading for some in readings.values() for reading in some if len(reading) >= _SHORTEST_SLIP})
    near = _neighbours(slips, [word for word in bare if len(word) >= _SHORTEST_SLIP - 1])
    respelled = {}
    for form, some in readings.items():
        exact = [word for word in some if word in bare and (word == some[0] or word.startswith(tuple(VOWELS)))]
        found = exact or sorted(word for reading in some for word in near.get(reading, ()))
        # Inflections of one word may all lie near.
        if found and all(word.startswith(found[0][:-1]) for word in found):
            respelled[form] = bare[found[0]]
    return respelled


def _neighbours(slips: list[str], targets: list[str]) -> dict[str, set[str]]:
    """The targets one edit from each slip. Two such forms are equal once each has lost at most one letter."""
    if not (slips and targets):
        return {}
    of_slips, of_targets = thread_map(_shortened, [slips, targets], len(slips) > _MANY_SLIPS)
    of_targets = of_targets.filter(pc.is_in(of_targets["short"], of_slips["short"]))
    of_slips = of_slips.filter(pc.is_in(of_slips["short"], of_targets["short"]))
    sources = defaultdict(list)
    for short, target in zip(*(column.to_numpy().tolist() for column in of_targets.columns), strict=True):
        sources[short].append(targets[target])
    near: defaultdict[str, set[str]] = defaultdict(set)
    for short, number in zip(*(column.to_numpy().tolist() for column in of_slips.columns), strict=True):
        slip = slips[number]
        for target in sources[short]:
            if target != slip and _is_slip(slip, target):
                near[slip].add(target)
    return near


def _shortened(forms: list[str]) -> pa.Table:
    """Each form whole and without each letter but its first, which typists seldom get wrong."""
    table = pa.table({"short": pa.array(forms, pa.string()), "form": np.arange(len(forms))})
    parts = []
    for at in range(1, LONGEST_WORD):
        table = table.filter(pc.greater_equal(pc.utf8_length(table["short"]), at))
        parts.append(table.set_column(0, "short", pc.utf8_replace_slice(table["short"], at, at + 1, "")))
        if not len(table):
            break
    return pa.concat_tables(parts)


def _is_slip(slip: str, word: str) -> bool:
    """One letter added, lost, changed or swapped. A letter added at either end makes a name: rstudio, stringr."""
    if slip[:-1] == word:
        return slip[-1] == word[-1]
    at = 1
    while at < len(slip) and slip[at] == word[at : at + 1]:
        at += 1
    slip, word = slip[at:], word[at:]
    return slip[1:] in (word, word[1:]) or slip == word[1:] or slip == word[1::-1] + word[2:]
