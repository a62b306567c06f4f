"""`chimap inspect` and `chimap codebook`: how a file is read, and why."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from chimap.analysis.doubts import bare_codes
from chimap.analysis.source import Data, Source
from chimap.analysis.study.file import is_study, split_study
from chimap.analysis.study.options import Options
from chimap.analysis.themes import with_frames
from chimap.cli.terminal import say
from chimap.errors import ChimapError, collect_warnings, listing
from chimap.survey import Crosstab, Question, Survey, is_crosstab, read_crosstabs, write_codebook
from chimap.survey.stated import FILE_SETTINGS
from chimap.variables.question import Kind

Codebooks = Sequence[Path] | None


def make_codebook(
    files: Sequence[Path], settings: Mapping[str, Any], codebooks: Codebooks, output: Path, themes: Mapping[str, Any]
) -> None:
    """Write the reading of a survey, or of a study, as a workbook."""
    if _holds_tables(files, codebooks):
        raise ChimapError(f"{files[0].name} holds tables, and a codebook needs one row per respondent.")
    survey = _source(files, settings, codebooks, themes).survey
    write_codebook(survey, output)
    _notices(survey)
    doubtful = sum(bool(question.doubt) for question in survey.questions)
    say(f"{len(survey.select()):,} questions{f'; the {doubtful:,} with a doubt come first' if doubtful else ''}.")
    say(f"Correct what is wrong, then add --codebook {output} to chimap analyze.")
    say(f"Codebook: {output}", "bold")


def _holds_tables(files: Sequence[Path], codebooks: Codebooks) -> bool:
    return len(files) == 1 and not codebooks and not is_study(files[0]) and is_crosstab(files[0])


def _source(
    files: Sequence[Path], settings: Mapping[str, Any], codebooks: Codebooks, themes: Mapping[str, Any] | None = None
) -> Source:
    _, study, data = split_study(files)
    study = study.replace(reading={**study.reading, **settings}, codebook=tuple(map(str, codebooks or study.codebook)))
    with collect_warnings() as said:
        source = (loaded := Data(data)).source(study)
        if themes:
            source = loaded.source(with_frames(study, Options.read(themes), source.survey, say))
    for message in (message for message in said if message not in source.survey.notes):
        say(message, "yellow", error=True)
    return source


def _notices(survey: Survey) -> None:
    for note in bare_codes(survey):
        say(note, "bold yellow")


def inspect(files: Sequence[Path], settings: Mapping[str, Any], codebooks: Codebooks, as_json: bool) -> None:
    """Print the reading of a survey, of a study, or of a file of crosstabs."""
    if _holds_tables(files, codebooks):
        return _tables(read_crosstabs(files[0], **{k: v for k, v in settings.items() if k in FILE_SETTINGS}), as_json)
    source = _source(files, settings, codebooks)
    survey = source.survey
    if as_json:
        return print(json.dumps(survey.to_dict() | {"respondents": source.respondents}, indent=1))
    _notices(survey)
    say(f"{source.respondents:,} respondents, {len(survey.select()):,} questions", "bold")
    stated = {
        "Platform": survey.platform,
        "Weight": survey.weight and ", ".join([survey.weight, *survey.further_weights]),
        "Strata": survey.strata,
        "Clusters": survey.psu,
        "Language": survey.language,
    }
    say(" ".join(f"{name}: {value or 'none found'}." for name, value in stated.items()))
    for note in survey.notes:
        say(note)
    for question in survey.select():
        _question(question)
    ignored: dict[str, list[Question]] = {}
    for question in survey.select(Kind.IGNORED):
        ignored.setdefault(question.reason, []).append(question)
    for reason, questions in ignored.items():
        say(f"Ignored ({reason}): {listing(question.name for question in questions)}", "dim")
    return None


def _question(question: Question) -> None:
    first, *others = question.columns or ["derived"]
    columns = f"{first}-{others[-1]}" if others else str(first)
    label = "" if question.caption in question.name else f" ({question.caption})"
    say(f"{columns:>7}  {question.kind:<8}  {question.name}{label}", "bold")
    details = [question.reason + (f"; {question.role}" if question.role else "")]
    details += [f"options: {listing(question.options, 6)}"] if question.options else []
    details += [f"objects: {listing(question.sides[0], 6)}"] if question.has_objects else []
    details += [f"attributes: {listing(question.attributes, 6)}"] if question.attributes else []
    details += [f"each among those who name it at {question.known!r}"] if question.known else []
    if rule := question.asked_if:
        details += [f"asked if {each.question!r} is {listing(each.answers, 4)}" for each in (rule, *rule.also)]
    for line in details:
        say(f"{'':19}{line}")
    if question.doubt:
        say(f"{'':19}doubt: {question.doubt}", "yellow")


def _tables(tables: Sequence[Crosstab], as_json: bool) -> None:
    described = [
        {
            "title": table.title,
            "rows": list(table.counts.index),
            "banners": table.banners,
            "base": table.base,
            "set_aside": table.set_aside,
        }
        for table in tables
    ]
    if as_json:
        return print(json.dumps({"crosstabs": described}, indent=1))
    say(f"Not one row per respondent, but {len(tables)} crosstab(s).", "bold")
    for number, table in enumerate(tables, 1):
        base = "no base" if table.base is None else f"base {table.base:,.0f}"
        say(f"{number:>3}  {table.title} ({len(table.counts)} x {table.counts.shape[1]}, {base})")
    if banners := dict.fromkeys(name for table in tables for name in table.banners if name):
        say(f"Banners: {listing(banners, 50)}")
    return None
