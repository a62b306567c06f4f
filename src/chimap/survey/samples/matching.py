"""Which columns of several files are one column of the whole."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chimap.errors import ChimapError
from chimap.survey.overrides import find_column
from chimap.survey.samples import by_name
from chimap.survey.samples.by_name import Pairs
from chimap.survey.samples.translations import is_foreign, share_a_language, translation
from chimap.survey.sheet import Column, Sheet
from chimap.variables import Kind

Parts = dict[int, Column]
"""One column of the whole, by the samples that have it."""


def matched_columns(sheets: Sequence[Sheet], same: Sequence[Sequence[str]]) -> tuple[list[Parts], list[int], list[str]]:
    """The columns of the whole, the first file in each file's language, and notes.

    Translations come last, so that each can follow the file that it translates, whichever wave that is.
    """
    parts: list[Parts] = [{0: column} for column in sheets[0].columns]
    languages, notes, foreign = {0: 0}, [], []
    for sample, sheet in enumerate(sheets[1:], 1):
        known = [next(iter(part.values())) for part in parts]
        pairs = by_name.same_questions(known, sheet.columns, _stated(same, sheets, sample, parts))
        if is_foreign(known, sheet, pairs):
            foreign.append(sample)
        else:
            parts, languages[sample] = _with_sample(parts, sample, sheet.columns, pairs), 0
    originals = {tuple(sheets[sample].headers): sample for sample in languages}.values()
    for sample in foreign:
        sheet, stated = sheets[sample], _stated(same, sheets, sample, parts)
        places = {(n, column.number - 1): place for place, part in enumerate(parts) for n, column in part.items()}
        original, placed = max(((n, translation(sheets[n], sheet)) for n in originals), key=lambda found: len(found[1]))
        kin = next((n for n in languages if languages[n] and share_a_language(sheets[n], sheet)), None)
        if placed:
            notes.append(
                f"{sheet.name}: Read as a translation of {sheets[original].name}, matched by name or position."
            )
        elif kin is not None:
            original, placed = kin, by_name.same_questions(sheets[kin].columns, sheet.columns, {})
        pairs = {new: places[original, old] for new, old in placed.items()}
        languages[sample] = (sample if kin is None else languages[kin]) if pairs else 0
        if not pairs:
            pairs = by_name.same_questions([next(iter(part.values())) for part in parts], sheet.columns, stated)
        pairs = {new: old for new, old in pairs.items() if old not in stated.values()} | stated
        parts = _with_sample(parts, sample, sheet.columns, pairs)
    for sample, sheet in enumerate(sheets[1:], 1):
        if not any(sample in part and len(part) > 1 and part[sample].kind is not Kind.IGNORED for part in parts):
            raise ChimapError(
                f"{sheets[0].name!r} and {sheet.name!r} are not samples of one questionnaire: no question has the same "
                "wording and answers in both, and neither is a translation of the other. Give them the same headers."
            )
    return parts, [languages[sample] for sample in range(len(sheets))], notes


def _stated(same: Sequence[Sequence[str]], sheets: Sequence[Sheet], sample: int, parts: list[Parts]) -> Pairs:
    pairs = {}
    for headers in same:
        files = zip(headers, sheets, strict=True)
        named = [find_column(f"same, in {sheet.name!r}", header, sheet.columns) for header, sheet in files]
        places = (at for at, part in enumerate(parts) if any(_is_named(named[n], c) for n, c in part.items()))
        if (column := named[sample]) and (place := next(places, None)) is not None:
            pairs[column.number - 1] = place
    return pairs


def _is_named(named: Column | None, column: Column) -> bool:
    return named is not None and named.number == column.number


def _family(column: Column) -> str:
    """What the columns of one list or grid share."""
    stem = re.fullmatch(r"(.+?)\s*\[.*\]|(\w*\d\w*)_\d+", column.header, re.DOTALL)
    return column.wording if column.group else stem[1] or stem[2] if stem else ""


def _with_sample(parts: list[Parts], sample: int, columns: Sequence[Column], pairs: Pairs) -> list[Parts]:
    """Add a sample's columns. A new one goes last, unless it is one more box or item of a question already there."""
    names = {column.header for part in parts for column in part.values()} - {""}
    groups = {column.group for part in parts for column in part.values()} - {""}
    added: dict[int, list[Parts]] = {}
    families = {_family(columns[new]): old for new, old in sorted(pairs.items(), key=lambda pair: pair[1])}
    for place, column in enumerate(columns):
        if place in pairs:
            parts[pairs[place]][sample] = column
        elif (family := _family(column)) and family in families and column.header not in names:
            sibling = next(iter(parts[families[family]].values()))
            added.setdefault(families[family], []).append({sample: replace(column, group=sibling.group)})
        else:
            group = f"{column.group} ({sample + 1})" if column.group in groups else column.group
            added.setdefault(len(parts), []).append({sample: replace(column, group=group)})
    return [part for place in range(len(parts) + 1) for part in parts[place : place + 1] + added.get(place, [])]
