"""Files as waves: which are one wave, their order, and what to call them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from chimap.errors import ChimapError
from chimap.lexicon.unique import distinct
from chimap.survey.periods import names_of
from chimap.survey.survey import Survey

Days = tuple[float, float]


def file_waves(survey: Survey, stated: Sequence[str], fieldwork: Sequence[Days]) -> dict[str, tuple[str, ...]]:
    """Each wave's files under its name. `stated` names the wave of each file, and `fieldwork` dates it."""
    files = survey.sample_names
    if len(files) < 2:
        raise ChimapError('wave: "(file)" needs two files or more. For waves within one file, name their column.')
    if stated and len(stated) != len(files):
        raise ChimapError(f"wave_names: give one for each of the {len(files)} files, not {len(stated)}.")
    if stated:
        return {wave: tuple(f for f, name in zip(files, stated, strict=True) if name == wave) for wave in stated}
    waves = with_translations(survey.file_languages, fieldwork)
    waves = waves if len(waves) > 1 else [[file] for file in range(len(files))]
    spans = [(min(fieldwork[f][0] for f in w), max(fieldwork[f][1] for f in w)) for w in waves] if fieldwork else []
    names = _own_words([files[wave[0]] for wave in waves])
    order = list(range(len(waves)))
    if is_dated := are_successive(spans):
        order.sort(key=spans.__getitem__)
    elif len({re.sub(r"\d+", "0", name) for name in names}) == 1:
        order.sort(key=lambda wave: numbers_in(names[wave]))
    if is_dated and not all(re.search(r"\d{4}", name) and len(name.split()) < 3 for name in names):
        names = names_of(spans)
    names = distinct([as_wave(name) for name in names])
    return {names[wave]: tuple(files[file] for file in waves[wave]) for wave in order}


def are_successive(spans: Sequence[Days]) -> bool:
    """Whether each stretch of fieldwork ends before the next begins."""
    return len(spans) > 1 and all(earlier[1] < later[0] for earlier, later in pairwise(sorted(spans)))


def with_translations(languages: Sequence[int], fieldwork: Sequence[Days]) -> list[list[int]]:
    """The files in the first language, each with the translations that were in the field beside it.

    Without dates, a language's files join them in turn, if it has as many. Any other file is a wave of its own.
    """
    waves = [[file] for file, language in enumerate(languages) if language == languages[0]]
    originals = [wave[0] for wave in waves]
    for file in (file for file in range(len(languages)) if file not in originals):
        alike = [other for other, language in enumerate(languages) if language == languages[file]]
        if fieldwork:
            first, last = fieldwork[file]
            beside = [wave for wave in waves if fieldwork[wave[0]][0] <= last and first <= fieldwork[wave[0]][1]]
        else:
            beside = [waves[alike.index(file)]] if len(alike) == len(originals) else []
        if len(beside) == 1:
            beside[0].append(file)
        else:
            waves.append([file])
    return waves


def _own_words(names: Sequence[str]) -> list[str]:
    """The files' names, less the words that all begin or end with."""
    words = [re.split(r"[\s_]+", name) for name in names]
    for end in (0, -1):
        while min(map(len, words)) > 1 and len({each[end] for each in words}) == 1:
            for each in words:
                del each[end]
    return [" ".join(each) for each in words]


def numbers_in(name: str) -> list[int]:
    """The numbers in a name, by which to sort it: a year first, so that "Q4 2019" comes before "Q1 2020"."""
    return [int(number) for number in sorted(re.findall(r"\d{1,12}", name), key=lambda number: len(number) != 4)]


def as_wave(name: str) -> str:
    """A bare number, unless it is a year, says what it counts."""
    return f"Wave {name}" if name.isdecimal() and len(name) < 4 else name
