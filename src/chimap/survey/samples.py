"""Several files as samples of one questionnaire."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from chimap.errors import ChimapError, listing
from chimap.lexicon.words import fold, leading_number
from chimap.survey.coding import Coder
from chimap.survey.sheet import Cells, Codes, Column, Sheet
from chimap.variables.question import WRITE_IN, Kind, Question

# An answer this common in one sample, and absent from another, is not missing by chance.
_COMMON = 0.05
# Fewer people than this could be recognised by what they typed.
_LEAST_NAMED = 5


def _keys(sheet: Sheet) -> list[tuple[str, str, int]]:
    seen: Counter[tuple[str, str]] = Counter()
    keys = []
    for column in sheet.columns:
        key = (fold(column.header or column.wording), fold(column.item))
        seen[key] += 1
        keys.append((*key, seen[key]))
    return keys


def stack(sheets: Sequence[Sheet]) -> tuple[Sheet, Sheet]:
    """All samples as one sheet; and the same without translated answers, on which to detect the questions."""
    first = sheets[0]
    if len(sheets) == 1:
        return first, first
    keys = _keys(first)
    asked = {key for key, column in zip(keys, first.columns, strict=True) if column.kind is not Kind.IGNORED}
    parts: dict[tuple[str, str, int], dict[int, Column]] = {}
    notes, translated = [f"{sheet.name}: {note}" for sheet in sheets for note in sheet.notes], set()
    for sample, sheet in enumerate(sheets):
        names = _keys(sheet)
        if 2 * len(asked.intersection(names)) < min(len(asked), len(names)):
            if len(names) != len(keys):
                raise ChimapError(
                    f"{first.name!r} and {sheet.name!r} are not samples of one questionnaire: their headers differ, "
                    f"and they have {len(keys)} and {len(names)} columns. Give them the same headers or order."
                )
            names = keys
            translated.add(sample)
            notes.append(f"{sheet.name}: The headers differ from those of {first.name}; matched by position.")
        elif odd := sorted(set(keys).symmetric_difference(names)):
            notes.append(f"{sheet.name}: {listing(key[0] for key in odd)} are not in both this and {first.name}.")
        for key, column in zip(names, sheet.columns, strict=True):
            parts.setdefault(key, {})[sample] = column
    sizes = [len(sheet) for sheet in sheets]
    columns = [_joined(number, part, sizes) for number, part in enumerate(parts.values(), 1)]
    comparable = [
        _joined(number, kept, sizes) if len(kept := _comparable(part, translated)) < len(part) else columns[number - 1]
        for number, part in enumerate(parts.values(), 1)
    ]
    shared = {key: value for key, value in first.settings.items() if all(s.settings.get(key) == value for s in sheets)}
    whole = replace(first, columns=columns, notes=(), settings=shared).noting(*notes)
    return whole, replace(whole, columns=comparable)


def _comparable(parts: dict[int, Column], translated: set[int]) -> dict[int, Column]:
    reference = next((column for column in parts.values() if column.tally), None)

    def agrees(sample: int, column: Column) -> bool:
        if reference is None or column is reference or column.labels or all(map(_is_number, column.tally)):
            return True
        ours, theirs = (Counter({fold(a): n for a, n in c.tally.items()}) for c in (reference, column))
        return sample not in translated and not _strangers(ours, theirs, set(ours), by_chance=True)

    return {sample: column for sample, column in parts.items() if agrees(sample, column)}


def _joined(number: int, parts: dict[int, Column], sizes: list[int]) -> Column:
    columns = list(parts.values())
    first = columns[0]
    labels = {code: label for column in reversed(columns) for code, label in column.labels.items()}
    labels = {code: labels[code] for code in (*first.labels, *labels)}
    # Labels translated under the same codes match through the codes; labels that moved to other codes do not.
    by_label = any(label in labels.values() and labels[c] != label for p in columns for c, label in p.labels.items())
    cells = [Cells(np.full(size, -1), pa.array([], pa.large_string())) for size in sizes]
    for sample, column in parts.items():
        texts = column.answers if by_label else ["" if v in column.blanks else v for v in column.cells.values]
        if column.decimal_comma != first.decimal_comma and not np.isnan(column.numbers).all():
            point = "," if first.decimal_comma else "."
            pairs = zip(texts, column.numbers, strict=True)
            texts = [text if np.isnan(value) else f"{value:.15g}".replace(".", point) for text, value in pairs]
        cells[sample] = Cells(column.cells.codes, pa.array([text or None for text in texts], pa.large_string()))
    return replace(
        first,
        number=number,
        cells=Cells.joined(cells),
        labels={} if by_label else labels,
        order=tuple(first.labels.values()) if by_label else first.order,
        missing=frozenset().union(*(column.missing for column in columns)),
    )


def _strangers(reference: Counter[str], sample: Counter[str], known: set[str], by_chance: bool) -> list[str]:
    """A sample's unknown answers, if they stand in for known ones. With `by_chance`, rare ones prove nothing."""
    unknown = Counter({answer: n for answer, n in sample.items() if answer not in known and not _is_number(answer)})
    if not unknown:
        return []
    least = max(3, _COMMON * sample.total()) if by_chance else 1
    lacking = any(
        n >= _COMMON * reference.total() and answer in known and answer not in sample for answer, n in reference.items()
    )
    usual = sum(n for answer, n in reference.items() if answer not in known) / max(reference.total(), 1)
    if unknown.total() > (usual + 0.3) * sample.total() or (lacking and max(unknown.values()) >= least):
        return [answer for answer, _ in unknown.most_common()]
    return []


def _is_number(answer: str) -> bool:
    return leading_number(answer) is not None and not any(map(str.isalpha, answer))


def unmatched_answers(question: Question, columns: Sequence[Column], samples: Codes) -> dict[int, list[str]]:
    """The samples that answer a closed question in other words than its options, with those words."""
    coder = Coder(replace(question, write_ins=False))
    tallies: list[Counter[str]] = [Counter() for _ in range(int(samples.max(initial=0)) + 1)]
    for column in columns:
        names = [coder.names(cell) for cell in column.answers]
        for sample, tally in enumerate(tallies):
            counts = Cells(column.cells.codes[samples == sample], column.cells.distinct).counts
            for index in np.flatnonzero(counts):
                tally.update(dict.fromkeys(names[index], int(counts[index])))
    known = {*question.options, *question.non_answers, *(answer for _, answer in question.recode)}
    first = next((sample for sample, tally in enumerate(tallies) if tally), 0)
    reference = tallies[first]
    found = {
        sample: _strangers(reference, tally, known, by_chance=question.write_ins)
        for sample, tally in enumerate(tallies)
        if sample != first
    }
    return {sample: _named(answers, tallies[sample], question) for sample, answers in found.items() if answers}


def _named(answers: list[str], tally: Counter[str], question: Question) -> list[str]:
    """The answers, with the rare ones pooled where people could type their own."""
    typed = question.write_ins or sum(tally[answer] == 1 for answer in answers) > 2
    return list(dict.fromkeys(WRITE_IN if typed and tally[answer] < _LEAST_NAMED else answer for answer in answers))
