"""segments.json: all that placing a person takes. The manual's page on segments describes it."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from chimap.analysis.segmented import Segmented
from chimap.errors import ChimapError
from chimap.survey.files import reading
from chimap.survey.frozen import FrozenReading
from chimap.variables.segments import Segmentation

SEGMENTS, FORMAT = "segments.json", 1
_DAMAGED = "It is not as chimap wrote it ({}). Make the report again; to rename a segment, edit study.toml."


@dataclass(frozen=True)
class Frozen:
    """A rule and the reading of its questions, with each segment's share and the short form's accuracy."""

    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    format: int
    shares: tuple[float, ...]
    short_form_accuracy: float
    rule: Segmentation
    reading: FrozenReading


def frozen(segments: Segmented) -> Frozen:
    form = segments.rule.short_form
    accuracy = round(float(segments.accuracy[len(form.items) - 1]), 4) if form else 0.0
    return Frozen(FORMAT, tuple(segments.shares.round(4).tolist()), accuracy, segments.rule, segments.reading)


def segments_text(segments: Segmented) -> str:
    return (
        json.dumps(TypeAdapter(Frozen).dump_python(frozen(segments), mode="json"), ensure_ascii=False, indent=1) + "\n"
    )


def read_segments(path: Path) -> Frozen:
    """The file itself, or the one in a report's folder."""
    if path.is_dir() and not (path := path / SEGMENTS).exists():
        raise ChimapError(f"{path.parent} has no {SEGMENTS}. Make the report with --segments N or --clusters N.")
    with reading(path):
        try:
            stated = json.loads(path.read_bytes())
        except (ValueError, RecursionError):
            raise ChimapError(
                f"It is not JSON. Give the report's folder or its {SEGMENTS} first, then the data."
            ) from None
        if not isinstance(stated, dict) or "rule" not in stated:
            raise ChimapError(f"It holds no segments. Give the report's folder, or its {SEGMENTS}.")
        if stated.get("format") != FORMAT:
            raise ChimapError(
                f"Its format is {stated.get('format')!r}, and this chimap reads {FORMAT}. Upgrade chimap."
            )
        try:
            found = TypeAdapter(Frozen).validate_python(stated)
        except ValidationError as error:
            raise ChimapError(_DAMAGED.format(".".join(map(str, error.errors()[0]["loc"])))) from None
        if not _fits_together(found):
            raise ChimapError(_DAMAGED.format("its parts do not fit together"))
    return found


def _fits_together(found: Frozen) -> bool:
    rule, items, form = found.rule, found.rule.space.items, found.rule.short_form
    known = {*(question.name for question in found.reading.questions), *(d.get("name") for d in found.reading.derived)}
    if form and not {*form.items} <= {*range(len(items))}:
        return False
    counts = {len(set(rule.names)), len(rule.centres), *([len(form.slopes), len(form.constants)] if form else [])}
    return (
        counts == {len(rule.names)} == {len(found.shares)}
        and {*map(len, rule.centres)} == {sum(len(item.means) for item in items)}
        and (not form or {*map(len, form.slopes)} == {sum(len(items[place].means) for place in form.items)})
        and all(item.unit > 0 and len(item.answers) in (0, len(item.scores or item.means)) for item in items)
        and {item.key.variable for item in items} <= {key.variable for key in rule.sources} <= known
    )
